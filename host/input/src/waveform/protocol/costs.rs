//! What a protocol has to say about bytes and latency.

use hsc_regmap::Metrics;

use crate::waveform::role::SignalRole as Role;
use crate::waveform::sample::{MOST_CHANNELS, MOST_QUEUES};

/// The width of the signal in each role of a bus, if it has one.
pub type Widths<'a> = &'a dyn Fn(Role) -> Option<u32>;

/// How the bytes of a channel's request are told.
#[derive(Clone, Copy)]
pub enum Size {
    Fixed(u32),
    /// `(length + 1) << size`.
    Burst {
        length: Role,
        size: Role,
    },
    /// `1 << size`.
    Power(Role),
    /// So many bytes for each high bit.
    Lanes {
        select: Role,
        bytes: u32,
    },
}

/// What a bus's signals can tell of its transfers.
#[derive(Default)]
pub struct Gauges {
    /// For each channel. Either every channel that the bus has is here, or none.
    pub sizes: [Option<Size>; MOST_CHANNELS],
    /// For each queue: its answers can be matched with its requests.
    pub timed: [bool; MOST_QUEUES],
    /// For each queue: the role that says whom an answer is for, if they may come out of order.
    pub answer_ids: [Option<Role>; MOST_QUEUES],
    /// What is missing or assumed.
    pub notes: Vec<String>,
}

impl Gauges {
    /// For a bus that lacks a role, or whose signal in it has a width that makes no sense.
    pub fn lacking(role: Role) -> Self {
        let note = format!(
            "Bytes and latency are not known: it has no {role} that fits; \
             --signal {role}=PATH names one."
        );
        Self { notes: vec![note], ..Self::default() }
    }

    /// For a bus with no signal for the size, all of whose transfers are as wide as its data.
    pub fn whole_words(width: Widths) -> Self {
        let Some(bytes) = word_bytes(width) else { return Self::lacking(Role::Data) };
        let note = format!("Each transfer is taken as {bytes} bytes, the width of the data.");
        let sizes = [Some(Size::Fixed(bytes)); MOST_CHANNELS];
        Self { sizes, notes: vec![note], ..Self::default() }
    }

    /// For a bus whose `select`, if it has one, has a bit for each lane of its data.
    pub fn lanes(width: Widths, select: Role) -> Self {
        let bytes = match (width(select), word_bytes(width)) {
            (None, _) => return Self::whole_words(width),
            (Some(selects @ 1..=u64::BITS), Some(word)) if word.is_multiple_of(selects) => {
                word / selects
            }
            // A `sel` of one bit may just as well select a target.
            (Some(1), None) => return Self::lacking(Role::Data),
            (Some(selects @ ..=u64::BITS), None) if selects.is_power_of_two() => 1,
            _ => return Self::lacking(select),
        };
        Self { sizes: [Some(Size::Lanes { select, bytes }); MOST_CHANNELS], ..Self::default() }
    }

    /// Times the first queue, if there are bytes and the bus has this answer.
    pub fn timed_by(mut self, width: Widths, answer: Role) -> Self {
        if self.metrics().has_bytes() {
            self.timed[0] = width(answer).is_some();
            if !self.timed[0] {
                self.note_untimed("Transfers", answer);
            }
        }
        self
    }

    /// Says that `transfers`, such as "Reads", are not timed for want of a role.
    pub fn note_untimed(&mut self, transfers: &str, role: Role) {
        self.notes.push(format!(
            "{transfers} have no latency: it has no {role} that fits; \
             --signal {role}=PATH names one."
        ));
    }

    pub fn metrics(&self) -> Metrics {
        match (self.sizes.iter().any(Option::is_some), self.timed.contains(&true)) {
            (false, _) => Metrics::Count,
            (true, false) => Metrics::Bytes,
            (true, true) => Metrics::Latency,
        }
    }
}

pub fn word_bytes(width: Widths) -> Option<u32> {
    width(Role::Data).filter(|bits| bits.is_power_of_two() && *bits >= 8).map(|bits| bits / 8)
}

/// The same, or else a byte for each bit of `select`.
pub fn word_or_lanes(width: Widths, select: Role) -> Option<u32> {
    word_bytes(width).or(width(select).filter(|lanes| lanes.is_power_of_two()))
}

/// What one sample does to the transfers under way.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    /// For each channel: a request on it waits no longer.
    pub releases: [bool; MOST_CHANNELS],
    /// For each queue: the oldest request with the answer's id ends, which may be this sample's.
    pub answers: [Option<Answer>; MOST_QUEUES],
    /// No request so far will be answered.
    pub abandons: bool,
    /// The channel that takes the first beat of a burst which is counted at its last.
    pub begins: Option<usize>,
    /// The waveform may have started amid the traffic, though its time does not say so.
    pub is_unsure: bool,
    /// An answer came in the first queue that is for no request so far, not even this sample's.
    pub disproves: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Completed,
    /// The same, and surely for a request that was seen, wherever the waveform starts.
    Matched,
    /// The transfer was not carried out, and has no latency.
    Refused,
    /// Perhaps one ends.
    Unknown,
}
