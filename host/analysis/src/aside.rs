//! Takes a sink's work off the thread that runs the monitor.

use std::{mem, panic, thread};

use crossbeam_channel::{Receiver, Sender, bounded};
use hsc_host::{MapRecord, Mark, Record, RecordSink, SinkError};

/// The records that go to the other thread at once, and how many such parcels may wait for it.
const PARCEL: usize = 4096;
const WAITING: usize = 8;

#[derive(Default)]
struct Parcel {
    records: Vec<Record>,
    of_map: Vec<MapRecord>,
    metered: Vec<MapRecord>,
    static_lost: Option<u64>,
}

struct Relay {
    parcel: Parcel,
    full: Sender<Parcel>,
    emptied: Receiver<Parcel>,
}

/// What `work` hears of a failure. The caller gets the sink's own error.
#[derive(Debug, thiserror::Error)]
#[error("the records' sink has failed")]
struct Stopped;

/// Runs `work` with a stand-in for `sink`, which gets the records on another thread. Of the marks
/// it gets those that add to a histogram, each after the records that came before it.
pub(crate) fn aside<T>(
    sink: &mut (impl RecordSink + Send),
    work: impl FnOnce(&mut dyn RecordSink) -> T,
) -> Result<T, SinkError> {
    let (full, arrivals) = bounded::<Parcel>(WAITING);
    let (returns, emptied) = bounded(WAITING);
    thread::scope(|scope| {
        let take_all = move || {
            arrivals.iter().try_for_each(|mut parcel| {
                parcel.empty_into(sink)?;
                // Nobody needs it back; it only spares an allocation.
                let _ = returns.try_send(parcel);
                Ok(())
            })
        };
        let taker = thread::Builder::new().spawn_scoped(scope, take_all).map_err(SinkError::new)?;
        let mut relay = Relay { parcel: Parcel::default(), full, emptied };
        let outcome = work(&mut relay);
        let sent = relay.send();
        drop(relay);
        taker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(sent).map(|()| outcome)
    })
}

impl Parcel {
    fn empty_into(&mut self, sink: &mut impl RecordSink) -> Result<(), SinkError> {
        sink.accept(&self.records)?;
        if !self.of_map.is_empty() {
            sink.accept_map(&self.of_map)?;
        }
        if !self.metered.is_empty() {
            sink.mark(Mark::Metered(&self.metered))?;
        }
        self.records.clear();
        self.of_map.clear();
        self.metered.clear();
        self.static_lost.take().map_or(Ok(()), |events| sink.mark(Mark::StaticLost(events)))
    }
}

impl Relay {
    fn send_if_full(&mut self) -> Result<(), SinkError> {
        let Parcel { records, of_map, metered, .. } = &self.parcel;
        if records.len() + of_map.len() + metered.len() >= PARCEL { self.send() } else { Ok(()) }
    }

    fn send(&mut self) -> Result<(), SinkError> {
        let parcel = mem::replace(&mut self.parcel, self.emptied.try_recv().unwrap_or_default());
        self.full.send(parcel).map_err(|_| SinkError::new(Stopped))
    }
}

impl RecordSink for Relay {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.parcel.records.extend_from_slice(records);
        self.send_if_full()
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.parcel.of_map.extend_from_slice(records);
        self.send_if_full()
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Metered(sums) => self.parcel.metered.extend_from_slice(sums),
            Mark::StaticLost(events) => self.parcel.static_lost = Some(events),
            _ => {}
        }
        self.send_if_full()
    }
}
