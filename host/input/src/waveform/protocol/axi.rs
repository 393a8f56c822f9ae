//! AXI4 and AXI4-Lite. Requests are held against their responses: each burst gets one last read
//! beat, or one B.

use std::collections::VecDeque;

use hsc_host::TransactionType;

use super::costs::{Answer, Gauges, Moves, Size, Widths};
use super::follower::{Follower, Held, Offer};
use super::rules::{Channel, Protocol, Rules};
use crate::waveform::evidence::{Finding, Findings};
use crate::waveform::options::BusProtocol;
use crate::waveform::role::Roles;
use crate::waveform::role::SignalRole::{self as Role, *};
use crate::waveform::sample::{Requests, Sample};

pub const AXI: Protocol = Protocol {
    name: "axi",
    family: BusProtocol::Axi,
    roles: &[
        ArValid, ArReady, ArAddr, ArId, ArLock, ArLen, AwValid, AwReady, AwAddr, AwId, AwLock,
        ArwValid, ArwReady, ArwAddr, ArwId, ArwLock, ArwWrite, RValid, RReady, RLast, BValid,
        BReady, ArSize, AwLen, AwSize, ArwLen, ArwSize, RId, BId,
    ],
    marks: &[ArValid, AwValid, ArwValid],
    handshakes: &[ArValid, ArReady, AwValid, AwReady, ArwValid, ArwReady],
    channels: &[
        Channel { asks: &[ArValid], address: ArAddr, id: Some(ArId), needs: &[ArReady, ArAddr] },
        Channel { asks: &[AwValid], address: AwAddr, id: Some(AwId), needs: &[AwReady, AwAddr] },
        Channel {
            asks: &[ArwValid],
            address: ArwAddr,
            id: Some(ArwId),
            needs: &[ArwReady, ArwAddr, ArwWrite],
        },
    ],
    tied_high: &[RLast],
    remarks: &[
        (&[ArValid, ArwValid], "It has no arvalid, so only writes are seen."),
        (&[AwValid, ArwValid], "It has no awvalid, so only reads are seen."),
    ],
    is_answering: |sample| sample.is_high(RValid) || sample.is_high(BValid),
    ignores_quiet: true,
    rules: |roles| Box::new(Axi { roles, ..Axi::default() }),
    gauges,
    follower,
    ..Protocol::USUAL
};

/// Of the read, the write and the shared address channel.
const READY: [Role; 3] = [ArReady, AwReady, ArwReady];
const LOCK: [Role; 3] = [ArLock, AwLock, ArwLock];
const LENGTH: [Role; 3] = [ArLen, AwLen, ArwLen];
const SIZE: [Role; 3] = [ArSize, AwSize, ArwSize];

/// More bursts than a bus keeps in flight, where a waveform starts or ends in their midst.
const MOST_IN_FLIGHT: u64 = 256;

#[derive(Clone, Copy, Default)]
struct Direction {
    requests: u64,
    responses: u64,
    open: u64,
    /// Responses with no open request, when some may have been made before the waveform shows.
    early: u64,
    /// Requests that went before READY, which AXI forbids.
    withdrawn: u64,
    /// When a response first came with no open request, after a reset or else at all.
    first_unasked: Option<u64>,
    first_early: Option<u64>,
    /// When too many were first open.
    first_unanswered: Option<u64>,
}

#[derive(Default)]
struct Axi {
    roles: Roles,
    /// Reads, then writes.
    directions: [Direction; 2],
    waiting: Requests,
    start_is_seen: bool,
}

/// The request that waits on each channel.
#[derive(Default)]
struct Channels([Held; 3]);

impl Channels {
    /// For a channel whose request waits, or did in the last clock.
    #[inline(never)]
    fn check(&mut self, sample: &Sample, number: usize, findings: &mut Findings) {
        let fields = sample.requests[number].map(|address| [address, sample.ids[number], None]);
        if self.0[number].is_broken(fields, sample.is_high(READY[number])) {
            findings.add(sample, Finding::Breach("a request went or changed before its READY"));
        }
    }
}

pub fn follower(_: Widths) -> Box<dyn Follower> {
    Box::new(Channels::default())
}

impl Follower for Channels {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        let mut handshakes = Requests::default();
        for (number, channel) in AXI.channels.iter().enumerate() {
            let is_ready = sample.is_high(READY[number]);
            let asks = sample.requests[number].is_some();
            if self.0[number].waits() || asks && !is_ready {
                self.check(sample, number, findings);
            }
            if asks && is_ready {
                handshakes[number] = sample.requests[number];
                let writes = [Some(false), Some(true), sample.level(ArwWrite)][number];
                let offer = Offer::new(sample, (number, channel), writes);
                let locked = sample.is_high(LOCK[number]).then_some(TransactionType::LOCK);
                let (transaction, queue) = (locked.or(offer.transaction), writes.map(usize::from));
                offers.push_back(Offer { transaction, queue, ..offer });
            }
        }
        handshakes
    }

    fn moves(&self, sample: &Sample, _: BusProtocol) -> Moves {
        moves(sample)
    }

    fn restart(&mut self) -> Option<Offer> {
        *self = Self::default();
        None
    }
}

