//! Sends a trace through a monitor.

mod batch;
mod source;

pub use batch::Batch;
pub use source::{EventList, EventSource, SourceFacts, TimeUnit};

use crate::{
    Bus, Driver, DriverError, EventSink, Misfit, Record, RecordSink, Settings, SinkError,
    StaticTables, Totals,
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
    run(driver, settings, None, source, sink)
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
    run(driver, settings, Some(tables), source, sink)
}

fn run<B: Bus + EventSink, S: EventSource>(
    driver: &mut Driver<B>,
    settings: Settings,
    tables: Option<&StaticTables>,
    source: &mut S,
    sink: &mut dyn RecordSink,
) -> Result<Totals, ReplayError<S::Error>> {
    let profile = driver.capabilities().profile;
    let mut tally = Tally { sink, recorded: 0 };
    driver.reset()?;
    let before = driver.totals()?;
    if let Some(tables) = tables {
        driver.load_static(tables, &mut tally)?;
    }
    driver.configure(Settings { init: settings.init.with_enable(true), ..settings }, &mut tally)?;

    let mut batch = Batch::default();
    let (mut offered, mut lost) = (0, 0);
    loop {
        batch.clear();
        let filled = source.fill(&mut batch);
        // Before the source's own error, so that the earliest bad line is the one reported.
        for (event, &line) in batch.events.iter().zip(&batch.lines) {
            if let Err(misfit) = event.check(&profile) {
                return Err(ReplayError::Misfit { trace: source.name().to_owned(), line, misfit });
            }
        }
        filled.map_err(ReplayError::Source)?;
        if batch.is_empty() {
            break;
        }
        let mut sent = 0;
        // With empty tables a global event changes nothing.
        for &(position, global) in batch.globals.iter().filter(|_| tables.is_some()) {
            driver.feed(&batch.events[sent..position], &mut tally)?;
            driver.raise_global(global, &mut tally)?;
            sent = position;
        }
        driver.feed(&batch.events[sent..], &mut tally)?;
        offered += batch.events.len() as u64;
        lost += batch.lost;
    }

    driver.flush(&mut tally)?;
    let totals = driver.totals()?.since(&before);
    // FRL_stat's records have no such sum: an event can be in any number of its counters.
    let has_dynamic = driver.capabilities().monitors.has_dynamic();
    if totals.seen != offered || (has_dynamic && totals.counted != tally.recorded) {
        return Err(ReplayError::Audit { offered, recorded: tally.recorded, totals });
    }
    Ok(Totals { seen: totals.seen + lost, lost: totals.lost + lost, ..totals })
}

/// Sums the counts of FRL_dyn's records that pass through it.
struct Tally<'a> {
    sink: &'a mut dyn RecordSink,
    recorded: u64,
}

impl RecordSink for Tally<'_> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.sink.accept(records)?;
        let counts = records.iter().filter_map(Record::as_dynamic).map(|record| record.count);
        self.recorded += counts.map(u64::from).sum::<u64>();
        Ok(())
    }
}
