//! APB. A transfer has one clock of setup, and then its access until PREADY.

use std::collections::VecDeque;

use super::costs::{Answer, Gauges, Moves, word_or_lanes};
use super::follower::{Follower, Held, Offer, Span};
use super::rules::{Channel, Protocol};
use crate::waveform::evidence::Finding::Breach;
use crate::waveform::evidence::Findings;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole::{
    Data, PAddr, PEnable, PReady, PSel, PStrb, PWrite, PwData,
};
use crate::waveform::sample::{Requests, Sample};

const CHANNEL: Channel =
    Channel { asks: &[PSel], address: PAddr, id: None, needs: &[PEnable, PAddr] };

pub const APB: Protocol = Protocol {
    name: "apb",
    family: BusProtocol::Apb,
    roles: &[PSel, PEnable, PReady, PAddr, PWrite, PStrb],
    marks: &[PSel],
    telltales: &[PEnable, PAddr],
    stand_ins: &[(PwData, Data)],
    clock_prefixes: &["p"],
    handshakes: &[PEnable],
    select: Some(PSel),
    channels: &[CHANNEL],
    numbers: &[PSel, PReady],
    tied_high: &[PReady],
    tied_low: &[PWrite],
    remarks: &[
        (&[PWrite], "It has no pwrite, so every transfer is a read."),
        (&[PReady], "It has no pready, so every access takes one clock."),
    ],
    gauges: |width| Gauges::lanes(width, PStrb).timed_by(width, PEnable),
    follower: |width| {
        let has_many_readies = width(PReady) > Some(1);
        Box::new(Apb { word: word_or_lanes(width, PStrb), has_many_readies, ..Apb::default() })
    },
    ..Protocol::USUAL
};

#[derive(Default)]
struct Apb {
    word: Option<u32>,
    /// PREADY has a bit for each bit of PSEL, as on Vivado's bridge.
    has_many_readies: bool,
    transfer: Held,
    /// Whether a transfer was under way after the last clock, if there was a last clock.
    was_open: Option<bool>,
    setup_is_seen: bool,
    ends: bool,
}

impl Follower for Apb {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        let ([selects, readies, ..], request) = (sample.numbers, sample.requests[0]);
        let is_ready = match self.has_many_readies {
            true => selects.zip(readies).is_some_and(|(selects, readies)| selects & readies != 0),
            false => sample.is_high(PReady),
        };
        let is_access = request.is_some() && sample.is_high(PEnable);
        self.ends = is_access && is_ready;

        let writes = sample.level(PWrite);
        let fields =
            request.map(|address| [address, writes.map(u64::from), selects.map(u64::from)]);
        let breach = match (self.transfer.is_broken(fields, self.ends), self.was_open) {
            (true, _) => Some("a transfer went or changed before PENABLE met PREADY"),
            (_, Some(true)) if !is_access => Some("PENABLE was low after the clock of setup"),
            (_, Some(false)) if is_access => Some("PENABLE was high with no clock of setup"),
            _ => None,
        };
        breach.into_iter().for_each(|breach| findings.add(sample, Breach(breach)));
        // Only the very first clock can be the rest of a transfer that began unseen.
        self.setup_is_seen |= !is_access;
        self.was_open = Some(request.is_some() && !self.ends);

        if self.ends {
            let offer = Offer::new(sample, (0, &CHANNEL), writes);
            let bytes = if writes == Some(true) { offer.bytes } else { self.word };
            let span = if self.setup_is_seen { Span::Own } else { Span::Unseen };
            offers.push_back(Offer { bytes, span, ..offer });
            self.setup_is_seen = true;
        }
        [request.filter(|_| self.ends), None, None]
    }

    fn moves(&self, _: &Sample, _: BusProtocol) -> Moves {
        let answers = [self.ends.then_some(Answer::Matched), None];
        Moves { releases: [self.ends, false, false], answers, ..Moves::default() }
    }

    fn restart(&mut self) -> Option<Offer> {
        (self.transfer, self.was_open, self.setup_is_seen) = Default::default();
        None
    }
}
