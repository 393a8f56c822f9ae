//! Bytes and latencies beside the counts. They take no memory until some arrive.

use hsc_host::{Kind, Latency, Tally};

use crate::usage::KINDS;

/// For each place and kind, the number of events that were measured, and their sum.
type Column<T> = Vec<[(u64, T); KINDS.len()]>;

/// Indexed by a key's place among the counts.
#[derive(Clone, Debug, Default)]
pub(super) struct Meters {
    bytes: Column<u64>,
    latencies: Column<Latency>,
}

impl Meters {
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Reads from a place, to bring it into the cache.
    #[inline]
    pub fn touch(&self, place: usize) -> u64 {
        self.bytes.get(place).map_or(0, |kinds| kinds[Kind::Read as usize].0)
    }

    #[inline]
    pub fn add(&mut self, place: usize, kind: Kind, tally: &Tally) {
        let Some(bytes) = tally.bytes.filter(|_| tally.count > 0) else { return };
        let sum = cover(&mut self.bytes, place, kind, tally.count);
        *sum = sum.saturating_add(bytes);
        if let Some(latency) = &tally.latency {
            cover(&mut self.latencies, place, kind, tally.count).add(latency);
        }
    }

    pub fn forget(&mut self, place: usize) {
        self.bytes.get_mut(place).map(std::mem::take);
        self.latencies.get_mut(place).map(std::mem::take);
    }

    /// The tally of `count` events, with each metric that was measured for just so many.
    pub fn tally(&self, place: usize, kind: Kind, count: u64) -> Tally {
        let bytes = covering(&self.bytes, place, kind, count);
        Tally::new(count, bytes, covering(&self.latencies, place, kind, count))
    }
}

#[inline]
fn cover<T: Copy + Default>(column: &mut Column<T>, place: usize, kind: Kind, more: u64) -> &mut T {
    if column.len() <= place {
        column.resize(place + 1, Default::default());
    }
    let (events, sum) = &mut column[place][kind as usize];
    *events = events.saturating_add(more);
    sum
}

fn covering<T: Copy + Default>(
    column: &Column<T>,
    place: usize,
    kind: Kind,
    count: u64,
) -> Option<T> {
    match column.get(place).map(|kinds| kinds[kind as usize]) {
        _ if count == 0 => Some(T::default()),
        found => found.filter(|&(events, _)| events == count).map(|(_, sum)| sum),
    }
}
