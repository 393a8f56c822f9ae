//! How long the driver waits.

use std::time::{Duration, Instant};

use hsc_regmap::reg::STAT_ENTRIES;

use crate::{Capabilities, DriverError};

/// Ends a wait once it has used up both its polls and its time.
///
/// A simulator's clock moves only when it is polled, however slowly, and a board's moves only
/// with time, however fast the polls are. Neither limit alone would suit both.
pub(super) struct Patience {
    task: &'static str,
    polls: u64,
    least_polls: u64,
    timeout: Duration,
    start: Option<Instant>,
}

impl Patience {
    pub fn new(task: &'static str, capabilities: &Capabilities, timeout: Duration) -> Self {
        // A poll takes a clock or more, and all that can be queued ahead fewer than this each.
        const CLOCKS_EACH: u64 = 16;
        let counters = capabilities.profile.entries + STAT_ENTRIES;
        let queued = u64::from(capabilities.fifo_depth) + counters as u64;
        Self { task, polls: 0, least_polls: CLOCKS_EACH * queued, timeout, start: None }
    }

    /// Also allows for a pass over FRL_map's table, with its row for each source and kind.
    pub fn with_table(mut self, capabilities: &Capabilities) -> Self {
        const CLOCKS_EACH: u64 = 16;
        let rows = u64::from(capabilities.monitors.has_map()) * (4 << capabilities.profile.id_bits);
        self.least_polls += CLOCKS_EACH * (u64::from(capabilities.map_entries) + rows);
        self
    }

    /// Starts the wait again, because the monitor has got on.
    pub fn renew(&mut self) {
        (self.polls, self.start) = (0, None);
    }

    /// Notes a poll that did not end the wait.
    pub fn spend(&mut self) -> Result<(), DriverError> {
        self.polls += 1;
        let start = self.start.get_or_insert_with(Instant::now);
        if self.polls > self.least_polls && start.elapsed() >= self.timeout {
            return Err(DriverError::Timeout { task: self.task, polls: self.polls });
        }
        Ok(())
    }
}
