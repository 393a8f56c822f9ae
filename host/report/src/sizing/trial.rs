//! Counts the records that FRL_dyn would write, for sizes that no profile has too.

use hsc_host::lru::{Lru, Owner};
use hsc_host::{Event, Kind, WordAddress};

use super::SizingOption;

/// One size of monitor, and what it has written.
pub(super) struct Trial {
    pub option: SizingOption,
    table: Lru,
}

impl Trial {
    pub fn new(entries: usize, granularity: u64) -> Self {
        Self { option: SizingOption { entries, granularity, records: 0 }, table: Lru::new(entries) }
    }

    pub fn count(&mut self, events: &[Event], split: bool) {
        let base_mask = !(self.option.granularity / WordAddress::BYTES - 1);
        for event in events {
            let kind = if split { event.transaction.kind() } else { Kind::Unknown };
            let owner = Owner::new(event.src, event.dst, kind);
            let base = event.address.get() & base_mask;
            let Some(slot) = self.table.find(owner, base) else {
                // Every entry ends as one record, be it evicted, overflowed or flushed.
                self.option.records += 1;
                self.table.insert(owner, base);
                continue;
            };
            if self.table.count(slot) == u16::MAX {
                self.table.remove(slot);
            }
        }
    }
}
