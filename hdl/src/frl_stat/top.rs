//! FRL_stat as a block of its own.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::{ENTRIES, FrlStat};
use crate::counter::Signalled;
use crate::event::Event;
use crate::record::RecordPacker;
use crate::register_bus::RegisterTarget;
use crate::settle::scheduled;
use crate::sizes::{sized, static_widths};
use crate::{Design, ports};

/// FRL_stat alone: events in, packed records out, and its tables on the register bus.
pub fn frl_stat(profile: Profile) -> Box<dyn Design> {
    sized!(static_widths(profile), scheduled(Top::<I, A, R>::new(profile)))
}

/// FRL_stat: counters for the pages and events that its tables name.
#[derive(LogicBlock, Settle, Default)]
struct Top<const I: usize, const A: usize, const R: usize> {
    /// Everything happens at its rising edge.
    clk: Signal<In, Clock>,
    /// Active high. It empties the tables and the counters.
    rst: Signal<In, Bit>,
    /// While it is low events are taken and ignored, and the tables can be written.
    enable: Signal<In, Bit>,
    registers: RegisterTarget,
    /// Bit n turns counter n into a record, after the events up to this clock's.
    swap: Signal<In, Bits<ENTRIES>>,
    /// No event, flush or record is pending, but perhaps for the ticks of a running timer.
    idle: Signal<Out, Bit>,
    /// An event moves in each clock in which this and `ev_ready` are high.
    ev_valid: Signal<In, Bit>,
    /// The event: the ids `src` and `dst`, the word address `addr`, and nine bits of `type`.
    ev: Signal<In, Event<I, A>>,
    /// With `valid`, the global event `number` happens. It moves while `ev_ready` is high.
    global: Signal<In, Signalled>,
    /// Low only for a flush, or behind records that wait.
    ev_ready: Signal<Out, Bit>,
    /// A record moves in each clock in which this and `rec_valid` are high.
    rec_ready: Signal<In, Bit>,
    /// `rec_data` holds a record.
    rec_valid: Signal<Out, Bit>,
    /// The record in the profile's format, with its first word lowest.
    rec_data: Signal<Out, Bits<R>>,
    /// High for one clock for each event that matched an event entry.
    counted: Signal<Out, Bit>,
    /// High for one clock for each event that matched none.
    filtered: Signal<Out, Bit>,
    /// The counter that overflowed last.
    overflow_index: Signal<Out, Bits<4>>,

    frl_stat: FrlStat<I, A>,
    packer: RecordPacker<I, A>,
}
ports!(Top<I, A, R> {
    clk, rst, enable, registers, swap, idle, ev_valid, ev, global, ev_ready,
    rec_ready, rec_valid, rec_data, counted, filtered, overflow_index,
});

impl<const I: usize, const A: usize, const R: usize> Top<I, A, R> {
    fn new(profile: Profile) -> Self {
        Self {
            frl_stat: FrlStat::new(profile, 0),
            packer: RecordPacker::new(profile.record),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const R: usize> Logic for Top<I, A, R> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, frl_stat);
        self.frl_stat.reset.next = self.rst.val();
        self.frl_stat.enable.next = self.enable.val();
        RegisterTarget::link(&mut self.registers, &mut self.frl_stat.registers);
        self.frl_stat.swap.next = self.swap.val();
        self.idle.next = self.frl_stat.idle.val();
        self.counted.next = self.frl_stat.counted.val();
        self.filtered.next = self.frl_stat.filtered.val();
        self.overflow_index.next = self.frl_stat.overflow_index.val();

        self.frl_stat.events.valid.next = self.ev_valid.val();
        self.frl_stat.events.event.next = self.ev.val();
        self.frl_stat.global.next = self.global.val();
        self.ev_ready.next = self.frl_stat.events.ready.val();

        self.frl_stat.records.ready.next = self.rec_ready.val();
        self.rec_valid.next = self.frl_stat.records.valid.val();
        self.packer.record.next = self.frl_stat.records.record.val();
        self.rec_data.next = self.packer.packed.val().get_bits::<R>(0);
    }
}
