//! Avalon-MM. A burst is one transfer: a read asks for it once, and a write sends each beat.

mod waits;
mod writes;

use std::collections::VecDeque;

use waits::Waits;
use writes::Writes;

use super::costs::{Answer, Gauges, Moves, Widths, word_or_lanes};
use super::follower::{Follower, Held, Offer};
use super::rules::{Channel, Protocol, Units};
use crate::waveform::evidence::Finding::Breach;
use crate::waveform::evidence::{Findings, Start, Strides};
use crate::waveform::options::BusProtocol;
use crate::waveform::role::SignalRole::*;
use crate::waveform::sample::{Requests, Sample};

/// The numbers of the channels, and of their queues.
const READS: usize = 0;
const WRITES: usize = 1;

pub const AVALON: Protocol = Protocol {
    name: "avalon",
    family: BusProtocol::Avalon,
    roles: &[
        Read,
        Write,
        Adr,
        WaitRequest,
        ReadDataValid,
        WriteResponseValid,
        BurstCount,
        ByteEnable,
        ChipSelect,
    ],
    marks: &[Read, Write, ReadN, WriteN],
    telltales: &[WaitRequest, ReadDataValid, BurstCount, ByteEnable, WriteData],
    stand_ins: &[
        (ReadN, Read),
        (WriteN, Write),
        (WaitRequestN, WaitRequest),
        // As Intel's memory controllers name it.
        (Ready, WaitRequest),
        (ReadDataValidN, ReadDataValid),
        (ByteEnableN, ByteEnable),
        (ChipSelectN, ChipSelect),
        (WriteData, Data),
    ],
    clock_prefixes: &["csi_", "rsi_", "rsi_reset_", "reset_"],
    handshakes: &[Read, Write, WaitRequest],
    select: Some(ChipSelect),
    channels: &[
        Channel { asks: &[Read], address: Adr, id: None, needs: &[Adr] },
        Channel { asks: &[Write], address: Adr, id: None, needs: &[Adr] },
    ],
    numbers: &[BurstCount],
    tied_low: &[WaitRequest],
    remarks: &[
        (&[Read], "It has no read, so only writes are seen."),
        (&[Write], "It has no write, so only reads are seen."),
        (&[WaitRequest], "It has no waitrequest, so every request is taken at once."),
    ],
    units: Units::BySide,
    is_answering: |sample| sample.is_high(ReadDataValid) || sample.is_high(WriteResponseValid),
    rules: |roles| Box::new(Waits::new(roles)),
    gauges,
    follower: |width| {
        Box::new(Avalon {
            word: word_or_lanes(width, ByteEnable),
            has_bursts: width(BurstCount).is_some(),
            has_answers: [ReadDataValid, WriteResponseValid].map(|role| width(role).is_some()),
            ..Avalon::default()
        })
    },
    ..Protocol::USUAL
};

/// More requests than a bus keeps in flight.
const MOST_IN_FLIGHT: usize = 1 << 16;

#[derive(Default)]
struct Avalon {
    word: Option<u32>,
    has_bursts: bool,
    /// For each queue. Without them a transfer ends when it is taken.
    has_answers: [bool; 2],
    strides: Strides,
    flight: Flight,
    moves: Moves,
}

#[derive(Default)]
struct Flight {
    requests: [Held; 2],
    writes: Writes,
    /// For each queue: the answers that each transfer still waits for, oldest first.
    owed: [VecDeque<u32>; 2],
    /// It is not known what the answers in a queue are for.
    is_blind: [bool; 2],
}

impl Avalon {
    /// The words of the burst that would start in this clock.
    fn words(&self, sample: &Sample) -> Option<u32> {
        if self.has_bursts { sample.numbers[0] } else { Some(1) }
    }

    fn check(&mut self, sample: &Sample, findings: &mut Findings) {
        let words = self.words(sample).map(u64::from);
        for queue in [READS, WRITES] {
            // The address and the count mean nothing after a burst's first beat.
            let is_first = queue == READS || !self.flight.writes.may_be_amid(findings);
            let fields = |address| if is_first { [address, words, None] } else { [None; 3] };
            let request = sample.requests[queue].map(fields);
            if self.flight.requests[queue].is_broken(request, sample.is_low(WaitRequest)) {
                findings.add(sample, Breach("a request went or changed during waitrequest"));
            }
        }
        if sample.requests[READS].and(sample.requests[WRITES]).is_some() {
            findings.add(sample, Breach("read and write were high together"));
        }
    }

