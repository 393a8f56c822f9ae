//! Channel A, whose messages are the transfers.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::beats::{Fields, Place};
use super::opcodes::{ACQUIRE_PERM, ARITHMETIC, GET, HINT, LOGICAL, PUT_FULL, PUT_PARTIAL};
use super::{CHANNEL, Request, TileLink};
use crate::waveform::evidence::Finding::{Breach, Doubt, Remark};
use crate::waveform::evidence::{Findings, Start};
use crate::waveform::protocol::{Offer, Span};
use crate::waveform::role::SignalRole::{AMask, AOpcode, ASize, DValid};
use crate::waveform::sample::Sample;

/// More sources than are remembered. Beyond them no answer is matched until a reset.
const MOST_SOURCES: usize = 1 << 17;

impl TileLink {
    /// Takes a beat on A, and tells whether it is a message's first.
    pub fn request(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> bool {
        let [opcode, size, ..] = sample.numbers;
        let opcode = if self.roles.has(AOpcode) {
            opcode.filter(|&it| it <= ACQUIRE_PERM)
        } else {
            Some(GET)
        };
        let has_data = opcode.is_some_and(|opcode| opcode < GET);
        self.has_sent_data |= has_data;
        let beats = self.beats(has_data, size);
        let place = self.flight.a.take(request_fields(sample), beats, findings);
        if place.breaks {
            findings.add(sample, Breach("a message on A changed before its last beat"));
        }
        if place.is_first {
            if let Some(cut) = self.flight.partial.take() {
                offers.push_back(cut.at(sample, Span::None));
                self.untime(cut.id);
            }
            if has_data && size.is_none() && self.roles.has(ASize) {
                findings.add(sample, Doubt("Messages with an unknown a_size, taken as one beat"));
            }
            self.begin(sample, opcode, place, offers, findings);
        }
        if let Some(partial) = &mut self.flight.partial {
            partial.grow(sample.bytes[0]);
        }
        if let Some(whole) = self.flight.partial.take_if(|_| place.is_last) {
            let span =
                if whole.span == Span::Own && !place.is_first { Span::Burst } else { whole.span };
            offers.push_back(whole.at(sample, span));
        }
        place.is_first
    }

    fn untime(&mut self, source: Option<u64>) {
        if let Some(Some(request)) = source.and_then(|it| self.flight.sources.get_mut(&it)) {
            request.is_timed = false;
        }
    }

    fn begin(
        &mut self,
        sample: &Sample,
        opcode: Option<u32>,
        place: Place,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) {
        let (flight, size) = (&mut self.flight, sample.numbers[1]);
        let is_event = !matches!(opcode, Some(HINT | ACQUIRE_PERM));
        let mut is_timed = is_event && !(place.may_be_rest && findings.start == Start::Late);
        match (opcode, sample.ids[0]) {
            _ if !self.matches_answers || flight.is_blind => is_timed = false,
            // The answer on D may as well be the one that frees the source from an unseen request.
            (_, Some(source))
                if findings.start == Start::Late
                    && sample.is_high(DValid)
                    && sample.answer_ids[0] == Some(source)
                    && !flight.sources.contains_key(&source) =>
            {
                is_timed = false;
            }
            (Some(opcode), Some(source)) if flight.sources.len() < MOST_SOURCES => {
                let request = Request { opcode, size, is_timed, may_be_rest: place.may_be_rest };
                if flight
                    .sources
                    .insert(source, Some(request))
                    .flatten()
                    .is_some_and(|it| !it.may_be_rest)
                {
                    findings.add(sample, Breach("a source asked again before its answer"));
                }
            }
            _ => (flight.is_blind, is_timed) = (true, false),
        }
        if !is_event {
            return findings.add(
                sample,
                Remark("Hints and AcquirePerms, which move no data and are left out"),
            );
        }
        let transaction = opcode.map(|opcode| match opcode {
            PUT_FULL | PUT_PARTIAL => TransactionType::WRITE,
            ARITHMETIC | LOGICAL => TransactionType::LOCK,
            _ => TransactionType::READ,
        });
        let offer = Offer {
            transaction,
            bytes: size.and_then(|size| 1_u32.checked_shl(size)),
            span: if is_timed { Span::Own } else { Span::None },
            ..Offer::new(sample, (0, &CHANNEL), None)
        };
        if opcode == Some(PUT_PARTIAL) && self.roles.has(AMask) {
            (flight.partial, self.moves.begins) =
                (Some(Offer { bytes: Some(0), ..offer }), Some(0));
        } else {
            offers.push_back(offer);
        }
    }
}

pub fn request_fields(sample: &Sample) -> Fields {
    let [opcode, size, ..] = sample.numbers.map(|number| number.map(u64::from));
    [opcode, size, sample.ids[0], sample.requests[0].flatten()]
}
