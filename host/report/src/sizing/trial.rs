//! Counts the records that FRL_dyn would write, for sizes that no profile has too.

use hsc_host::WordAddress;
use hsc_host::lru::Owner;

use super::recency::Recency;
use super::{ENTRIES, SizingOption};

const TABLES: usize = ENTRIES.len();
/// Enough for tables that have no range in common, and for one that is on its way in.
const SLOTS: u8 = (ENTRIES[0] + ENTRIES[1] + ENTRIES[2] + ENTRIES[3] + 1) as u8;
const NO_SLOT: u8 = u8::MAX;
const BUCKET_BITS: u32 = 12;

/// A range's count in each table, in 16 bits each. It is zero in a table that lacks the range.
type Lanes = u64;
const ONE_EACH: Lanes = 0x0001_0001_0001_0001;

/// An event's owner and word, or those at the start of its range.
pub(super) type Tag = (Owner, u64);

/// The tables of every size, at one granularity.
///
/// They agree on the order of use, so one search and one addition serve them all. A smaller one may
/// still hold what a larger one lacks, because an entry leaves when its count overflows.
pub(super) struct Trial {
    granularity: u64,
    /// These three are indexed by a byte, so that no bound needs checking.
    tags: [Tag; 256],
    counts: [Lanes; 256],
    /// The next slot in the same bucket, or the next free one.
    next: [u8; 256],
    buckets: [u8; 1 << BUCKET_BITS],
    free: u8,
    recency: Recency<TABLES>,
    room: [usize; TABLES],
    records: [u64; TABLES],
}

impl Trial {
    pub fn new(granularity: u64) -> Self {
        Self {
            granularity,
            tags: [Tag::default(); 256],
            counts: [0; 256],
            next: std::array::from_fn(|slot| (slot + 1) as u8),
            buckets: [NO_SLOT; 1 << BUCKET_BITS],
            free: 0,
            recency: Recency::new(SLOTS),
            room: ENTRIES,
            records: [0; TABLES],
        }
    }

    /// What the table at this place in [`ENTRIES`] has written.
    pub fn option(&self, table: usize) -> SizingOption {
        let (entries, records) = (ENTRIES[table], self.records[table]);
        SizingOption { entries, granularity: self.granularity, records }
    }

    pub fn count(&mut self, events: &[Tag]) {
        let base_mask = !(self.granularity / WordAddress::BYTES - 1);
        for &(owner, word) in events {
            let slot = self.slot_of((owner, word & base_mask));
            self.recency.note(slot);
            let before = self.counts[usize::from(slot)];
            let after = before + ONE_EACH;
            self.counts[usize::from(slot)] = after;
            if has_zero(before) {
                (0..TABLES).filter(|&it| before & lane(it) == 0).for_each(|it| self.admit(it));
            }
            if has_zero(!after) {
                self.overflow(slot);
            }
        }
    }

    /// A range that no table holds gets a free one.
    #[inline(always)]
    fn slot_of(&mut self, tag: Tag) -> u8 {
        let bucket = &mut self.buckets[bucket(tag)];
        let mut slot = *bucket;
        while slot != NO_SLOT {
            if self.tags[usize::from(slot)] == tag {
                return slot;
            }
            slot = self.next[usize::from(slot)];
        }
        slot = self.free;
        self.free = std::mem::replace(&mut self.next[usize::from(slot)], *bucket);
        (self.tags[usize::from(slot)], *bucket) = (tag, slot);
        slot
    }

    /// Makes room for the entry that a table has just started.
    #[inline(always)]
    fn admit(&mut self, table: usize) {
        // Every entry ends as one record, be it evicted, overflowed or flushed.
        self.records[table] += 1;
        if self.room[table] > 0 {
            self.room[table] -= 1;
            return;
        }
        let holds = |slot| self.counts[usize::from(slot)] & lane(table) != 0;
        let oldest = self.recency.take_oldest(table, holds);
        self.remove(oldest, table);
    }

    #[cold]
    fn overflow(&mut self, slot: u8) {
        for table in 0..TABLES {
            if !self.counts[usize::from(slot)] & lane(table) == 0 {
                self.room[table] += 1;
                self.remove(slot, table);
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, slot: u8, table: usize) {
        let index = usize::from(slot);
        self.counts[index] &= !lane(table);
        if self.counts[index] == 0 {
            let following = std::mem::replace(&mut self.next[index], self.free);
            self.free = slot;
            let mut link = &mut self.buckets[bucket(self.tags[index])];
            while *link != slot {
                let earlier = usize::from(*link);
                link = &mut self.next[earlier];
            }
            *link = following;
        }
    }
}

#[inline(always)]
fn bucket((owner, base): Tag) -> usize {
    owner.hash(base, BUCKET_BITS)
}

#[inline(always)]
fn lane(table: usize) -> Lanes {
    Lanes::from(u16::MAX) << (16 * table)
}

/// Only a lane of zero borrows into a top bit that was clear.
#[inline(always)]
fn has_zero(lanes: Lanes) -> bool {
    lanes.wrapping_sub(ONE_EACH) & !lanes & ONE_EACH << 15 != 0
}

#[cfg(test)]
mod tests {
    use hsc_host::Kind;
    use proptest::prelude::*;

    use super::*;

    /// One table, as a list with the newest entry in front.
    fn plain_records(events: &[Tag], entries: usize) -> u64 {
        let (mut table, mut records) = (Vec::<(Tag, u16)>::new(), 0);
        for &tag in events {
            let found = table.iter().position(|entry| entry.0 == tag);
            let count = found.map_or(0, |place| table.remove(place).1) + 1;
            records += u64::from(count == 1);
            if count < u16::MAX {
                table.insert(0, (tag, count));
                table.truncate(entries);
            }
        }
        records
    }

    /// Passes over a few ranges or many, or brings one to the brink of its overflow.
    fn phase() -> impl Strategy<Value = Vec<u64>> {
        let among = |ranges| prop::collection::vec(0..ranges, 0..200);
        prop_oneof![
            4 => prop::sample::select(&[6u64, 12, 24, 48, 70, 1 << 20][..]).prop_flat_map(among),
            1 => (0..6u64, 65_480..65_540usize).prop_map(|(range, times)| vec![range; times]),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn each_table_writes_what_it_would_alone(phases in prop::collection::vec(phase(), 1..40)) {
            let tag = |&range: &u64| (Owner::new(range as u16 % 2, 0, Kind::Read), range / 2 * 16);
            let events: Vec<_> = phases.iter().flatten().map(tag).collect();
            let mut trial = Trial::new(64);
            trial.count(&events);
            prop_assert_eq!(trial.records, ENTRIES.map(|entries| plain_records(&events, entries)));
        }
    }
}
