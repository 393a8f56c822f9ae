//! How much one transfer moved, and how slowly.

/// How long a transfer took, in clocks of its bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Timing {
    /// From the first clock in which the request was offered to the one in which it completed.
    pub latency: u32,
    /// The part of that before the request was taken.
    pub waited: u32,
}

impl Timing {
    /// A timing with these fields.
    pub const fn new(latency: u32, waited: u32) -> Self {
        Self { latency, waited }
    }
}

/// What is known of an [`Event`](crate::Event) beside its place and its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cost {
    /// The bytes that it asked for.
    pub bytes: u32,
    /// How long it took, if its end was seen.
    pub timing: Option<Timing>,
}

impl Cost {
    /// A cost with these fields.
    pub const fn new(bytes: u32, timing: Option<Timing>) -> Self {
        Self { bytes, timing }
    }
}

/// The costs of a run of events. A column has an item for each event, or none at all.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Costs<'a> {
    /// Each event's bytes.
    pub bytes: &'a [u32],
    /// Each event's timing.
    pub timings: &'a [Option<Timing>],
}

impl<'a> Costs<'a> {
    /// These columns.
    pub const fn new(bytes: &'a [u32], timings: &'a [Option<Timing>]) -> Self {
        Self { bytes, timings }
    }

    /// The cost of the event at `index`. A column that is missing gives no bytes, or no timing.
    #[inline]
    pub fn get(&self, index: usize) -> Cost {
        let bytes = self.bytes.get(index).copied().unwrap_or(0);
        Cost::new(bytes, self.timings.get(index).copied().flatten())
    }

    /// The costs without those of the first events.
    #[must_use]
    pub fn skip(self, events: usize) -> Self {
        let bytes = self.bytes.get(events..).unwrap_or_default();
        Self::new(bytes, self.timings.get(events..).unwrap_or_default())
    }
}
