//! Cuts a replay into epochs, which give its histogram a time axis.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use crate::{Epoch, TimeUnit, text};

const UNITS: [(&str, u64); 7] = [
    ("s", 10u64.pow(15)),
    ("ms", 10u64.pow(12)),
    ("us", 10u64.pow(9)),
    ("µs", 10u64.pow(9)),
    ("ns", 10u64.pow(6)),
    ("ps", 10u64.pow(3)),
    ("fs", 1),
];

/// The events of the first automatic epochs.
const FIRST_EVENTS: u64 = 16;
/// Automatic epochs double when so many of them would cover the trace so far.
const MOST_EPOCHS: u64 = 128;

/// When a monitor is flushed. It parses from `100000` (events), `10us`, `5000ticks` or `auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Epochs {
    /// Only at the end.
    #[default]
    None,
    /// At a distance that doubles as the trace grows, so that its length need not be known.
    Automatic,
    /// After so many events.
    Events(NonZeroU64),
    /// At each multiple of so many of the trace's own ticks.
    Ticks(NonZeroU64),
    /// At each multiple of so many femtoseconds.
    Femtoseconds(NonZeroU64),
}

/// Why a trace cannot be cut into such epochs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EpochError {
    /// Some text is no epoch.
    #[error(
        "`{0}` is not an epoch: give events (100000), a time up to 18000s (10us), or the \
         trace's own ticks (5000ticks), as a whole number above 0"
    )]
    Syntax(String),
    /// Epochs of time were asked of a trace without times.
    #[error("the trace has no times: give the epoch as a number of events, such as 100000")]
    NoTime,
    /// Epochs of seconds were asked of a trace that counts cycles.
    #[error("the trace does not say how long its ticks are: give the epoch as in 5000ticks")]
    NoUnit,
    /// Epochs were asked of a replay behind a link.
    #[error(
        "the trace would wait for each flush, as no board's bus does: leave out epochs or the link"
    )]
    Linked,
}

impl Epochs {
    /// Whether a trace with such times can be cut so.
    pub fn check(self, unit: Option<TimeUnit>) -> Result<(), EpochError> {
        match (self, unit) {
            (Self::Ticks(_) | Self::Femtoseconds(_), None) => Err(EpochError::NoTime),
            (Self::Femtoseconds(_), Some(TimeUnit::Ticks)) => Err(EpochError::NoUnit),
            _ => Ok(()),
        }
    }
}

impl FromStr for Epochs {
    type Err = EpochError;

    fn from_str(given: &str) -> Result<Self, EpochError> {
        let lower = given.trim().to_lowercase().replace('_', "");
        let digits = lower.bytes().take_while(u8::is_ascii_digit).count();
        let number = lower[..digits].parse::<NonZeroU64>().ok();
        let epochs = match lower[digits..].trim_start() {
            "auto" if digits == 0 => Some(Self::Automatic),
            "none" if digits == 0 => Some(Self::None),
            "" | "events" => number.map(Self::Events),
            "tick" | "ticks" | "cycles" => number.map(Self::Ticks),
            unit => (UNITS.iter().find(|(name, _)| *name == unit))
                .and_then(|&(_, length)| number?.checked_mul(NonZeroU64::new(length)?))
                .map(Self::Femtoseconds),
        };
        epochs.ok_or_else(|| EpochError::Syntax(text::excerpt(given.as_bytes())))
    }
}

impl fmt::Display for Epochs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::None => write!(formatter, "none"),
            Self::Automatic => write!(formatter, "auto"),
            Self::Events(events) => write!(formatter, "{events}"),
            Self::Ticks(ticks) => write!(formatter, "{ticks}ticks"),
            Self::Femtoseconds(time) => {
                let whole = UNITS.iter().find(|(_, length)| time.get().is_multiple_of(*length));
                let (unit, length) = whole.unwrap_or(&("fs", 1));
                write!(formatter, "{}{unit}", time.get() / length)
            }
        }
    }
}

/// Finds the boundaries as events go by.
pub(super) struct Cutter {
    epochs: Epochs,
    /// The femtoseconds of a tick, where that matters.
    tick: u64,
    now: Option<u64>,
    offered: u64,
    open: Option<Epoch>,
}

impl Cutter {
    pub fn new(epochs: Epochs, unit: Option<TimeUnit>) -> Result<Self, EpochError> {
        epochs.check(unit)?;
        let tick = if let Some(TimeUnit::Femtoseconds(tick)) = unit { tick } else { 1 };
        Ok(Self { epochs, tick, now: None, offered: 0, open: None })
    }

    /// Takes the next event, and gives the epoch that ends before it, if one does.
    #[inline]
    pub fn next_event(&mut self) -> Option<Epoch> {
        let (step, steps) = self.place();
        // A time that runs backwards stays in the open epoch.
        let ended = self.open.take_if(|open| step > open.step);
        let open = self.open.get_or_insert(Epoch { step, steps, events: 0, time: None });
        open.events += 1;
        if let Some(now) = self.now {
            let (first, last) = open.time.unwrap_or((now, now));
            open.time = Some((first.min(now), last.max(now)));
        }
        self.offered += 1;
        ended
    }

    pub fn set_time(&mut self, time: u64) {
        self.now = Some(time);
    }

    pub fn finish(self) -> Option<Epoch> {
        self.open
    }

    #[inline]
    fn place(&self) -> (u64, u64) {
        let now = self.now.unwrap_or(0);
        match self.epochs {
            Epochs::None => (0, 1),
            Epochs::Events(events) => (self.offered / events, 1),
            Epochs::Ticks(ticks) => (now / ticks, 1),
            Epochs::Femtoseconds(length) => {
                let step = u128::from(now) * u128::from(self.tick) / u128::from(length.get());
                (step.try_into().unwrap_or(u64::MAX), 1)
            }
            Epochs::Automatic => {
                let step = self.offered / FIRST_EVENTS;
                let steps = (step / MOST_EPOCHS + 1).next_power_of_two();
                (step & !(steps - 1), steps)
            }
        }
    }
}