impl Rules for Axi {
    fn observe(&mut self, sample: &Sample) {
        for (channel, ready) in READY.into_iter().enumerate() {
            let (request, is_ready) = (sample.requests[channel], sample.is_high(ready));
            let writes = channel == 1 || channel == 2 && sample.is_high(ArwWrite);
            let direction = &mut self.directions[usize::from(writes)];
            direction.withdrawn += u64::from(self.waiting[channel].is_some() && request.is_none());
            direction.requests += u64::from(request.is_some() && is_ready);
            direction.open += u64::from(request.is_some() && is_ready);
            if direction.open > MOST_IN_FLIGHT {
                direction.first_unanswered.get_or_insert(sample.time);
            }
            self.waiting[channel] = request.filter(|_| !is_ready);
        }
        let ends = [&[RValid, RReady, RLast][..], &[BValid, BReady]];
        for (direction, roles) in self.directions.iter_mut().zip(ends) {
            if roles.iter().all(|&role| sample.is_high(role)) {
                direction.responses += 1;
                match direction.open {
                    0 if self.start_is_seen => {
                        _ = direction.first_unasked.get_or_insert(sample.time)
                    }
                    0 => {
                        direction.early += 1;
                        direction.first_early.get_or_insert(sample.time);
                    }
                    _ => direction.open -= 1,
                }
            }
        }
    }

    /// After a reset nothing is in flight; after a pause in dumping anything may be.
    fn interrupt(&mut self, is_reset: bool) {
        (self.waiting, self.start_is_seen) = (Requests::default(), is_reset);
        for direction in &mut self.directions {
            (direction.open, direction.early) = (0, 0);
            (direction.first_early, direction.first_unanswered) = (None, None);
        }
    }

    fn doubt(&self, _: BusProtocol) -> Option<String> {
        let [reads, writes] = self.directions;
        if reads.requests + writes.requests == 0 && reads.withdrawn + writes.withdrawn > 0 {
            return Some(
                "VALID comes and goes, and never meets READY: check --signal arready=PATH and \
                 awready=PATH."
                    .to_owned(),
            );
        }
        self.mismatch().map(|(doubt, _)| doubt)
    }

    fn first_breach(&self, _: BusProtocol) -> Option<u64> {
        self.mismatch()?.1
    }
}

impl Axi {
    /// How requests and responses fail to add up, and since when.
    fn mismatch(&self) -> Option<(String, Option<u64>)> {
        let (bus, [reads, writes]) = (self.roles, self.directions);
        // Without RLAST, the beats of a burst cannot be told from so many responses.
        let ends_are_seen = bus.has(RLast) || !(bus.has(ArLen) || bus.has(ArwValid));
        let checks = [
            (reads, "read", ArValid, RValid, ends_are_seen),
            (writes, "write", AwValid, BValid, true),
        ];
        checks.into_iter().find_map(|(direction, kind, request, response, ends_are_seen)| {
            let Direction { requests, responses, open, early, first_unasked, withdrawn, .. } =
                direction;
            let too_many =
                first_unasked.is_some() || early > if withdrawn > 0 { 0 } else { MOST_IN_FLIGHT };
            let too_few = responses > 0 && open > MOST_IN_FLIGHT;
            let is_read = bus.has(request) || bus.has(ArwValid);
            let first = if too_few {
                direction.first_unanswered
            } else {
                first_unasked.or(direction.first_early)
            };
            (is_read && (too_many && ends_are_seen || too_few)).then(|| {
                let doubt = format!(
                    "{requests} {kind} requests meet {responses} responses: check --clock and \
                     --signal. If that is meant, --signal {response}=none turns the check off."
                );
                (doubt, first)
            })
        })
    }
}

fn gauges(width: Widths) -> Gauges {
    let has = |role| width(role).is_some();
    let channels = || AXI.channels.iter().enumerate().filter(|(_, channel)| has(channel.asks[0]));
    let only_in_axi4 = [LENGTH, SIZE, LOCK, [ArId, AwId, ArwId], [RLast, RId, BId]];
    let is_lite = !only_in_axi4.into_iter().flatten().any(has);
    let mut gauges = if is_lite { Gauges::whole_words(width) } else { Gauges::default() };
    for (number, _) in channels().filter(|_| !is_lite) {
        let (length, size) = (LENGTH[number], SIZE[number]);
        // A wider one is that of several ports, or a namesake.
        for (role, widest) in [(length, 8), (size, 3)] {
            if width(role).is_none_or(|bits| bits > widest) {
                return Gauges::lacking(role);
            }
        }
        gauges.sizes[number] = Some(Size::Burst { length, size });
    }
    if !gauges.metrics().has_bytes() {
        return gauges;
    }

    let last = (!is_lite).then_some(RLast);
    let answers = [("Reads", [RValid, RReady], last, RId), ("Writes", [BValid, BReady], None, BId)];
    for (queue, (transfers, handshake, last, id)) in answers.into_iter().enumerate() {
        let feeding = channels().filter(|&(number, _)| number == queue || number == 2);
        let asking_ids: Vec<_> = feeding.filter_map(|(_, channel)| channel.id).collect();
        let unmatched = asking_ids.iter().find_map(|&asking| match (width(asking), width(id)) {
            (None, None) => None,
            (None, Some(_)) => Some(asking),
            (Some(bits), answering) => (answering != Some(bits) || bits > u64::BITS).then_some(id),
        });
        match handshake.into_iter().chain(last).find(|&role| !has(role)).or(unmatched) {
            _ if asking_ids.is_empty() => {}
            Some(role) => gauges.note_untimed(transfers, role),
            None => (gauges.timed[queue], gauges.answer_ids[queue]) = (true, has(id).then_some(id)),
        }
    }
    gauges
}

fn moves(sample: &Sample) -> Moves {
    let meet = |valid, ready| sample.is_high(valid) && sample.is_high(ready);
    let read = match sample.level(RLast) {
        Some(is_last) => is_last.then_some(Answer::Completed),
        None => Some(Answer::Unknown),
    };
    let write = meet(BValid, BReady).then_some(Answer::Completed);
    Moves {
        releases: READY.map(|ready| sample.is_high(ready)),
        answers: [read.filter(|_| meet(RValid, RReady)), write],
        ..Moves::default()
    }
}
