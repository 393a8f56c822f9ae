//! Takes a sink's work off the thread that runs the monitor.

use std::{mem, panic, thread};

use crossbeam_channel::{Receiver, Sender, bounded};
use hsc_host::{Record, RecordSink, SinkError};

/// The records that go to the other thread at once, and how many such parcels may wait for it.
const PARCEL: usize = 4096;
const WAITING: usize = 8;

struct Relay {
    parcel: Vec<Record>,
    full: Sender<Vec<Record>>,
    emptied: Receiver<Vec<Record>>,
}

/// What `work` hears of a failure. The caller gets the sink's own error.
#[derive(Debug, thiserror::Error)]
#[error("the records' sink has failed")]
struct Stopped;

/// Runs `work` with a stand-in for `sink`, which gets the records, but no marks, on another thread.
pub(crate) fn aside<T>(
    sink: &mut (impl RecordSink + Send),
    work: impl FnOnce(&mut dyn RecordSink) -> T,
) -> Result<T, SinkError> {
    let (full, arrivals) = bounded::<Vec<Record>>(WAITING);
    let (returns, emptied) = bounded(WAITING);
    thread::scope(|scope| {
        let take_all = move || {
            arrivals.iter().try_for_each(|mut parcel| {
                sink.accept(&parcel)?;
                parcel.clear();
                // Nobody needs it back; it only spares an allocation.
                let _ = returns.try_send(parcel);
                Ok(())
            })
        };
        let taker = thread::Builder::new().spawn_scoped(scope, take_all).map_err(SinkError::new)?;
        let mut relay = Relay { parcel: Vec::new(), full, emptied };
        let outcome = work(&mut relay);
        let sent = relay.send();
        drop(relay);
        taker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(sent).map(|()| outcome)
    })
}

impl Relay {
    fn send(&mut self) -> Result<(), SinkError> {
        let parcel = mem::replace(&mut self.parcel, self.emptied.try_recv().unwrap_or_default());
        self.full.send(parcel).map_err(|_| SinkError::new(Stopped))
    }
}

impl RecordSink for Relay {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.parcel.extend_from_slice(records);
        if self.parcel.len() >= PARCEL { self.send() } else { Ok(()) }
    }
}
