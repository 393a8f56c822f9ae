//! Watches a running monitor, period by period, without disturbing it.

mod accounts;
mod entries;
mod json;
mod period;

use std::thread;
use std::time::{Duration, Instant};

use hsc_host::{Bus, Claim, Driver, DriverError, Settings, Status, Totals};
use hsc_regmap::code::TOTAL_BITS;
use hsc_regmap::reg::STAT_ENTRIES;
use hsc_sim::Position;

use crate::{Connection, Plan, StaticConfig};
use accounts::{Accounts, Rising};
pub use period::{Activity, Period, WatchedRange};

/// The samples of the status register in a period, if the link is fast enough.
const SAMPLES: u32 = 100;
/// The ring is drained at least this often, however long the period.
const LONGEST_SLEEP: Duration = Duration::from_millis(10);
/// A monitor that is reset more often than this within one step cannot be watched.
const MOST_RESETS: usize = 8;

/// A unit's name, and its bit.
type Unit = (&'static str, fn(&Status) -> bool);

const UNITS: [Unit; 6] = [
    ("monitor", |status| !status.idle),
    ("fifo", |status| status.fifo_busy),
    ("dynamic", |status| status.dynamic_busy),
    ("static", |status| status.static_busy),
    ("fifo_full", |status| status.fifo_full),
    ("ring_full", |status| status.ring_full),
];

/// Follows a monitor. Once made, it writes to no register but `snapshot` and `ring_read`.
///
/// A range's count is its drained records plus its live entries. The ring is drained before the
/// entries are read, so an entry that leaves in between is missed for a period, and never taken twice.
///
/// After a reset or a reload of the monitor it starts again from zero, and the period says so.
#[derive(Debug)]
pub struct Watch<B> {
    driver: Driver<B>,
    settings: Settings,
    accounts: Accounts,
    config: Option<StaticConfig>,
    counters: [Rising; STAT_ENTRIES],
    totals: Totals,
    began: Instant,
    samples: u32,
    busy: [u32; UNITS.len()],
    ring_peak: usize,
    records: u64,
    was_reset: bool,
    position: Option<Position>,
}

impl Watch<Connection> {
    /// Like [`start`](Self::start) if the device is disabled and there is a plan, and else like
    /// [`attach`](Self::attach). Only a start gives a number of discarded records.
    pub fn join(
        mut driver: Driver<Connection>,
        plan: Option<&Plan>,
        config: Option<StaticConfig>,
    ) -> Result<(Self, Option<usize>), DriverError> {
        let position = driver.bus_mut().position.clone();
        let (watch, discarded) = match plan {
            Some(plan) if !driver.settings()?.init.enable() => {
                Self::start(driver, plan, config).map(|(watch, records)| (watch, Some(records)))?
            }
            _ => (Self::attach(driver, config)?, None),
        };
        Ok((Self { position, ..watch }, discarded))
    }
}

impl<B: Bus> Watch<B> {
    /// Joins a monitor as it is. What it holds already is in the ranges' totals, but in no period.
    ///
    /// `config` only names the static counters, and must be the one that was loaded.
    pub fn attach(
        mut driver: Driver<B>,
        config: Option<StaticConfig>,
    ) -> Result<Self, DriverError> {
        let (totals, settings) = (driver.guard()?, driver.settings()?);
        let mut watch = Self::new(driver, totals, settings, config);
        watch.end_period(Duration::ZERO)?;
        Ok(watch)
    }

    /// Configures and enables a monitor. Also returns how many records of an earlier run it discarded.
    pub fn start(
        mut driver: Driver<B>,
        plan: &Plan,
        config: Option<StaticConfig>,
    ) -> Result<(Self, usize), DriverError> {
        let (mut earlier, tables) = (Vec::new(), config.as_ref().map(StaticConfig::tables));
        let totals = driver.start(Claim::Shared, plan.settings(), tables, &mut earlier)?;
        let mut watch = Self::new(driver, totals, plan.settings(), config);
        watch.accounts = Accounts::new(plan.settings().window, plan.granularity().0);
        Ok((watch, earlier.len()))
    }

    fn new(
        driver: Driver<B>,
        totals: Totals,
        settings: Settings,
        config: Option<StaticConfig>,
    ) -> Self {
        Self {
            settings,
            accounts: Accounts::new(settings.window, settings.range_bytes()),
            config,
            counters: Default::default(),
            totals,
            began: Instant::now(),
            samples: 0,
            busy: [0; UNITS.len()],
            ring_peak: 0,
            records: 0,
            was_reset: false,
            position: None,
            driver,
        }
    }

    /// The link to the monitor.
    pub fn bus_mut(&mut self) -> &mut B {
        self.driver.bus_mut()
    }

    /// Samples and drains for this long, or until `cut_short` says so, and gives the figures.
    pub fn period(
        &mut self,
        length: Duration,
        cut_short: impl Fn() -> bool,
    ) -> Result<Period, DriverError> {
        let start = Instant::now();
        let spacing = length / SAMPLES;
        let mut due = Duration::ZERO;
        loop {
            let now = start.elapsed();
            if now >= due && self.samples < SAMPLES {
                self.sample()?;
                // Samples that a slow link missed are not made up: a burst would skew the shares.
                while due <= now && !spacing.is_zero() {
                    due += spacing;
                }
            }
            let filling = self.across_resets(Self::drain)? * 4
                >= self.driver.capabilities().ring_depth as usize;
            if !filling {
                thread::sleep(due.saturating_sub(start.elapsed()).min(LONGEST_SLEEP));
            }
            if cut_short() || start.elapsed() >= length {
                return self.across_resets(|watch| watch.finish(None));
            }
        }
    }

    /// Takes one sample of the busy bits, for a caller that keeps the time itself.
    pub fn sample(&mut self) -> Result<(), DriverError> {
        let status = self.driver.status()?;
        self.samples += 1;
        for (busy, (_, is_busy)) in self.busy.iter_mut().zip(UNITS) {
            *busy += u32::from(is_busy(&status));
        }
        Ok(())
    }

    /// Ends a period that lasted this long, for a caller that keeps the time itself.
    pub fn end_period(&mut self, elapsed: Duration) -> Result<Period, DriverError> {
        self.across_resets(|watch| watch.finish(Some(elapsed)))
    }

    /// Takes a step, and again if a reset came before or in it.
    fn across_resets<T>(
        &mut self,
        step: impl Fn(&mut Self) -> Result<T, DriverError>,
    ) -> Result<T, DriverError> {
        let mut outcome = step(self);
        for _ in 0..MOST_RESETS {
            match outcome.map_err(|error| self.driver.blame(error)) {
                Err(DriverError::Reset) => outcome = self.start_again().and_then(|()| step(self)),
                other => return other,
            }
        }
        outcome
    }

    fn start_again(&mut self) -> Result<(), DriverError> {
        let totals = self.driver.guard()?;
        // A monitor can be built to start just below the wrap. It has not seen that many events.
        let started_at_zero = totals.seen < 1 << (TOTAL_BITS - 1);
        self.totals = if started_at_zero { Totals::default() } else { totals };
        self.settings = self.driver.settings()?;
        self.accounts = Accounts::new(self.settings.window, self.settings.range_bytes());
        (self.counters, self.was_reset) = (Default::default(), true);
        Ok(())
    }

    fn drain(&mut self) -> Result<usize, DriverError> {
        let records = self.driver.drain(&mut self.accounts)?;
        self.ring_peak = self.ring_peak.max(records);
        self.records += records as u64;
        Ok(records)
    }

    fn finish(&mut self, elapsed: Option<Duration>) -> Result<Period, DriverError> {
        // Asked before the last snapshot, so that its totals are the final ones.
        let trace_ended = self.position.as_ref().map(Position::has_ended);
        let capabilities = *self.driver.capabilities();
        let settings = self.driver.settings()?;
        let shape = |settings: &Settings| (settings.window, settings.range_bytes());
        if shape(&settings) != shape(&self.settings) {
            self.accounts = Accounts::new(settings.window, settings.range_bytes());
        }
        self.settings = settings;

        self.drain()?;
        if capabilities.monitors.has_dynamic() {
            self.accounts.see_live(&entries::read(self.driver.bus_mut(), &capabilities.profile)?);
        }
        if capabilities.monitors.has_static() {
            let parts = self.driver.live_counters()?.into_iter().zip(self.driver.static_totals());
            for (counter, (live, drained)) in self.counters.iter_mut().zip(parts) {
                counter.raise_to(drained + u64::from(live.count));
            }
        }
        let (totals, now) = (self.driver.totals()?, Instant::now());

        let fitted = |name: &str| match name {
            "dynamic" => capabilities.monitors.has_dynamic(),
            "static" => capabilities.monitors.has_static(),
            _ => true,
        };
        let units = UNITS.iter().map(|(name, _)| *name).zip(self.busy);
        let (ranges, sources) = self.accounts.end_period();
        let period = Period {
            elapsed: elapsed.unwrap_or(now - self.began),
            capabilities,
            settings,
            range_bytes: self.accounts.bytes,
            events: totals.since(&self.totals),
            totals,
            samples: self.samples,
            units: units.filter(|(name, _)| fitted(name)).collect(),
            ring_peak: self.ring_peak,
            records: self.records,
            ranges,
            forgotten: self.accounts.forgotten,
            sources,
            counters: self.named_counters(),
            was_reset: std::mem::take(&mut self.was_reset),
            facts: self.position.as_ref().map(Position::facts).unwrap_or_default(),
            trace_ended,
        };
        self.counters.iter_mut().for_each(|counter| counter.0.count = 0);
        (self.totals, self.began) = (totals, now);
        (self.samples, self.busy, self.ring_peak, self.records) = Default::default();
        Ok(period)
    }

    fn named_counters(&self) -> Vec<(String, Activity)> {
        let all = self.counters.map(|counter| counter.0);
        let Some(config) = &self.config else {
            let used = all.into_iter().enumerate().filter(|(_, counter)| counter.total > 0);
            return used.map(|(index, counter)| (format!("#{index}"), counter)).collect();
        };
        let counts = config.sum(&all.map(|counter| counter.count));
        let totals = config.sum(&all.map(|counter| counter.total));
        let both = counts.into_iter().zip(totals);
        both.map(|((name, count), (_, total))| (name, Activity { count, total })).collect()
    }
}
