//! FRL_map as a block of its own.

use hsc_regmap::reg::init::ENABLE;
use hsc_regmap::{Build, BuildError, Monitors};
use rust_hdl::prelude::*;

use super::FrlMap;
use crate::event::Sample;
use crate::record::WordOutput;
use crate::register_bus::RegisterTarget;
use crate::settle::scheduled;
use crate::sizes::sized;
use crate::{Design, constants, ports};

/// FRL_map alone: two lanes of events in, the words of records out, and its options on the register
/// bus. It takes the profile, the entries and the metrics from `build`, and from a tap that watches
/// a bus the widths of a source and an address.
pub fn frl_map(mut build: Build) -> Result<Box<dyn Design>, BuildError> {
    build.monitors = Monitors::Map;
    build.ring_depth = build.ring_depth.min(Build::new(build.profile).ring_depth);
    build.check()?;
    Ok(sized!(build.profile, scheduled(Top::<I, A>::new(&build))))
}

constants! {
    struct Places {
        enable: 5 = ENABLE.lsb,
    }
}

/// FRL_map: counts two events in every clock, and never stalls.
#[derive(LogicBlock, Settle, Default)]
struct Top<const I: usize, const A: usize> {
    /// Everything happens at its rising edge.
    clk: Signal<In, Clock>,
    /// Active high. It disables the block, and starts a wipe of the table.
    rst: Signal<In, Bit>,
    /// High for one clock, it takes `din`, `split` and the register `map_mode`, after that clock's
    /// events. It is ignored while `wiping`.
    init: Signal<In, Bit>,
    /// The init word, read with `init`.
    din: Signal<In, Bits<32>>,
    /// Reads, writes and locks are counted apart. Read with `init`.
    split: Signal<In, Bit>,
    /// High for one clock, it starts to turn the table into records.
    sweep: Signal<In, Bit>,
    /// Starts the counting, if `map_mode` says so. It is on `clk`, and its clock's events count.
    map_start: Signal<In, Bit>,
    /// Stops it, likewise.
    map_stop: Signal<In, Bit>,
    registers: RegisterTarget,
    /// One event and its cost, taken in each clock in which `valid` is high.
    first: Signal<In, Sample<I, A>>,
    /// Another, in the same clock.
    second: Signal<In, Sample<I, A>>,
    /// The events of this clock and the next stay at their granularity.
    room: Signal<Out, Bit>,
    rec: WordOutput,
    /// How many events of three clocks ago were counted.
    counted: Signal<Out, Bits<2>>,
    /// How many of them were left out.
    filtered: Signal<Out, Bits<2>>,
    /// High from the clock after `rst` until the table is empty.
    wiping: Signal<Out, Bit>,
    /// High from the clock after `sweep` until all that was counted before it has left.
    sweeping: Signal<Out, Bit>,
    /// No wipe or sweep runs, and no event or record is on its way.
    idle: Signal<Out, Bit>,

    frl_map: FrlMap<I, A>,
    at: Places,
}
ports!(Top<I, A> {
    clk, rst, init, din, split, sweep, map_start, map_stop, registers, first, second, room, rec,
    counted, filtered, wiping, sweeping, idle,
});

impl<const I: usize, const A: usize> Top<I, A> {
    fn new(build: &Build) -> Self {
        Self { frl_map: FrlMap::new(build), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Top<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, frl_map);
        self.frl_map.reset.next = self.rst.val();
        self.frl_map.init.next = self.init.val();
        self.frl_map.enable.next = self.din.val().get_bit(self.at.enable.val().index());
        self.frl_map.settings.next.word = self.din.val();
        self.frl_map.settings.next.aligned = true;
        self.frl_map.settings.next.split = self.split.val();
        self.frl_map.sweep.next = self.sweep.val();
        self.frl_map.start.next = self.map_start.val();
        self.frl_map.stop.next = self.map_stop.val();
        RegisterTarget::link(&mut self.registers, &mut self.frl_map.registers);
        self.frl_map.first.next = self.first.val();
        self.frl_map.second.next = self.second.val();
        self.room.next = self.frl_map.room.val();
        WordOutput::link(&mut self.rec, &mut self.frl_map.words);
        self.counted.next = self.frl_map.counted.val();
        self.filtered.next = self.frl_map.filtered.val();
        self.wiping.next = self.frl_map.wiping.val();
        self.sweeping.next = self.frl_map.sweeping.val();
        self.idle.next = !self.frl_map.busy.val();
    }
}
