//! Where drained records go.

use std::error::Error;

use crate::Record;

/// Takes the records that a [`Driver`](crate::Driver) drains.
pub trait RecordSink {
    /// Takes the next records, in ring order.
    ///
    /// The driver frees them in the ring only after this returns `Ok`. After an error the next
    /// drain brings the same records again.
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError>;
}

impl RecordSink for Vec<Record> {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.extend_from_slice(records);
        Ok(())
    }
}

/// A [`RecordSink`] could not keep its records.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SinkError(Box<dyn Error + Send + Sync>);

impl SinkError {
    /// Wraps the sink's own error.
    pub fn new(cause: impl Error + Send + Sync + 'static) -> Self {
        Self(Box::new(cause))
    }
}
