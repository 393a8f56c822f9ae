//! A bus's values at one moment.

use super::role::{Roles, SignalRole as Role};

/// The most address channels that a protocol has.
pub const MOST_CHANNELS: usize = 3;
/// The most channels that it answers on. Each has a queue of requests for every id.
pub const MOST_QUEUES: usize = 2;
/// The most numbers that it reads beside addresses, ids and sizes.
pub const MOST_NUMBERS: usize = 4;

/// For each address channel that asks for a transfer, its address if that is known.
pub type Requests = [Option<Option<u64>>; MOST_CHANNELS];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sample {
    pub time: u64,
    pub line: Option<u64>,
    pub requests: Requests,
    pub ids: [Option<u64>; MOST_CHANNELS],
    /// What each request asks for.
    pub bytes: [Option<u32>; MOST_CHANNELS],
    pub answer_ids: [Option<u64>; MOST_QUEUES],
    /// The values of the protocol's `numbers`, where the bus has them and they are known.
    pub numbers: [Option<u32>; MOST_NUMBERS],
    pub levels: Levels,
}

/// A role whose level is unknown is in neither.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Levels {
    pub high: Roles,
    pub low: Roles,
}

impl Levels {
    /// Any value but 0 is high.
    #[inline(always)]
    pub fn with(self, role: Roles, value: Option<u64>) -> Self {
        let (high, low) = (self.high.without(role), self.low.without(role));
        match value {
            Some(0) => Self { high, low: low.and(role) },
            Some(_) => Self { high: high.and(role), low },
            None => Self { high, low },
        }
    }
}

impl Sample {
    /// Whether any channel has a request.
    pub fn asks(&self) -> bool {
        self.requests.iter().any(Option::is_some)
    }

    pub fn is_high(&self, role: Role) -> bool {
        self.levels.high.has(role)
    }

    pub fn is_low(&self, role: Role) -> bool {
        self.levels.low.has(role)
    }

    pub fn level(&self, role: Role) -> Option<bool> {
        (self.is_high(role) || self.is_low(role)).then_some(self.is_high(role))
    }

    /// Whether the reset is asserted, if its name gives its polarity.
    pub fn reset(&self) -> Option<bool> {
        self.level(Role::Reset).or(self.level(Role::ResetN).map(|high| !high))
    }
}
