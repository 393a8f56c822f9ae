//! Sends a trace through a monitor.

mod batch;
mod epochs;
mod known;
mod meter;
mod source;

use std::ops::Range;

pub use batch::Batch;
use epochs::Cutter;
pub use epochs::{EpochError, Epochs};
use known::Known;
use meter::Meter;
pub use source::{EventList, EventSource};

use crate::{
    Bus, Claim, Driver, DriverError, Epoch, EventSink, Link, MapSettings, Mark, Misfit, RecordSink,
    Settings, StatIndex, StaticTables, Totals, Window,
};

/// Why a replay stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError<E> {
    /// The trace could not be read.
    #[error(transparent)]
    Source(E),
    /// An event is too wide for the monitor.
    #[error("{trace}: line {line}: {misfit}")]
    Misfit {
        /// The trace's name.
        trace: String,
        /// The event's line.
        line: u64,
        /// What is too wide.
        misfit: Misfit,
    },
    /// The trace cannot be cut into such epochs.
    #[error(transparent)]
    Epochs(#[from] EpochError),
    /// The monitor failed.
    #[error(transparent)]
    Driver(#[from] DriverError),
    /// The monitor's totals disagree with what went in or what came out.
    #[error(
        "the monitor is faulty: it took {offered} events and recorded {recorded}, but reports {totals}"
    )]
    Audit {
        /// The events that it took.
        offered: u64,
        /// The sum of the counts in FRL_dyn's records.
        recorded: u64,
        /// What it reports.
        totals: Totals,
    },
}

/// Resets the monitor, enables it with `settings`, sends it the whole trace, and flushes it.
///
/// The trace waits whenever the ring is full, so only what the source itself could not read is
/// lost, and memory does not grow with
/// its length. The totals are checked against the events sent and the records received.
pub fn replay<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    settings: Settings,
    source: &mut S,
    sink: &mut dyn RecordSink,
) -> Result<Totals, ReplayError<S::Error>> {
    Replay::new(settings).run(driver, source, sink)
}

/// Like [`replay`], with FRL_stat loaded. The trace's global events are raised in their places.
///
/// Afterwards [`Driver::static_totals`] has what each counter counted.
pub fn replay_static<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    settings: Settings,
    tables: &StaticTables,
    source: &mut S,
    sink: &mut dyn RecordSink,
) -> Result<Totals, ReplayError<S::Error>> {
    Replay { tables: Some(tables), ..Replay::new(settings) }.run(driver, source, sink)
}

/// A [`replay`] with all its choices.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Replay<'a> {
    /// FRL_dyn's settings.
    pub settings: Settings,
    /// FRL_stat's tables, if it is to be loaded.
    pub tables: Option<&'a StaticTables>,
    /// When to flush.
    pub epochs: Epochs,
    /// FRL_map's settings, if it is the one to count.
    pub map: Option<MapSettings>,
}

/// What happens between two events of a batch.
enum Stop {
    Global(StatIndex),
    Flush(Epoch),
}

