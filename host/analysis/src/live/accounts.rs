//! Joins drained records and live entries into counts that only rise.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hsc_host::{
    ByteAddress, DynamicRecord, Kind, MapRecord, Record, RecordSink, SinkError, Window,
};
use rustc_hash::FxHashMap;

use super::{Activity, WatchedRange};
use crate::Usage;

/// At this many ranges the colder half is forgotten.
const MOST_RANGES: usize = 1 << 14;

/// A count that is known only by its lower bounds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rising(pub Activity);

impl Rising {
    /// Returns by how much it rose.
    pub fn raise_to(&mut self, bound: u64) -> u64 {
        let rise = bound.saturating_sub(self.0.total);
        self.0.add(rise);
        rise
    }
}

/// The address, the source and the destination.
type Key = (ByteAddress, u16, u16);

/// One range, by [`Kind`].
#[derive(Debug, Default)]
struct Account {
    drained: [u64; 4],
    known: [Rising; 4],
}

impl Account {
    fn activity(&self) -> Activity {
        Activity {
            count: self.known.iter().map(|kind| kind.0.count).sum(),
            total: self.known.iter().map(|kind| kind.0.total).sum(),
        }
    }

    /// Whether it includes an entry whose record is yet to come.
    fn is_open(&self) -> bool {
        self.activity().total > self.drained.iter().sum::<u64>()
    }
}

/// What was booked since the last period ended.
#[derive(Debug, Default)]
pub(super) struct Figures {
    /// Hottest first, like the sources.
    pub ranges: Vec<WatchedRange>,
    pub sources: Vec<(u16, Activity)>,
    /// What FRL_map's records say of each source.
    pub usage: BTreeMap<u16, Usage>,
    /// The events that are in a source's count, and in no range's.
    pub coarse: u64,
}

impl Figures {
    /// Lists these sources too, if nothing of them has been counted yet.
    pub fn add_silent(&mut self, sources: impl Iterator<Item = u16>) {
        for src in sources {
            if self.sources.iter().all(|&(listed, _)| listed != src) {
                self.sources.push((src, Activity::default()));
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Accounts {
    pub bytes: u64,
    pub forgotten: u64,
    /// The records that it has taken.
    pub records: u64,
    address_mask: u64,
    open: Figures,
    accounts: FxHashMap<Key, Account>,
    sources: BTreeMap<u16, Activity>,
}

impl Accounts {
    pub fn new(window: Window, bytes: u64) -> Self {
        let address_mask = match window {
            Window::Aligned => !(bytes - 1),
            Window::Anchored => u64::MAX,
        };
        let (open, accounts, sources) = Default::default();
        Self { bytes, forgotten: 0, records: 0, address_mask, open, accounts, sources }
    }

    /// Takes entries that were read after every record so far was drained.
    pub fn see_live(&mut self, entries: &[DynamicRecord]) {
        let mut sums = BTreeMap::<(Key, Kind), u64>::new();
        for entry in entries {
            *sums.entry((self.key(entry), entry.kind)).or_default() += u64::from(entry.count);
        }
        for ((key, kind), live) in sums {
            self.book(key, kind, 0, live);
        }
    }

    /// The counts start again from zero.
    pub fn end_period(&mut self) -> Figures {
        let range = |(&(address, src, dst), account): (&Key, &mut Account)| {
            let activity = account.activity();
            let [reads, writes, locks] = [Kind::Read, Kind::Write, Kind::Lock]
                .map(|kind| account.known[kind as usize].0.count);
            account.known.iter_mut().for_each(|kind| kind.0.count = 0);
            WatchedRange { src, dst, address, activity, reads, writes, locks }
        };
        let mut ranges: Vec<_> = self.accounts.iter_mut().map(range).collect();
        ranges.sort_unstable_by_key(|range| {
            (Reverse(range.activity), range.address, range.src, range.dst)
        });
        let mut sources: Vec<_> = self.sources.clone().into_iter().collect();
        sources.sort_by_key(|&(_, activity)| Reverse(activity));
        self.sources.values_mut().for_each(|source| source.count = 0);
        Figures { ranges, sources, ..std::mem::take(&mut self.open) }
    }

    fn key(&self, record: &DynamicRecord) -> Key {
        (ByteAddress::new(record.base.to_bytes().get() & self.address_mask), record.src, record.dst)
    }

    fn book(&mut self, key: Key, kind: Kind, drained: u64, live: u64) {
        if self.accounts.len() >= MOST_RANGES && !self.accounts.contains_key(&key) {
            self.forget_the_colder_half();
        }
        let (account, kind) = (self.accounts.entry(key).or_default(), kind as usize);
        account.drained[kind] += drained;
        let rise = account.known[kind].raise_to(account.drained[kind] + live);
        self.sources.entry(key.1).or_default().add(rise);
    }

    /// Open accounts go last, or their records would be counted a second time.
    fn forget_the_colder_half(&mut self) {
        let rank =
            |(key, account): (&Key, &Account)| (account.is_open(), account.activity().total, *key);
        let mut ranks: Vec<_> = self.accounts.iter().map(rank).collect();
        let (colder, ..) = ranks.select_nth_unstable(MOST_RANGES / 2);
        self.forgotten += colder.len() as u64;
        for (.., key) in colder {
            self.accounts.remove(key);
        }
    }
}

impl RecordSink for Accounts {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.records += records.len() as u64;
        for record in records.iter().filter_map(Record::as_dynamic) {
            self.book(self.key(record), record.kind, record.count.into(), 0);
        }
        Ok(())
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.records += records.len() as u64;
        for &MapRecord { src, kind, place, tally, .. } in records {
            self.open.usage.entry(src).or_default().add_record(kind, &tally);
            if let Some(place) = place.filter(|it| u32::from(it.bytes_log2) <= self.bytes.ilog2()) {
                let address = ByteAddress::new(place.base.to_bytes().get() & self.address_mask);
                self.book((address, src, place.dst), kind, tally.count, 0);
            } else {
                self.open.coarse += tally.count;
                self.sources.entry(src).or_default().add(tally.count);
            }
        }
        Ok(())
    }
}
