//! Watches a running monitor, period by period, without disturbing it.

mod accounts;
mod counters;
mod entries;
mod finish;
mod json;
mod period;
mod sweeps;
mod units;

use std::thread;
use std::time::{Duration, Instant};

use hsc_host::{Bus, Claim, Driver, DriverError, MapSettings, Settings, TapFacts, Totals, Window};
use hsc_regmap::code::TOTAL_BITS;
use hsc_sim::Position;

use crate::{Connection, Plan, StaticConfig};
use accounts::Accounts;
use counters::Counters;
pub use period::{Activity, Period, Sweep, WatchedRange};
use sweeps::{PIECE, Sweeps};
use units::Samples;

/// The samples of the status register in a period, if the link is fast enough.
const SAMPLES: u32 = 100;
/// The ring is drained at least this often, however long the period.
const LONGEST_SLEEP: Duration = Duration::from_millis(10);
/// A monitor that is reset more often than this within one step cannot be watched.
const MOST_RESETS: usize = 8;
/// A period waits for its sweep for a quarter of its length, and this long at most.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// Follows a monitor. Once made, it writes to no register but `snapshot` and `ring_read`, and to
/// `command` for FRL_map's sweeps.
///
/// A range's count is its drained records plus its live entries. The ring is drained before the
/// entries are read, so an entry that leaves in between is missed for a period, and never taken twice.
///
/// FRL_map has no live entries, so a period ends with a sweep. If that takes long, the periods go
/// on, and the one in which it has ended gets its [counts](Period::sweep).
///
/// After a reset or a reload of the monitor it starts again from zero, and the period says so.
#[derive(Debug)]
pub struct Watch<B> {
    driver: Driver<B>,
    settings: Settings,
    /// If FRL_map counts.
    map: Option<MapSettings>,
    sweeps: Sweeps,
    accounts: Accounts,
    counters: Counters,
    totals: Totals,
    /// The named taps, with their parts of those totals.
    taps: Vec<TapFacts>,
    began: Instant,
    samples: Samples,
    ring_peak: usize,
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
        let totals = driver.guard()?;
        let (settings, map) = (driver.settings()?, driver.map_settings()?);
        let mut watch = Self::new(driver, totals, settings, map, config);
        watch.sweeps.open.is_before_watch = true;
        watch.across_resets(|watch| watch.finish(Some(Duration::ZERO), Some(Duration::ZERO)))?;
        Ok(watch)
    }

    /// Configures and enables a monitor. Also returns how many records of an earlier run it discarded.
    pub fn start(
        mut driver: Driver<B>,
        plan: &Plan,
        config: Option<StaticConfig>,
    ) -> Result<(Self, usize), DriverError> {
        let (mut earlier, tables) =
            ((Vec::new(), Vec::new()), config.as_ref().map(StaticConfig::tables));
        let totals =
            driver.start_with(Claim::Shared, plan.settings(), plan.map(), tables, &mut earlier)?;
        let map = driver.map_settings()?;
        let mut watch = Self::new(driver, totals, plan.settings(), map, config);
        watch.accounts = Accounts::new(plan.settings().window, plan.granularity().0);
        Ok((watch, earlier.0.len() + earlier.1.len()))
    }

    fn new(
        driver: Driver<B>,
        totals: Totals,
        settings: Settings,
        map: Option<MapSettings>,
        config: Option<StaticConfig>,
    ) -> Self {
        Self {
            settings,
            map,
            sweeps: Sweeps::default(),
            accounts: accounts(settings, map),
            counters: Counters::new(config),
            totals,
            taps: driver.taps().to_vec(),
            began: Instant::now(),
            samples: Samples::default(),
            ring_peak: 0,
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
            if now >= due && self.samples.count < SAMPLES {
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
                let wait = if cut_short() { Duration::ZERO } else { LONGEST_WAIT.min(length / 4) };
                return self.across_resets(|watch| watch.finish(None, Some(wait)));
            }
        }
    }

    /// Takes one sample of the busy bits, for a caller that keeps the time itself.
    pub fn sample(&mut self) -> Result<(), DriverError> {
        self.samples.add(&self.driver.status()?);
        Ok(())
    }

    /// Ends a period that lasted this long, for a caller that keeps the time itself. It waits for
    /// the end of a sweep that it starts.
    pub fn end_period(&mut self, elapsed: Duration) -> Result<Period, DriverError> {
        self.across_resets(|watch| watch.finish(Some(elapsed), None))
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
        self.taps = self.driver.taps().to_vec();
        if started_at_zero {
            self.taps.iter_mut().for_each(|tap| (tap.seen, tap.lost) = (Some(0), Some(0)));
        }
        (self.settings, self.map) = (self.driver.settings()?, self.driver.map_settings()?);
        (self.accounts, self.sweeps) = (accounts(self.settings, self.map), Sweeps::default());
        self.counters.start_again();
        self.was_reset = true;
        Ok(())
    }

    /// Gives the number of records that were waiting.
    fn drain(&mut self) -> Result<usize, DriverError> {
        match self.map {
            Some(_) => self.driver.drain_for(PIECE, &mut self.accounts)?,
            None => self.driver.drain(&mut self.accounts)?,
        };
        self.ring_peak = self.ring_peak.max(self.driver.ring_fill());
        Ok(self.driver.ring_fill())
    }
}

/// Where the ranges start, their bytes, and whether FRL_map counts them.
fn shape(settings: Settings, map: Option<MapSettings>) -> (Window, u64, bool) {
    match map {
        Some(map) => (Window::Aligned, 1 << map.range_log2, true),
        None => (settings.window, settings.range_bytes(), false),
    }
}

fn accounts(settings: Settings, map: Option<MapSettings>) -> Accounts {
    let (window, bytes, _) = shape(settings, map);
    Accounts::new(window, bytes)
}
