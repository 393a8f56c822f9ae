//! The one way to start, finish and audit a measurement.

use super::link;
use crate::{
    Bus, Driver, DriverError, MapSettings, RecordSink, Settings, StaticTables, TapBreach, Totals,
};

/// How a measurement takes a monitor over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// Resets it. For traffic that the host makes, where an audit of its number shows any upset.
    Fresh,
    /// Resets it, and fails once anything else has reset it or given it commands.
    Exclusive {
        /// The node that its B-Link tap sits on, if it has one.
        node: u32,
    },
    /// Keeps its totals and [guards](Driver::guard) it. An earlier run's records go to the sink.
    Shared,
}

impl<B: Bus> Driver<B> {
    /// Takes the monitor over, loads FRL_stat if there are tables, and applies the settings. It
    /// gives the totals that the measurement starts from.
    pub fn start(
        &mut self,
        claim: Claim,
        settings: Settings,
        tables: Option<&StaticTables>,
        sink: &mut dyn RecordSink,
    ) -> Result<Totals, DriverError> {
        self.start_with(claim, settings, None, tables, sink)
    }

    /// Like [`start`](Self::start). With `map`, FRL_map is the one to count.
    pub fn start_with(
        &mut self,
        claim: Claim,
        settings: Settings,
        map: Option<MapSettings>,
        tables: Option<&StaticTables>,
        sink: &mut dyn RecordSink,
    ) -> Result<Totals, DriverError> {
        self.capabilities.check(settings, map)?;
        tables.map_or(Ok(()), |_| self.require_static())?;
        self.at_start = match claim {
            Claim::Fresh => self.reset().and_then(|()| self.totals())?,
            Claim::Exclusive { node } => {
                self.set_local_node(node)?;
                self.reset()?;
                let totals = self.set_guard(true)?;
                // A reload before the guard was set would have cleared it.
                self.set_local_node(node)?;
                totals
            }
            Claim::Shared => self.finish(sink).and_then(|()| self.guard())?,
        };
        self.system.start();
        (self.ring.recorded, self.ring.by_source, self.ring.static_totals) = Default::default();
        self.static_lost_at_start = 0;
        if claim == Claim::Shared {
            self.static_lost_at_start = self.static_lost()?;
        }
        if let Some(tables) = tables {
            self.load_static(tables, sink)?;
        }
        // Every claim leaves FRL_map empty, and a sweep for nothing takes a simulator long.
        if !self.capabilities.monitors.has_map() {
            self.finish(sink)?;
        }
        self.take_settings(settings, map)?;
        Ok(self.at_start)
    }

    /// The totals since the [`start`](Self::start).
    pub fn measured(&mut self) -> Result<Totals, DriverError> {
        Ok(self.totals()?.since(&self.at_start))
    }

    /// Stops counting, and gives `sink` all that was counted. Where the host makes the traffic
    /// and has stopped, a [`flush`](Self::flush) is enough.
    pub fn finish(&mut self, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        self.disable(sink)?;
        self.flush(sink)
    }

    /// The totals of a finished measurement, checked against the records that were delivered and,
    /// if the host made the traffic, against the number of events that it `offered`. The law must
    /// hold for each [named tap](Self::measured_taps) too.
    pub fn audit(&mut self, offered: Option<u64>) -> Result<Totals, DriverError> {
        // The taps' parts lag the totals, so the last of them may still be on their way.
        for _ in 1..link::ATTEMPTS {
            match self.audit_once(offered) {
                Err(DriverError::TapLaw { .. }) => {}
                outcome => return outcome,
            }
        }
        self.audit_once(offered)
    }

    fn audit_once(&mut self, offered: Option<u64>) -> Result<Totals, DriverError> {
        let (totals, recorded) = (self.measured()?, self.ring.recorded);
        // FRL_stat's records have no such sum: an event can be in any number of its counters.
        let records_differ = self.capabilities.counts_ranges() && totals.counted != recorded;
        if records_differ || offered.is_some_and(|offered| offered != totals.seen) {
            return Err(DriverError::Audit { recorded, totals });
        }
        match TapBreach::check(&self.measured_taps(), &totals, &self.ring.by_source) {
            Ok(()) => Ok(totals),
            Err(breach) => Err(DriverError::TapLaw { breach, totals }),
        }
    }
}
