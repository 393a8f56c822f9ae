//! OpenHW's OBI. Every request, a write too, gets one answer, in order and in a later clock.

use std::collections::VecDeque;

use super::costs::{Answer, Gauges, Moves};
use super::follower::{Follower, Held, Offer};
use super::rules::{Channel, Protocol};
use crate::waveform::evidence::Finding::Breach;
use crate::waveform::evidence::{Findings, Start};
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole::{AId, Adr, Be, Gnt, RReady, RValid, Req, We};
use crate::waveform::sample::{Requests, Sample};

const CHANNEL: Channel = Channel { asks: &[Req], address: Adr, id: Some(AId), needs: &[Gnt, Adr] };

pub const OBI: Protocol = Protocol {
    name: "obi",
    family: BusProtocol::Obi,
    roles: &[Req, Gnt, Adr, We, Be, AId, RValid, RReady],
    marks: &[Req],
    // Any arbiter has a `req` and a `gnt`.
    telltales: &[RValid],
    handshakes: &[Req, Gnt],
    channels: &[CHANNEL],
    tied_high: &[RReady],
    tied_low: &[We],
    remarks: &[(&[We], "It has no we, so every transfer is a read.")],
    is_answering: |sample| sample.is_high(RValid),
    gauges: |width| Gauges::lanes(width, Be).timed_by(width, RValid),
    follower: |_| Box::new(Obi::default()),
    ..Protocol::USUAL
};

/// More requests than a bus keeps in flight.
const MOST_IN_FLIGHT: u64 = 1024;

#[derive(Default)]
struct Obi {
    request: Held,
    answer: Held,
    open: u64,
    was_answered: bool,
    moves: Moves,
}

impl Follower for Obi {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        let (is_granted, writes) = (sample.is_high(Gnt), sample.level(We));
        let fields =
            sample.requests[0].map(|address| [address, writes.map(u64::from), sample.ids[0]]);
        if self.request.is_broken(fields, is_granted) {
            findings.add(sample, Breach("a request went or changed before its gnt"));
        }
        let (is_valid, is_ready) = (sample.is_high(RValid), sample.is_high(RReady));
        if self.answer.is_broken(is_valid.then_some([None; 3]), is_ready) {
            findings.add(sample, Breach("rvalid fell before rready"));
        }
        let taken = sample.requests[0].filter(|_| is_granted);
        let mut answers = is_valid && is_ready;
        if answers && self.open == 0 {
            findings.add_unasked(sample, "rvalid came with no earlier request in flight");
            // It is not for the request of its own clock, if it can be for an unseen one.
            answers = taken.is_none() || !findings.may_be_amid();
        }
        if taken.is_some() {
            offers.push_back(Offer {
                answer_id: Some(0),
                ..Offer::new(sample, (0, &CHANNEL), writes)
            });
            self.open += 1;
            if self.open == MOST_IN_FLIGHT && self.was_answered {
                findings.add(sample, Breach("over a thousand requests had got no rvalid"));
            }
        }
        self.open = self.open.saturating_sub(answers.into());
        self.was_answered |= answers;
        self.moves = Moves {
            releases: [is_granted, false, false],
            answers: [answers.then_some(Answer::Completed), None],
            is_unsure: findings.start == Start::Unsure,
            disproves: is_valid && is_ready && !answers,
            ..Moves::default()
        };
        [taken, None, None]
    }

    fn moves(&self, _: &Sample, _: BusProtocol) -> Moves {
        self.moves
    }

    fn restart(&mut self) -> Option<Offer> {
        *self = Self::default();
        None
    }
}
