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
    sized!(profile, scheduled(FrlDynBlock::<I, A, N, R>::default()))
}

/// FRL_dyn in profile `classic`.
pub type FrlDynClassic = FrlDynBlock<5, 28, 16, 64>;
/// FRL_dyn in profile `soc`.
pub type FrlDynSoc = FrlDynBlock<5, 30, 16, 64>;
/// FRL_dyn in profile `wide`.
pub type FrlDynWide = FrlDynBlock<8, 62, 32, 128>;

/// FRL_dyn as a field of your own block: [`FrlDynClassic`], [`FrlDynSoc`] or [`FrlDynWide`].
///
/// `I` is the bits of an id, `A` of a word address and `R` of a record, and `N` the entries. Other
/// values than a profile's do not compile. Drive every input.
#[derive(LogicBlock, Settle)]
pub struct FrlDynBlock<const I: usize, const A: usize, const N: usize, const R: usize> {
    /// Everything happens at its rising edge.
    pub clk: Signal<In, Clock>,
    /// Synchronous and active high. Like power-up, it leaves the block disabled and empty.
    pub rst: Signal<In, Bit>,
    /// High for one clock while `idle`, it takes `din`, `aligned` and `split`.
    pub init: Signal<In, Bit>,
    /// The [init word](hsc_regmap::reg::init), read with `init`.
    pub din: Signal<In, Bits<32>>,
    /// Ranges start at a multiple of their size. Read with `init`; only `classic` can do otherwise.
    pub aligned: Signal<In, Bit>,
    /// Reads, writes and locks are counted apart. Read with `init`.
    pub split: Signal<In, Bit>,
    /// High for one clock while `idle`, it turns every entry into a record.
    pub swap_all: Signal<In, Bit>,
    /// High while no event, flush or record is pending.
    pub idle: Signal<Out, Bit>,
    /// An event moves in each clock in which this and `ev_ready` are high.
    pub ev_valid: Signal<In, Bit>,
    /// The event, read with `ev_valid`: the ids `src` and `dst`, the word address `addr`, and the
    /// nine [`transaction`](hsc_regmap::transaction) bits `type_`.
    pub ev: Signal<In, Event<I, A>>,
    /// Low with `init` or `swap_all`, in a flush, behind records that wait, and in `classic` for up
    /// to three clocks after an event. An event that does not wait for it is in no count.
    pub ev_ready: Signal<Out, Bit>,
    /// A record moves in each clock in which this and `rec_valid` are high.
    pub rec_ready: Signal<In, Bit>,
    /// Once high, it and `rec_data` stay until the record moves.
    pub rec_valid: Signal<Out, Bit>,
    /// The record in the [profile's format](Profile::record), with its first word lowest.
    pub rec_data: Signal<Out, Bits<R>>,
    /// High for one clock for each event that passed the type mask.
    pub counted: Signal<Out, Bit>,
    /// High for one clock for each event that failed it.
    pub filtered: Signal<Out, Bit>,

    frl_dyn: FrlDyn<I, A, N>,
    packer: RecordPacker<I, A>,
}
ports!(FrlDynBlock<I, A, N, R> {
    clk, rst, init, din, aligned, split, swap_all, idle, ev_valid, ev, ev_ready,
    rec_ready, rec_valid, rec_data, counted, filtered,
});

impl<const I: usize, const A: usize, const N: usize, const R: usize> Default
    for FrlDynBlock<I, A, N, R>
{
    fn default() -> Self {
        let profile = const {
            match (I, A, N, R) {
                (5, 28, 16, 64) => Profile::CLASSIC,
                (5, 30, 16, 64) => Profile::SOC,
                (8, 62, 32, 128) => Profile::WIDE,
                _ => {
                    panic!("no profile has these sizes: use FrlDynClassic, FrlDynSoc or FrlDynWide")
                }
            }
        };
        Self {
            clk: Signal::default(),
            rst: Signal::default(),
            init: Signal::default(),
            din: Signal::default(),
            aligned: Signal::default(),
            split: Signal::default(),
            swap_all: Signal::default(),
            idle: Signal::default(),
            ev_valid: Signal::default(),
            ev: Signal::default(),
            ev_ready: Signal::default(),
            rec_ready: Signal::default(),
            rec_valid: Signal::default(),
            rec_data: Signal::default(),
            counted: Signal::default(),
            filtered: Signal::default(),
            frl_dyn: FrlDyn::new(profile, false),
            packer: RecordPacker::new(profile.record),
        }
    }
}

impl<const I: usize, const A: usize, const N: usize, const R: usize> Logic
    for FrlDynBlock<I, A, N, R>
{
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
        let stock: Box<dyn Design> = Box::new(FrlDynClassic::default());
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
