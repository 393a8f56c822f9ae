//! Counts the records that FRL_dyn would write, for sizes that no profile has too.

use hsc_host::{Event, Kind, WordAddress};

/// FRL_dyn without slots: they decide the order of records, but not their number.
pub(super) struct Table {
    pub entries: usize,
    pub bytes: u64,
    pub records: u64,
    /// Each range's key and count, the most recent first.
    ranges: Vec<((u64, u16, u16, Kind), u16)>,
}

impl Table {
    pub fn new(entries: usize, bytes: u64) -> Self {
        Self { entries, bytes, records: 0, ranges: Vec::with_capacity(entries) }
    }

    pub fn count(&mut self, events: &[Event], split: bool) {
        let base_mask = !(self.bytes / WordAddress::BYTES - 1);
        for event in events {
            let kind = if split { event.transaction.kind() } else { Kind::Unknown };
            let key = (event.address.get() & base_mask, event.src, event.dst, kind);
            let Some(position) = self.ranges.iter().position(|(held, _)| *held == key) else {
                // Every entry ends as one record, be it evicted, overflowed or flushed.
                self.records += 1;
                self.ranges.truncate(self.entries - 1);
                self.ranges.insert(0, (key, 1));
                continue;
            };
            self.ranges[..=position].rotate_right(1);
            self.ranges[0].1 += 1;
            if self.ranges[0].1 == u16::MAX {
                self.ranges.remove(0);
            }
        }
    }
}
