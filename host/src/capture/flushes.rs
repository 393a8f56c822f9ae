//! When a recording flushes its monitor, and the epochs that this makes.

use std::time::Duration;

use crate::Epoch;

/// FRL_map is swept this often at most, unless epochs ask for more.
const SWEEP_PERIOD: Duration = Duration::from_secs(5);
/// And it rests so many times as long as its last sweep took, which leaves the link to evictions.
const REST_FACTOR: u32 = 9;

/// The epoch that a recording is in.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenEpoch {
    /// The length of a step and the epoch's start, in nanoseconds.
    length: u64,
    start: u64,
    step: u64,
    pub records_before: u64,
    seen_before: u64,
}

impl OpenEpoch {
    pub fn first(length: u64) -> Self {
        Self { length, start: 0, step: 0, records_before: 0, seen_before: 0 }
    }

    pub fn is_over(&self, now: Duration) -> bool {
        now.as_nanos() as u64 / self.length > self.step
    }

    /// Opens the next. `so_far` has the records and the events seen since the recording began;
    /// without it this epoch was idle, and leaves none behind.
    pub fn end(&mut self, now: Duration, so_far: Option<(u64, u64)>) -> Option<Epoch> {
        let (ended, now) = (*self, now.as_nanos() as u64);
        let steps = (now / self.length).saturating_sub(self.step).max(1);
        (self.start, self.step) = (now, self.step + steps);
        (self.records_before, self.seen_before) = so_far?;
        let events = self.seen_before.saturating_sub(ended.seen_before);
        Some(Epoch { step: ended.step, steps, events, time: Some((ended.start, now)) })
    }
}

/// The sweeps of FRL_map, whose table would otherwise hold all of a recording that is killed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sweeps {
    Resting { until: Duration },
    Running { since: Duration, ends_epoch: bool },
}

impl Sweeps {
    /// The rest after a sweep from `since` to `now`.
    pub fn rest(since: Duration, now: Duration) -> Self {
        Self::Resting { until: now + SWEEP_PERIOD.max(REST_FACTOR * (now - since)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeps_take_a_tenth_of_the_time_at_most() {
        let next =
            |since, now| match Sweeps::rest(Duration::from_secs(since), Duration::from_secs(now)) {
                Sweeps::Resting { until } => until.as_secs(),
                running => panic!("{running:?}"),
            };
        assert_eq!([next(0, 0), next(5, 5), next(5, 11)], [5, 10, 65]);
    }
}
