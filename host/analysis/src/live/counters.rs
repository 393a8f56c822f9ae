//! Follows FRL_stat's counters.

use hsc_host::{Bus, Driver, DriverError, Totals};
use hsc_regmap::reg::STAT_ENTRIES;

use super::Activity;
use super::accounts::Rising;
use crate::StaticConfig;

#[derive(Debug)]
pub(super) struct Counters {
    config: Option<StaticConfig>,
    counts: [Rising; STAT_ENTRIES],
    /// FRL_stat's own total of lost events, at the last look.
    missed: Totals,
}

impl Counters {
    pub fn new(config: Option<StaticConfig>) -> Self {
        Self { config, counts: Default::default(), missed: Totals::default() }
    }

    pub fn start_again(&mut self) {
        *self = Self::new(self.config.take());
    }

    /// Call it after a drain.
    pub fn read(&mut self, driver: &mut Driver<impl Bus>) -> Result<(), DriverError> {
        if driver.capabilities().monitors.has_static() {
            let parts = driver.live_counters()?.into_iter().zip(driver.static_totals());
            for (counter, (live, drained)) in self.counts.iter_mut().zip(parts) {
                counter.raise_to(drained + u64::from(live.count));
            }
        }
        Ok(())
    }

    /// The counters by name, and the events that they missed. Their counts start again from zero.
    pub fn end_period(&mut self, static_lost: u64) -> (Vec<(String, Activity)>, u64) {
        let all = self.counts.map(|counter| counter.0);
        self.counts.iter_mut().for_each(|counter| counter.0.count = 0);
        let now = Totals { lost: static_lost, ..Totals::default() };
        let missed = now.since(&std::mem::replace(&mut self.missed, now)).lost;
        let Some(config) = &self.config else {
            let used = all.into_iter().enumerate().filter(|(_, counter)| counter.total > 0);
            return (used.map(|(index, counter)| (format!("#{index}"), counter)).collect(), missed);
        };
        let counts = config.sum(&all.map(|counter| counter.count));
        let totals = config.sum(&all.map(|counter| counter.total));
        let both = counts.into_iter().zip(totals);
        (
            both.map(|((name, count), (_, total))| (name, Activity { count, total })).collect(),
            missed,
        )
    }
}
