//! FRL_dyn in a monitor.

use hsc_regmap::{Profile, reg};
use rust_hdl::prelude::*;

use super::FrlDyn;
use crate::counter::CounterPorts;
use crate::event::EventInput;
use crate::record::RecordOutput;
use crate::register_bus::Window;
use crate::socket::plug;

/// FRL_dyn, with its live counters on the register bus.
#[derive(LogicBlock, Settle, Default)]
pub struct FrlDynPlug<const I: usize, const A: usize, const N: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    monitor: CounterPorts<I, A>,

    frl_dyn: FrlDyn<I, A, N>,
    live: Window<I, A>,
}
plug!(FrlDynPlug<I, A, N>: CounterPorts<I, A> {});

impl<const I: usize, const A: usize, const N: usize> FrlDynPlug<I, A, N> {
    pub fn new(profile: Profile) -> Self {
        let live = Window::new(reg::live::OFFSET, N as u32, reg::LIVE_STRIDE, profile.record);
        Self { frl_dyn: FrlDyn::new(profile, true), live, ..Self::default() }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for FrlDynPlug<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, frl_dyn, live);
        self.frl_dyn.reset.next = self.reset.val();
        self.frl_dyn.front.init.next = self.monitor.orders.val().init;
        self.frl_dyn.front.settings.next = self.monitor.orders.val().settings;
        self.frl_dyn.front.swap_all.next = self.monitor.orders.val().swap_all;
        EventInput::<I, A>::link(&mut self.monitor.events, &mut self.frl_dyn.front.events);
        RecordOutput::<I, A>::link(&mut self.monitor.records, &mut self.frl_dyn.records);
        self.monitor.counted.next = self.frl_dyn.front.counted.val();
        self.monitor.filtered.next = self.frl_dyn.front.filtered.val();
        self.monitor.busy.next = !self.frl_dyn.front.idle.val();

        self.live.request.next = self.monitor.registers.request.val();
        self.frl_dyn.live_slot.next = self.live.position.val().get_bits::<5>(0);
        self.live.record.next = self.frl_dyn.live.val();
        self.monitor.registers.read_data.next = self.live.read_data.val();
        self.monitor.registers.interrupt.next = false;
    }
}