    /// Weighs the first beat of a transfer.
    fn begin(&mut self, sample: &Sample, queue: usize, findings: &mut Findings) {
        let words = self.words(sample);
        if words == Some(0) {
            let breach =
                "burstcount was 0 (--signal burstcount=none takes every burst for one word)";
            findings.add(sample, Breach(breach));
        }
        if let (Some(Some(address)), Some(words @ 1..), Some(word)) =
            (sample.requests[queue], words, self.word)
        {
            self.strides.observe(address, words, word, sample.bytes[queue] == Some(word));
        }
    }

    /// Takes a transfer that is `owed` so many answers, if one was taken, and this clock's answer.
    fn answer(
        &mut self,
        sample: &Sample,
        queue: usize,
        owed: Option<Option<u32>>,
        findings: &mut Findings,
    ) -> Option<Answer> {
        if !self.has_answers[queue] {
            return owed.map(|_| Answer::Matched);
        }
        let (line, is_blind) = (&mut self.flight.owed[queue], &mut self.flight.is_blind[queue]);
        match owed {
            _ if *is_blind => return owed.map(|_| Answer::Unknown),
            Some(Some(owed)) if line.len() < MOST_IN_FLIGHT => line.push_back(owed.max(1)),
            Some(_) => {
                *is_blind = true;
                return Some(Answer::Unknown);
            }
            None => {}
        }
        if !sample.is_high([ReadDataValid, WriteResponseValid][queue]) {
            return None;
        }
        match line.front_mut() {
            Some(left @ 2..) => {
                *left -= 1;
                return None;
            }
            Some(_) => _ = line.pop_front(),
            None if queue == READS => {
                findings.add_unasked(sample, "readdatavalid came with no read in flight")
            }
            None => findings.add_unasked(sample, "writeresponsevalid came with no write in flight"),
        }
        Some(Answer::Completed)
    }
}

impl Follower for Avalon {
    fn take(
        &mut self,
        sample: &Sample,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Requests {
        self.check(sample, findings);
        let (is_taken, words) = (sample.is_low(WaitRequest), self.words(sample));
        let mut taken = sample.requests.map(|request| request.filter(|_| is_taken));
        let mut owed = [None; 2];

        let beat = self.flight.writes.take(sample, words, self.word, offers, findings);
        owed[WRITES] = beat.is_last.then_some(Some(1));
        taken[WRITES] = taken[WRITES].filter(|_| beat.is_first);
        if taken[READS].is_some() {
            let bytes = words.zip(self.word).map(|(words, word)| words.max(1).saturating_mul(word));
            let offer = Offer::new(sample, (READS, &AVALON.channels[READS]), Some(false));
            offers.push_back(Offer { bytes, ..offer });
            owed[READS] = Some(words);
        }
        for queue in [READS, WRITES] {
            if taken[queue].is_some() {
                self.begin(sample, queue, findings);
            }
            self.moves.answers[queue] = self.answer(sample, queue, owed[queue], findings);
        }
        self.moves.releases.fill(is_taken);
        self.moves.begins = beat.is_first.then_some(WRITES);
        self.moves.is_unsure = findings.start == Start::Unsure;
        taken
    }

    fn moves(&self, _: &Sample, _: BusProtocol) -> Moves {
        self.moves
    }

    fn restart(&mut self) -> Option<Offer> {
        std::mem::take(&mut self.flight).writes.cut()
    }

    fn strides(&self) -> Option<&Strides> {
        Some(&self.strides)
    }
}

fn gauges(width: Widths) -> Gauges {
    let mut gauges = Gauges::lanes(width, ByteEnable);
    if gauges.metrics().has_bytes() {
        gauges.timed = [true; 2];
        if width(ByteEnable).is_none() && width(BurstCount).is_some() {
            gauges.notes = vec!["It has no byteenable, so every beat is a whole word.".to_owned()];
        }
        if width(Read).is_some() && width(ReadDataValid).is_none() {
            let note = "It has no readdatavalid, so a read ends when it is taken: an agent's fixed \
                        latency is not in the figures.";
            gauges.notes.push(note.to_owned());
        }
    }
    gauges
}
