//! Wishbone, classic and pipelined.

mod cycles;

use std::collections::VecDeque;

use cycles::{Cycles, is_answered};

use super::costs::{Answer, Gauges, Moves};
use super::follower::{Follower, Offer};
use super::rules::{Channel, Protocol, Rules, Unclear, Units};
use crate::waveform::evidence::Findings;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole::{self as Role, Ack, Adr, Cyc, Rty, Sel, Stall, Stb, We};
use crate::waveform::sample::{Requests, Sample};

const CHANNEL: Channel = Channel { asks: &[Cyc, Stb], address: Adr, id: None, needs: &[Adr] };

pub const PIPELINED: Protocol = Protocol {
    name: "wishbone-pipelined",
    family: BusProtocol::Wishbone,
    sign: Some(Stall),
    roles: &[Cyc, Stb, We, Adr, Ack, Stall, Role::Err, Rty, Sel],
    marks: &[Stb, Cyc],
    handshakes: &[Cyc, Stb, Ack],
    channels: &[CHANNEL],
    tied_high: &[Cyc, Stb],
    tied_low: &[We, Stall],
    remarks: &[
        (&[We], "It has no we, so every transfer is a read."),
        (&[Cyc], "It has no cyc, so stb alone marks a request."),
        (&[Stb], "It has no stb, so cyc alone marks a request."),
        (&[Stall], "It has no stall, so every request is taken at once."),
    ],
    units: Units::ByWidth,
    is_answering: |sample| sample.is_high(Cyc) && is_answered(sample),
    rules: |roles| Box::new(Wishbone { has_ack: roles.has(Ack), cycles: Cycles::default() }),
    gauges: |width| Gauges::lanes(width, Sel).timed_by(width, Ack),
    follower: |width| Box::new(Requester { has_ack: width(Ack).is_some() }),
    ..Protocol::USUAL
};

pub const CLASSIC: Protocol = Protocol {
    name: "wishbone",
    sign: None,
    channels: &[Channel { needs: &[Adr, Ack], ..CHANNEL }],
    // All but that on the stall.
    remarks: PIPELINED.remarks.split_at(3).0,
    ..PIPELINED
};

struct Wishbone {
    has_ack: bool,
    cycles: Cycles,
}

struct Requester {
    has_ack: bool,
}

impl Follower for Requester {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        _: &mut Findings,
    ) -> Requests {
        let (asks, is_acknowledged) = (sample.requests[0].is_some(), sample.is_high(Ack));
        let is_taken = asks && sample.is_low(Stall);
        if is_taken || asks && is_acknowledged {
            let except = (!is_taken).then_some(BusProtocol::WishbonePipelined);
            let except = except.or((!is_acknowledged).then_some(BusProtocol::Wishbone));
            offers
                .push_back(Offer { except, ..Offer::new(sample, (0, &CHANNEL), sample.level(We)) });
        }
        // Under either rule a transfer has one ACK, while a request may wait for many clocks.
        let is_done = if self.has_ack { is_acknowledged && sample.is_high(Cyc) } else { is_taken };
        [is_done.then_some(sample.requests[0].flatten()), None, None]
    }

    fn moves(&self, sample: &Sample, protocol: BusProtocol) -> Moves {
        if protocol == BusProtocol::Wishbone {
            moves(sample, is_answered(sample), sample.requests[0].is_some() && sample.is_high(Ack))
        } else {
            moves(sample, sample.is_low(Stall), sample.is_high(Cyc))
        }
    }
}

impl Rules for Wishbone {
    fn observe(&mut self, sample: &Sample) {
        self.cycles.observe(sample);
    }

    fn interrupt(&mut self, _: bool) {
        self.cycles.interrupt();
    }

    fn verdict(
        &self,
        suggested: BusProtocol,
        taken: Option<BusProtocol>,
    ) -> Result<BusProtocol, Unclear> {
        if !self.has_ack {
            return Ok(suggested);
        }
        if self.cycles.is_never_answered() {
            let options = ["--signal ack=PATH", "--bus wishbone-pipelined --signal ack=none"];
            return Err(Unclear("no request is ever answered".to_owned(), options));
        }
        let shown = self.cycles.verdict(suggested);
        shown.filter(|&shown| taken.is_none_or(|taken| taken == shown)).ok_or_else(|| {
            let summary = self.cycles.summary();
            let evidence =
                format!("cannot tell whether the bus is classic or pipelined: {summary}");
            Unclear(evidence, ["--bus wishbone", "--bus wishbone-pipelined"])
        })
    }

    fn grounds(&self, suggested: BusProtocol, taken: BusProtocol) -> Option<String> {
        if taken != suggested {
            return Some(format!("It is read as {}, as {}.", taken.name(), self.cycles.summary()));
        }
        let note =
            "It is taken as pipelined because it has a stall; --bus wishbone reads it as classic.";
        (taken == BusProtocol::WishbonePipelined).then(|| note.to_owned())
    }

    fn doubt(&self, taken: BusProtocol) -> Option<String> {
        Some(self.cycles.doubt(taken).filter(|_| self.has_ack)?.0)
    }

    fn first_breach(&self, taken: BusProtocol) -> Option<u64> {
        self.cycles.doubt(taken)?.1
    }

    fn note(&self, taken: BusProtocol) -> Option<String> {
        let is_classic = taken == BusProtocol::Wishbone;
        let refused = self.cycles.refused[usize::from(!is_classic)];
        let fate = if is_classic { "left out" } else { "counted" };
        (refused > 0)
            .then(|| format!("Requests that ended in ERR or RTY, and are {fate}: {refused}."))
    }
}

/// `heeds` tells whether an answer in this sample would be to a transfer.
fn moves(sample: &Sample, releases: bool, heeds: bool) -> Moves {
    let answer = if sample.is_high(Ack) { Answer::Completed } else { Answer::Refused };
    Moves {
        releases: [releases, false, false],
        answers: [(heeds && is_answered(sample)).then_some(answer), None],
        abandons: sample.is_low(Cyc),
        ..Moves::default()
    }
}
