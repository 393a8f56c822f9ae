//! FRL_dyn, without its clock.

use hsc_host::{DynamicRecord, Event, Kind, Reason, Settings, Totals, Window, WordAddress};
use hsc_regmap::{Core, Profile};

use super::ring::Ring;
use super::table::{Entry, Owner, Table};

#[derive(Clone, Debug)]
pub(super) struct Dynamic {
    profile: Profile,
    table: Table,
    pub settings: Settings,
}

impl Dynamic {
    pub fn new(profile: Profile) -> Self {
        Self { profile, table: Table::new(profile.entries), settings: Settings::default() }
    }

    /// Takes events until a record has to wait for the ring, and returns how many.
    pub fn run(&mut self, events: &[Event], ring: &mut Ring, totals: &mut Totals) -> usize {
        if ring.is_blocked() {
            return 0;
        }
        if !self.settings.init.enable() {
            return events.len();
        }
        match self.profile.core {
            Core::Pipeline => self.run_as::<true>(events, ring, totals),
            _ => self.run_as::<false>(events, ring, totals),
        }
    }

    fn run_as<const PIPELINE: bool>(
        &mut self,
        events: &[Event],
        ring: &mut Ring,
        totals: &mut Totals,
    ) -> usize {
        let mut settings = self.settings;
        if PIPELINE {
            settings.window = Window::Aligned;
        }
        let maxrange = settings.range_words() - 1;
        let base_mask = if settings.window == Window::Aligned { !maxrange } else { u64::MAX };
        let types = settings.init.types();
        let profile = self.profile;

        let (mut taken, mut filtered, mut lost) = (0, 0, 0);
        for event in events {
            taken += 1;
            if !event.fits(&profile) {
                lost += 1;
                continue;
            }
            if !types.passes(event.transaction) {
                filtered += 1;
                continue;
            }
            let kind = if settings.split { event.transaction.kind() } else { Kind::Unknown };
            let owner = Owner::new(event.src, event.dst, kind);
            let base = event.address.get() & base_mask;
            let hit = match PIPELINE {
                true => self.table.find(owner, base),
                false => self.table.find_window(owner, event.address.get(), maxrange),
            };
            let (entry, reason) = match hit {
                Some(slot) if self.table.count(slot) < u16::MAX => continue,
                Some(slot) => (self.table.remove(slot), Reason::Overflow),
                None => match self.table.insert(owner, base) {
                    Some(oldest) => (oldest, Reason::Evicted),
                    None => continue,
                },
            };
            ring.push(self.record(entry, reason));
            if ring.is_blocked() {
                break;
            }
        }
        totals.seen += taken;
        totals.counted += taken - filtered - lost;
        totals.filtered += filtered;
        totals.lost += lost;
        taken as usize
    }

    /// Swaps entries out in slot order, until none is left or a record has to wait for the ring.
    pub fn flush(&mut self, ring: &mut Ring) {
        while !ring.is_blocked()
            && let Some(slot) = self.table.lowest_valid()
        {
            let entry = self.table.remove(slot);
            ring.push(self.record(entry, Reason::Flushed));
        }
    }

    /// The record that a flush would write for a slot, or zero.
    pub fn live(&self, slot: usize) -> u128 {
        self.table.get(slot).map_or(0, |entry| self.record(entry, Reason::Flushed))
    }

    #[inline]
    fn record(&self, entry: Entry, reason: Reason) -> u128 {
        let (src, dst, kind) = entry.owner.parts();
        let base = WordAddress::new(entry.base);
        DynamicRecord { src, dst, base, count: entry.count, kind, reason }.to_bits(&self.profile)
    }
}
