//! TileLink UL and UH. A message on A is a transfer, which the message on D with its source ends.

mod beats;

use std::collections::VecDeque;

use beats::{Beats, Fields, Place};
use hsc_host::TransactionType;
use rustc_hash::FxHashMap;

use super::costs::{Answer, Gauges, Moves, Size, Widths, word_or_lanes};
use super::follower::{Follower, Offer, Span};
use super::rules::{Channel, Protocol};
use crate::waveform::evidence::Finding::{Breach, Doubt, Remark};
use crate::waveform::evidence::{Findings, Start};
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

const PUT_FULL: u32 = 0;
const PUT_PARTIAL: u32 = 1;
const ARITHMETIC: u32 = 2;
const LOGICAL: u32 = 3;
const GET: u32 = 4;
const HINT: u32 = 5;
const ACQUIRE_BLOCK: u32 = 6;
const ACQUIRE_PERM: u32 = 7;

const ACCESS_ACK: u32 = 0;
const ACCESS_ACK_DATA: u32 = 1;
const HINT_ACK: u32 = 2;
const GRANT: u32 = 4;
const GRANT_DATA: u32 = 5;
const RELEASE_ACK: u32 = 6;

/// More sources than are remembered. Beyond them no answer is matched until a reset.
const MOST_SOURCES: usize = 1 << 17;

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

    /// Takes a beat on A, and tells whether it is a message's first.
    fn request(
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

    /// Whether this clock's beat on D is for a request of an earlier clock.
    fn answers_an_earlier_one(&self, sample: &Sample) -> bool {
        let flight = &self.flight;
        let waits = |source| flight.sources.get(&source).is_some_and(Option::is_some);
        flight.d.is_amid()
            || sample.answer_ids[0].is_some_and(waits) && !flight.a.goes_on(request_fields(sample))
    }

    /// Takes a beat on D.
    fn answer(&mut self, sample: &Sample, findings: &mut Findings) {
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

fn request_fields(sample: &Sample) -> Fields {
    let [opcode, size, ..] = sample.numbers.map(|number| number.map(u64::from));
    [opcode, size, sample.ids[0], sample.requests[0].flatten()]
}

/// The opcodes on D that answer one on A, the usual one first.
fn answers_to(opcode: u32) -> &'static [u32] {
    match opcode {
        PUT_FULL | PUT_PARTIAL => &[ACCESS_ACK],
        HINT => &[HINT_ACK],
        ACQUIRE_BLOCK => &[GRANT_DATA, GRANT],
        ACQUIRE_PERM => &[GRANT],
        _ => &[ACCESS_ACK_DATA],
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