impl Replay<'_> {
    /// FRL_dyn alone, flushed only at the end.
    pub const fn new(settings: Settings) -> Self {
        Self { settings, tables: None, epochs: Epochs::None, map: None }
    }

    /// Does what [`replay`] does. The sink also gets each epoch, and the source's facts, and
    /// beside FRL_dyn's aligned ranges the bytes and latencies that the source knows.
    pub fn run<B: Bus + EventSink, S: EventSource>(
        &self,
        driver: &mut Driver<B>,
        source: &mut S,
        sink: &mut dyn RecordSink,
    ) -> Result<Totals, ReplayError<S::Error>> {
        let profile = driver.capabilities().profile;
        let sink = &mut Known::new(sink, source.facts().metrics);
        let link = driver.bus_mut().link();
        if link.is_some() && self.epochs != Epochs::None {
            return Err(EpochError::Linked.into());
        }
        let mut cutter = Cutter::new(self.epochs, source.facts().time_unit)?;
        let init = self.settings.init.with_enable(true);
        let settings = Settings { init, ..self.settings };
        driver.start_with(Claim::Fresh, settings, self.map, self.tables, sink)?;
        // Behind a link, nobody knows which of the events FRL_dyn has counted.
        let is_metered = driver.capabilities().monitors.has_dynamic()
            && (self.map.is_none() && link.is_none() && settings.window == Window::Aligned);
        let mut meter = is_metered.then(|| Meter::new(settings, source.facts().metrics)).flatten();

        let mut batch = Batch::default();
        let (mut offered, mut lost, mut told) = (0, 0, None);
        loop {
            batch.clear();
            let filled = source.fill(&mut batch);
            // Before the source's own error, so that the earliest bad line is the one reported.
            batch.check(&profile, source.name())?;
            filled.map_err(ReplayError::Source)?;
            // Ahead of the records that they explain, in case a capture is cut off.
            let mut facts = source.facts();
            facts.notes.extend(link.map(Link::note));
            if !batch.is_empty() {
                // Totals that grow would bring every name again with each batch.
                facts.forget_tap_totals();
            }
            if told.as_ref() != Some(&facts) {
                pass(sink, Mark::Facts(told.insert(facts)))?;
            }
            if batch.is_empty() {
                break;
            }
            let mut sent = 0;
            for (position, stop) in self.stops(&batch, &mut cutter) {
                feed(driver, &mut meter, &batch, sent..position, sink)?;
                sent = position;
                match stop {
                    Stop::Global(global) => driver.raise_global(global, sink)?,
                    Stop::Flush(epoch) => {
                        flush(driver, &mut meter, sink)?;
                        pass(sink, Mark::Epoch(epoch))?;
                        pass(sink, Mark::Totals(plus_lost(driver.measured()?, lost)))?;
                    }
                }
            }
            feed(driver, &mut meter, &batch, sent..batch.events.len(), sink)?;
            offered += batch.events.len() as u64;
            lost += batch.lost;
        }

        flush(driver, &mut meter, sink)?;
        if let Some(epoch) = cutter.finish() {
            pass(sink, Mark::Epoch(epoch))?;
        }
        let totals = driver.audit(Some(offered)).map_err(|error| match error {
            DriverError::Audit { recorded, totals } => {
                ReplayError::Audit { offered, recorded, totals }
            }
            error => error.into(),
        })?;
        if let (Some(_), missed @ 1..) = (self.tables, driver.static_lost()?) {
            pass(sink, Mark::StaticLost(missed))?;
        }
        Ok(plus_lost(totals, lost))
    }

    /// In order, each with the number of the batch's events before it.
    fn stops(&self, batch: &Batch, cutter: &mut Cutter) -> Vec<(usize, Stop)> {
        // With empty tables a global event changes nothing.
        let globals = batch.globals.iter().filter(|_| self.tables.is_some());
        let mut stops: Vec<_> = globals.map(|&(at, global)| (at, Stop::Global(global))).collect();
        if self.epochs == Epochs::None {
            return stops;
        }
        let mut times = batch.times().iter().peekable();
        for position in 0..batch.events.len() {
            if let Some(&(_, time)) = times.next_if(|&&(at, _)| at == position) {
                cutter.set_time(time);
            }
            stops.extend(cutter.next_event().map(|epoch| (position, Stop::Flush(epoch))));
        }
        times.for_each(|&(_, time)| cutter.set_time(time));
        stops.sort_by_key(|&(position, _)| position);
        stops
    }
}

fn feed<B: Bus + EventSink>(
    driver: &mut Driver<B>,
    meter: &mut Option<Meter>,
    batch: &Batch,
    part: Range<usize>,
    sink: &mut dyn RecordSink,
) -> Result<(), DriverError> {
    let (costs, events) = (batch.costs().skip(part.start), &batch.events[part]);
    driver.feed_with(events, costs, sink)?;
    Ok(meter.iter_mut().try_for_each(|meter| meter.add(events, costs, sink))?)
}

fn flush<B: Bus>(
    driver: &mut Driver<B>,
    meter: &mut Option<Meter>,
    sink: &mut dyn RecordSink,
) -> Result<(), DriverError> {
    driver.flush(sink)?;
    Ok(meter.iter_mut().try_for_each(|meter| meter.flush(sink))?)
}

fn plus_lost(totals: Totals, lost: u64) -> Totals {
    Totals { seen: totals.seen + lost, lost: totals.lost + lost, ..totals }
}

fn pass(sink: &mut dyn RecordSink, mark: Mark<'_>) -> Result<(), DriverError> {
    Ok(sink.mark(mark)?)
}
