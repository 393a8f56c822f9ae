//! Reads the figures at the end of a period.

use std::mem::take;
use std::time::{Duration, Instant};

use hsc_host::{Bus, DriverError, SourceFacts, TapFacts};
use hsc_sim::Position;

use super::accounts::Figures;
use super::sweeps::{Stretch, Sweeps};
use super::{Period, Sweep, Watch, accounts, entries, shape};
use crate::Usage;

impl<B: Bus> Watch<B> {
    /// Without `elapsed` it measures the time. A sweep may take `wait`, or else as long as it needs.
    pub(super) fn finish(
        &mut self,
        elapsed: Option<Duration>,
        wait: Option<Duration>,
    ) -> Result<Period, DriverError> {
        // Asked before the last snapshot, so that its totals are the final ones.
        let mut trace_ended = self.position.as_ref().map(Position::has_ended);
        let capabilities = *self.driver.capabilities();
        let (settings, map) = (self.driver.settings()?, self.driver.map_settings()?);
        if shape(settings, map) != shape(self.settings, self.map) {
            (self.accounts, self.sweeps) = (accounts(settings, map), Sweeps::default());
        }
        (self.settings, self.map) = (settings, map);

        self.drain()?;
        if capabilities.monitors.has_dynamic() && map.is_none() {
            self.accounts.see_live(&entries::read(self.driver.bus_mut(), &capabilities.profile)?);
        }
        self.counters.read(&mut self.driver)?;
        let (totals, now) = (self.driver.totals()?, Instant::now());
        let static_lost = self.driver.static_lost()?;
        let (elapsed, events) = (elapsed.unwrap_or(now - self.began), totals.since(&self.totals));

        let (mut figures, mut sweep) = (Figures::default(), None);
        if map.is_none() {
            figures = self.accounts.end_period();
        } else {
            let open = &mut self.sweeps.open;
            (open.time, open.is_last) = (open.time + elapsed, trace_ended == Some(true));
            open.counted += events.counted;
            open.has_gap |= self.was_reset || !events.is_exact();
            let swept = self.sweep(wait)?;
            trace_ended = trace_ended.map(|_| self.sweeps.has_all);
            if let Some((stretch, swept)) = swept {
                figures = swept;
                let (usage, coarse) = (take(&mut figures.usage), figures.coarse);
                let time = stretch.time_for(usage.values().map(Usage::count).sum());
                sweep = Some(Sweep { time, usage, coarse, has_gap: stretch.has_gap });
            }
        }
        if map.is_none() && capabilities.counts_ranges() || sweep.is_some() {
            figures.add_silent(self.driver.source_names().keys().copied());
        }
        let (counters, static_lost) = self.counters.end_period(static_lost);
        let samples = take(&mut self.samples);
        (self.totals, self.began) = (totals, now);
        let (facts, taps) = self.facts();
        Ok(Period {
            elapsed,
            capabilities,
            settings,
            map,
            sweep,
            range_bytes: self.accounts.bytes,
            events,
            totals,
            samples: samples.count,
            units: samples.units(capabilities.monitors),
            ring_peak: take(&mut self.ring_peak),
            records: take(&mut self.accounts.records),
            ranges: figures.ranges,
            forgotten: self.accounts.forgotten,
            sources: figures.sources,
            counters,
            static_lost,
            was_reset: take(&mut self.was_reset),
            facts,
            taps,
            trace_ended,
        })
    }

    /// Also gives the taps, with what they saw since the last call.
    fn facts(&mut self) -> (SourceFacts, Vec<TapFacts>) {
        let mut facts = self.position.as_ref().map(Position::facts).unwrap_or_default();
        if !self.driver.capabilities().has_named_taps {
            // A trace's reader is ahead of the monitor, so its totals are of no period.
            facts.forget_tap_totals();
            let taps = facts.taps.clone();
            return (facts, taps);
        }
        (facts.names, facts.taps) = (self.driver.source_names().clone(), self.driver.taps().into());
        let earlier = std::mem::replace(&mut self.taps, facts.taps.clone());
        let taps = self.taps.iter().zip(&earlier).map(|(now, then)| now.since(then)).collect();
        (facts, taps)
    }

    /// Starts the next sweep if it can, and gives the counts of one that has ended.
    fn sweep(&mut self, wait: Option<Duration>) -> Result<Option<(Stretch, Figures)>, DriverError> {
        let late = self.swept()?;
        let wait = if late.is_some() { Some(Duration::ZERO) } else { wait };
        self.sweeps.start(&mut self.driver, wait, &mut self.accounts)?;
        if late.is_some() { Ok(late) } else { self.swept() }
    }

    fn swept(&mut self) -> Result<Option<(Stretch, Figures)>, DriverError> {
        let ended = self.sweeps.ended(&mut self.driver)?;
        let swept = ended.map(|stretch| (stretch, self.accounts.end_period()));
        Ok(swept.filter(|(stretch, _)| !stretch.is_before_watch))
    }
}
