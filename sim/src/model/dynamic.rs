//! FRL_dyn, without its clock.

use hsc_host::lru::{Entry, Lru, Owner};
use hsc_host::{DynamicRecord, Event, Kinds, Reason, Settings, Totals, Window, WordAddress};
use hsc_regmap::{Build, Core, Profile, RecordFormat};

use super::ring::{Ring, packed, ring_profile};

#[derive(Clone, Debug)]
pub(super) struct Dynamic {
    /// With the format of the ring.
    profile: Profile,
    live_format: RecordFormat,
    is_wide: bool,
    table: Lru,
    settings: Settings,
    kinds: Kinds,
}

impl Dynamic {
    pub fn new(build: &Build) -> Self {
        let profile = ring_profile(build);
        Self {
            profile,
            live_format: build.profile.record,
            // FRL_map's longer formats only add words to this profile's own.
            is_wide: build.profile == Profile::WIDE,
            table: Lru::new(profile.entries),
            settings: Settings::default(),
            kinds: Kinds::new(Settings::default()),
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn configure(&mut self, settings: Settings) {
        self.settings = settings;
        self.kinds = Kinds::new(settings);
    }

    /// Takes events until a record has to wait for the ring, and returns how many.
    pub fn run(&mut self, events: &[Event], ring: &mut Ring, totals: &mut Totals) -> usize {
        if ring.is_blocked() {
            return 0;
        }
        if !self.settings.init.enable() {
            return events.len();
        }
        let profile = self.profile;
        match profile.core {
            // Replays use this profile, and widths that the compiler knows are much faster.
            _ if self.is_wide => self.run_as::<true>(&Profile::WIDE, events, ring, totals),
            Core::Pipeline => self.run_as::<true>(&profile, events, ring, totals),
            _ => self.run_as::<false>(&profile, events, ring, totals),
        }
    }

    #[inline(always)]
    fn run_as<const PIPELINE: bool>(
        &mut self,
        profile: &Profile,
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

        let (mut rest, mut filtered, mut lost) = (events.iter(), 0, 0);
        for event in rest.by_ref() {
            if !event.fits(profile) {
                lost += 1;
                continue;
            }
            let Some(kind) = self.kinds.of(event.transaction) else {
                filtered += 1;
                continue;
            };
            let owner = Owner::new(event.src, event.dst, kind);
            let base = event.address.get() & base_mask;
            let hit = match PIPELINE {
                true => self.table.find(owner, base),
                false => self.table.find_window(owner, event.address.get(), maxrange),
            };
            let (entry, reason) = match hit {
                Some(slot) if self.table.count(slot) < u16::MAX.into() => continue,
                Some(slot) => (self.table.remove(slot), Reason::Overflow),
                None => match self.table.insert(owner, base) {
                    Some(oldest) => (oldest, Reason::Evicted),
                    None => continue,
                },
            };
            ring.push(record(entry, reason, profile));
            if ring.is_blocked() {
                break;
            }
        }
        let taken = (events.len() - rest.len()) as u64;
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
            ring.push(record(entry, Reason::Flushed, &self.profile));
        }
    }

    /// The record that a flush would write for a slot, or zero.
    pub fn live(&self, slot: usize) -> u128 {
        let mut profile = self.profile;
        profile.record = self.live_format;
        self.table.get(slot).map_or(0, |entry| record(entry, Reason::Flushed, &profile))
    }
}

#[inline(always)]
fn record(entry: Entry, reason: Reason, profile: &Profile) -> u128 {
    let (src, dst, kind) = entry.owner.parts();
    let (base, count) = (WordAddress::new(entry.base), entry.count as u16);
    packed(&DynamicRecord { src, dst, base, count, kind, reason }.fields(profile))
}
