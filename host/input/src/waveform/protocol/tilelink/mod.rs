//! TileLink UL and UH. A message on A is a transfer, which the message on D with its source ends.

mod answers;
mod beats;
mod opcodes;
mod requests;

use std::collections::VecDeque;

use beats::Beats;
use rustc_hash::FxHashMap;

use super::costs::{Gauges, Moves, Size, Widths, word_or_lanes};
use super::follower::{Follower, Offer};
use super::rules::{Channel, Protocol};
use crate::waveform::evidence::Finding::Doubt;
use crate::waveform::evidence::Findings;
use crate::waveform::options::BusProtocol;
use crate::waveform::role::Roles;
use crate::waveform::role::SignalRole::{self as Role, *};
use crate::waveform::sample::{Requests, Sample};

const CHANNEL: Channel =
    Channel { asks: &[AValid], address: AAddress, id: Some(ASource), needs: &[AAddress] };

/// Chisel prunes a field that is constant, so nearly any may be missing.
pub const TILELINK: Protocol = Protocol {
    name: "tilelink",
    family: BusProtocol::TileLink,
    roles: &[
        AValid, AReady, AOpcode, ASize, ASource, AAddress, AMask, DValid, DReady, DOpcode, DSize,
        DSource, CValid, CReady,
    ],
    marks: &[AValid],
    telltales: &[AOpcode, DOpcode, DData],
    stand_ins: &[(AData, Data), (DData, Data)],
    handshakes: &[AValid, AReady],
    channels: &[CHANNEL],
    also_needs,
    numbers: &[AOpcode, ASize, DOpcode, DSize],
    tied_high: &[AReady, DReady, CReady],
    remarks: &[
        (&[AReady], "It has no a_ready, so every beat is taken at once."),
        (&[AOpcode], "It has no a_opcode and no a_data, so every message is a Get."),
    ],
    is_answering: |sample| sample.is_high(DValid) || sample.is_high(CValid),
    gauges,
    follower: |width| {
        let roles = TILELINK.roles.iter().copied().filter(|&role| width(role).is_some());
        Box::new(TileLink {
            roles: roles.fold(Roles::default(), Roles::with),
            word: word_or_lanes(width, AMask).unwrap_or(1),
            matches_answers: unmatched(width).is_none(),
            ..TileLink::default()
        })
    },
    ..Protocol::USUAL
};

/// A message on A that waits for its answer.
#[derive(Clone, Copy)]
struct Request {
    opcode: u32,
    size: Option<u32>,
    /// The stopwatch has it.
    is_timed: bool,
    /// It may have been answered before the waveform starts.
    may_be_rest: bool,
}

#[derive(Default)]
struct TileLink {
    roles: Roles,
    word: u32,
    matches_answers: bool,
    /// Without `a_size`: that of the answers, and whether a request has carried data.
    constant_size: Option<u32>,
    has_sent_data: bool,
    flight: Flight,
    moves: Moves,
}

#[derive(Default)]
struct Flight {
    a: Beats,
    d: Beats,
    /// A PutPartial, whose bytes are known at its last beat.
    partial: Option<Offer>,
    /// Each source that has been seen, with its request if it has one in flight.
    sources: FxHashMap<u64, Option<Request>>,
    /// The request whose answer is on D.
    answered: Option<Request>,
    /// Something was unknown, so answers cannot be matched.
    is_blind: bool,
}

impl TileLink {
    fn beats(&self, has_data: bool, size: Option<u32>) -> u64 {
        let bytes = size.filter(|_| has_data).map_or(1, |size| 1_u64 << size.min(u32::BITS));
        (bytes / u64::from(self.word)).max(1)
    }
}

impl Follower for TileLink {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        let meet = |valid, ready| sample.is_high(valid) && sample.is_high(ready);
        self.moves = Moves { releases: [sample.is_high(AReady), false, false], ..Moves::default() };
        // An answer may free the source of this clock's request, or be to that very request.
        let answers = meet(DValid, DReady);
        let is_earlier = answers && self.answers_an_earlier_one(sample);
        if is_earlier {
            self.answer(sample, findings);
        }
        let is_first = meet(AValid, AReady) && self.request(sample, offers, findings);
        if answers && !is_earlier {
            self.answer(sample, findings);
        }
        if meet(CValid, CReady) {
            findings.add(sample, Doubt("Beats on channel C, whose write-backs are not counted"));
        }
        [sample.requests[0].filter(|_| is_first), None, None]
    }

    fn moves(&self, _: &Sample, _: BusProtocol) -> Moves {
        self.moves
    }

    fn restart(&mut self) -> Option<Offer> {
        std::mem::take(&mut self.flight).partial
    }

    fn usual_bytes(&self) -> Option<u32> {
        1_u32.checked_shl(self.constant_size?)
    }
}

/// Beats cannot be counted without the width, nor a Put told from an atomic without the opcode.
fn also_needs(width: Widths) -> Option<Role> {
    let lacks_opcode = width(AOpcode).is_none() && width(AData).is_some();
    lacks_opcode.then_some(AOpcode).or(word_or_lanes(width, AMask).is_none().then_some(Data))
}

/// The role without which answers cannot be matched with their requests.
fn unmatched(width: Widths) -> Option<Role> {
    let lacks = |role| width(role).is_none();
    let lacks_source = width(ASource).is_some_and(|bits| width(DSource) != Some(bits));
    let roles =
        [(lacks(DValid), DValid), (lacks_source, DSource), (lacks(ASize) && lacks(DSize), ASize)];
    roles.into_iter().find_map(|(is_lacking, role)| is_lacking.then_some(role))
}

fn gauges(width: Widths) -> Gauges {
    let has = |role| width(role).is_some();
    // The follower checks the answers even where it has no bytes to time.
    let answer_ids = [(has(ASource) && has(DSource)).then_some(DSource), None];
    if !(has(ASize) || has(DSize) && has(DValid)) {
        return Gauges::lacking(ASize);
    }
    // The follower has the size, and needs only the lanes of a PutPartial's beats.
    let whole = Gauges { sizes: [Some(Size::Fixed(0)), None, None], ..Gauges::default() };
    let mut gauges = if has(AMask) { Gauges::lanes(width, AMask) } else { whole };
    gauges.answer_ids = answer_ids;
    if !gauges.metrics().has_bytes() {
        return gauges;
    }
    if !has(ASize) {
        gauges
            .notes
            .push("It has no a_size, so every request has the size of the answers.".to_owned());
    }
    match unmatched(width) {
        Some(role) => gauges.note_untimed("Transfers", role),
        None => gauges.timed[0] = true,
    }
    gauges
}
