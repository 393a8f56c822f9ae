//! FRL_dyn as a block of its own.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::FrlDyn;
use crate::event::Event;
use crate::record::RecordPacker;
use crate::sizes::sized;
use crate::{Design, ports};

/// FRL_dyn alone: events in, packed records out.
pub fn frl_dyn(profile: Profile) -> Box<dyn Design> {
    sized!(profile, Box::new(Top::<I, A, N, R>::new(profile)))
}

#[derive(LogicBlock, Default)]
struct Top<const I: usize, const A: usize, const N: usize, const R: usize> {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    init: Signal<In, Bit>,
    din: Signal<In, Bits<32>>,
    aligned: Signal<In, Bit>,
    split: Signal<In, Bit>,
    swap_all: Signal<In, Bit>,
    idle: Signal<Out, Bit>,
    ev_valid: Signal<In, Bit>,
    ev: Signal<In, Event<I, A>>,
    ev_ready: Signal<Out, Bit>,
    rec_ready: Signal<In, Bit>,
    rec_valid: Signal<Out, Bit>,
    rec_data: Signal<Out, Bits<R>>,
    counted: Signal<Out, Bit>,
    filtered: Signal<Out, Bit>,

    frl_dyn: FrlDyn<I, A, N>,
    packer: RecordPacker<I, A>,
}
ports!(Top<I, A, N, R> {
    clk, rst, init, din, aligned, split, swap_all, idle, ev_valid, ev, ev_ready,
    rec_ready, rec_valid, rec_data, counted, filtered,
});

impl<const I: usize, const A: usize, const N: usize, const R: usize> Top<I, A, N, R> {
    fn new(profile: Profile) -> Self {
        Self {
            frl_dyn: FrlDyn::new(profile, false),
            packer: RecordPacker::new(profile.record),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize, const R: usize> Logic for Top<I, A, N, R> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clk, frl_dyn);
        self.frl_dyn.reset.next = self.rst.val();
        self.frl_dyn.live_slot.next = 0.into();
        self.frl_dyn.front.init.next = self.init.val();
        self.frl_dyn.front.settings.next.word = self.din.val();
        self.frl_dyn.front.settings.next.aligned = self.aligned.val();
        self.frl_dyn.front.settings.next.split = self.split.val();
        self.frl_dyn.front.swap_all.next = self.swap_all.val();
        self.idle.next = self.frl_dyn.front.idle.val();
        self.counted.next = self.frl_dyn.front.counted.val();
        self.filtered.next = self.frl_dyn.front.filtered.val();

        self.frl_dyn.front.events.valid.next = self.ev_valid.val();
        self.frl_dyn.front.events.event.next = self.ev.val();
        self.ev_ready.next = self.frl_dyn.front.events.ready.val();

        self.frl_dyn.records.ready.next = self.rec_ready.val();
        self.rec_valid.next = self.frl_dyn.records.valid.val();
        self.packer.record.next = self.frl_dyn.records.record.val();
        self.rec_data.next = self.packer.packed.val().get_bits::<R>(0);
    }
}
