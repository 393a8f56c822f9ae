//! FRL_dyn as a block of its own.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::FrlDyn;
use crate::event::Event;
use crate::record::RecordPacker;
use crate::settle::scheduled;
use crate::sizes::sized;
use crate::{Design, ports};

/// FRL_dyn alone: events in, packed records out.
pub fn frl_dyn(profile: Profile) -> Box<dyn Design> {
    sized!(profile, scheduled(Top::<I, A, N, R>::new(profile)))
}

#[derive(LogicBlock, Settle, Default)]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settle::until_quiet;

    #[test]
    fn the_scheduler_agrees_with_rust_hdl_s_own_loop() {
        let stock: Box<dyn Design> = Box::new(Top::<5, 28, 16, 64>::new(Profile::CLASSIC));
        let mut designs = [stock, frl_dyn(Profile::CLASSIC)];
        let mut ports = Vec::new();
        designs[0].describe("", &mut ports);
        let position = |name| ports.iter().position(|port| port.name == name).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut inputs = vec![0; ports.len()];
        let mut records = 0;
        for step in 0..4000 {
            if step % 2 == 0 {
                inputs.fill_with(|| random.u128(..));
                inputs[position("din")] = 0x7ff;
                for rare in ["rst", "init", "swap_all"] {
                    inputs[position(rare)] =
                        (step == 2 && rare == "init" || random.u16(..500) == 0).into();
                }
            }
            inputs[position("clk")] = step % 2;
            let [stock, scheduled] = designs.each_mut().map(|design| {
                let mut values = inputs.clone();
                design.exchange(&mut values.iter_mut());
                until_quiet("the top", || {
                    design.update_all();
                    design.has_changed()
                });
                design.exchange(&mut values.iter_mut());
                values
            });
            assert_eq!(stock, scheduled, "step {step}");
            records += stock[position("rec_valid")];
        }
        assert!(records > 0);
    }
}
