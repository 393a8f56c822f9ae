//! FRL_map, without its clock.

mod table;
mod watch;

use hsc_host::{Costs, Event, Kinds, Settings, Totals};
use hsc_regmap::map::{COST_BITS, LEAST_RANGE_LOG2, MOST_RANGE_LOG2};
use hsc_regmap::reg::{map_capability, map_mode, map_settings};
use hsc_regmap::{Build, Metrics, Profile};

use self::table::Table;
use self::watch::Watch;
use super::ring::Ring;
use crate::device::event_widths;

#[derive(Clone, Debug)]
pub(super) struct Map {
    build: Build,
    /// With the widths of the build's events, and the format of its ring.
    profile: Profile,
    table: Table,
    pub watch: Watch,
    /// What its records may tell. A trace that it plays can turn out to know less than the build.
    pub known: Metrics,
    /// `map_mode` as the host wrote it, and as the last INIT took it.
    written_mode: u32,
    mode: u32,
    enabled: bool,
    kinds: Kinds,
}

impl Map {
    pub fn new(build: &Build) -> Self {
        let mut profile = event_widths(build);
        profile.record = build.record_format();
        Self {
            build: *build,
            profile,
            table: Table::new(build),
            watch: Watch::new(&build.profile),
            known: build.metrics,
            written_mode: 0,
            mode: 0,
            enabled: false,
            kinds: Kinds::new(Settings::default()),
        }
    }

    /// Takes an INIT command.
    pub fn configure(&mut self, settings: Settings) {
        use map_mode::RANGE_LOG2;
        let mut range_log2 = RANGE_LOG2.get(self.mode);
        if self.table.is_empty() {
            range_log2 = RANGE_LOG2.get(self.written_mode).clamp(LEAST_RANGE_LOG2, MOST_RANGE_LOG2);
            self.table.set_range(range_log2 as _);
        }
        self.mode = self.written_mode & !RANGE_LOG2.mask() | RANGE_LOG2.put(range_log2);
        self.watch.configure(self.mode);
        (self.enabled, self.kinds) = (settings.init.enable(), Kinds::new(settings));
    }

    /// Whether it is the one that counts.
    pub fn is_selected(&self) -> bool {
        map_mode::SELECT.is_set(self.mode) || !self.build.monitors.has_dynamic()
    }

    /// Takes events, and returns how many: all, unless the source `waits` and one might be coarsened.
    pub fn run(
        &mut self,
        events: &[Event],
        costs: Costs<'_>,
        waits: bool,
        ring: &mut Ring,
        totals: &mut Totals,
    ) -> usize {
        if !self.enabled {
            return events.len();
        }
        for (index, event) in events.iter().enumerate() {
            if waits && !self.table.has_room() {
                return index;
            }
            totals.seen += 1;
            if !event.fits(&self.profile) {
                totals.lost += 1;
                continue;
            }
            let is_watched = self.watch.passes(event);
            match self.kinds.of(event.transaction).filter(|_| is_watched) {
                Some(kind) => {
                    totals.counted += 1;
                    let mut cost = costs.get(index);
                    // As in a tap, a transfer that outlasts the timer is counted but not timed.
                    cost.timing.take_if(|timing| timing.latency >> COST_BITS != 0);
                    self.table.add(event, kind, cost);
                    self.emit(ring);
                }
                None => totals.filtered += 1,
            }
        }
        events.len()
    }

    /// Writes as many records as the ring has room for.
    #[inline]
    pub fn emit(&mut self, ring: &mut Ring) {
        while !ring.is_full()
            && let Some(mut record) = self.table.pop()
        {
            record.tally = record.tally.limited(self.known);
            let words = record.pack(&self.profile).expect("an entry moves on before it overflows");
            ring.next_slot().copy_from_slice(&words);
        }
    }

    pub fn start_sweep(&mut self) {
        self.table.start_sweep();
    }

    pub fn is_sweeping(&self) -> bool {
        self.table.is_sweeping()
    }

    /// Whether a sweep or a record waits for the ring.
    pub fn is_busy(&self) -> bool {
        self.table.is_sweeping() || !self.table.has_room()
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        match offset {
            map_capability::OFFSET => Some(self.build.map_capability()),
            map_mode::OFFSET => Some(self.written_mode),
            map_settings::OFFSET => {
                let running = map_settings::RUNNING.put(self.watch.is_running().into());
                Some(map_settings::MODE.put(self.mode) | running)
            }
            _ => self.watch.read(offset),
        }
    }

    pub fn write(&mut self, offset: u32, word: u32) {
        if offset == map_mode::OFFSET {
            self.written_mode = word & map_mode::REGISTER.mask();
        } else if !self.enabled {
            self.watch.write(offset, word);
        }
    }
}
