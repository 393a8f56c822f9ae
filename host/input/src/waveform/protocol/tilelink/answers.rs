//! Channel D, whose messages end the transfers.

use super::opcodes::{RELEASE_ACK, answers_to};
use super::requests::request_fields;
use super::{Request, TileLink};
use crate::waveform::evidence::Finding::{Breach, Doubt};
use crate::waveform::evidence::{Findings, Start};
use crate::waveform::protocol::{Answer, Span};
use crate::waveform::role::SignalRole::{ASize, DOpcode, DSize};
use crate::waveform::sample::Sample;

impl TileLink {
    /// Whether this clock's beat on D is for a request of an earlier clock.
    pub fn answers_an_earlier_one(&self, sample: &Sample) -> bool {
        let flight = &self.flight;
        let waits = |source| flight.sources.get(&source).is_some_and(Option::is_some);
        flight.d.is_amid()
            || sample.answer_ids[0].is_some_and(waits) && !flight.a.goes_on(request_fields(sample))
    }

    /// Takes a beat on D.
    pub fn answer(&mut self, sample: &Sample, findings: &mut Findings) {
        let [.., opcode, size] = sample.numbers;
        if !self.roles.has(ASize)
            && let Some(size) = size
        {
            let is_burst = self.has_sent_data && self.beats(true, Some(size)) > 1;
            if *self.constant_size.get_or_insert(size) != size || is_burst {
                let doubt = "Answers whose size shows that a_size is needed (--signal a_size=PATH names it)";
                findings.add(sample, Doubt(doubt));
            }
        }
        if !self.matches_answers || self.flight.is_blind {
            return;
        }
        let is_known = |value: Option<u32>, role| value.is_some() || !self.roles.has(role);
        let Some(source) =
            sample.answer_ids[0].filter(|_| is_known(opcode, DOpcode) && is_known(size, DSize))
        else {
            self.flight.is_blind = true;
            return;
        };
        let state = self.flight.sources.get(&source).copied();
        let request = state.flatten().filter(|_| opcode != Some(RELEASE_ACK));
        let is_unseen = state.is_none() && findings.start != Start::Reset;
        if is_unseen && !self.flight.d.is_amid() {
            return;
        }
        let usual = request.map(|request| answers_to(request.opcode)[0]);
        let has_data = opcode.or(usual).is_some_and(|opcode| opcode % 2 == 1);
        let beats = self.beats(has_data, size.or(request.and_then(|request| request.size)));
        let fields = [opcode.map(u64::from), size.map(u64::from), Some(source), None];
        let place = self.flight.d.take(fields, beats, findings);
        if place.breaks {
            findings.add(sample, Breach("a message on D changed before its last beat"));
        }
        if place.is_first {
            self.flight.answered = request;
            match request {
                Some(request) => self.meet(sample, source, request, findings),
                None if opcode == Some(RELEASE_ACK) || is_unseen => {}
                None => findings.add(sample, Breach("an answer came for a source with no request")),
            }
        }
        if self.flight.answered.take_if(|_| place.is_last).is_some_and(|request| request.is_timed) {
            self.moves.answers[0] = Some(Answer::Matched);
        }
    }

    /// Takes the first beat of a request's answer, which frees its source.
    fn meet(&mut self, sample: &Sample, source: u64, request: Request, findings: &mut Findings) {
        let ([.., opcode, size], flight) = (sample.numbers, &mut self.flight);
        flight.sources.insert(source, None);
        if opcode.is_some_and(|opcode| !answers_to(request.opcode).contains(&opcode))
            || size.zip(request.size).is_some_and(|(answered, asked)| answered != asked)
        {
            findings.add(sample, Breach("an answer's opcode or size did not fit its request"));
        }
        if let Some(partial) = flight.partial.as_mut().filter(|it| it.id == Some(source)) {
            (partial.span, flight.answered) = (Span::None, None);
        }
    }
}
