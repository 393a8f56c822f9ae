//! FRL_stat in a monitor.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::FrlStat;
use crate::counter::CounterPorts;
use crate::event::EventInput;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;
use crate::socket::plug;

/// FRL_stat, enabled by the last INIT command.
#[derive(LogicBlock, Settle, Default)]
pub struct FrlStatPlug<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub monitor: CounterPorts<I, A>,
    /// The finished records that have not left. They do not keep it busy.
    pub queued: Signal<Out, Bits<16>>,

    frl_stat: FrlStat<I, A>,
    enabled: DFF<Bit>,
}
plug!(FrlStatPlug<I, A>: CounterPorts<I, A> {});

impl<const I: usize, const A: usize> FrlStatPlug<I, A> {
    pub fn new(profile: Profile, queue_depth: u32) -> Self {
        Self { frl_stat: FrlStat::new(profile, queue_depth), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for FrlStatPlug<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, enabled);
        clock!(self, clock, frl_stat);
        if self.reset.val() {
            self.enabled.d.next = false;
        } else if self.monitor.orders.val().init {
            self.enabled.d.next = self.monitor.orders.val().enable;
        }
        self.frl_stat.reset.next = self.reset.val();
        self.frl_stat.enable.next = self.enabled.q.val();
        self.frl_stat.global.next = self.monitor.orders.val().global;
        self.frl_stat.swap.next = self.monitor.orders.val().swap_static;
        RegisterTarget::link(&mut self.monitor.registers, &mut self.frl_stat.registers);
        EventInput::<I, A>::link(&mut self.monitor.events, &mut self.frl_stat.events);
        RecordOutput::<I, A>::link(&mut self.monitor.records, &mut self.frl_stat.records);
        self.monitor.counted.next = self.frl_stat.counted.val();
        self.monitor.filtered.next = self.frl_stat.filtered.val();
        self.monitor.busy.next = !self.frl_stat.idle.val();
        self.queued.next = self.frl_stat.queued.val();
    }
}
