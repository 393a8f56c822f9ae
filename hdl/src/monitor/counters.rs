//! FRL_dyn, FRL_stat or both, behind one set of ports.

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use super::commands::Orders;
use super::window::Window;
use crate::event::EventInput;
use crate::frl_dyn::FrlDyn;
use crate::frl_stat::FrlStat;
use crate::parts::Fitted;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;

/// An event moves when every fitted monitor can take it. Orders come only while all are idle.
#[derive(LogicBlock, Settle, Default)]
pub struct Counters<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub orders: Signal<In, Orders>,
    /// The live counters and FRL_stat's page. The interrupt is FRL_stat's overflow.
    pub registers: RegisterTarget,
    pub events: EventInput<I, A>,
    pub records: RecordOutput<I, A>,
    pub counted: Signal<Out, Bit>,
    pub filtered: Signal<Out, Bit>,
    pub dynamic_busy: Signal<Out, Bit>,
    pub static_busy: Signal<Out, Bit>,

    frl_dyn: Fitted<FrlDyn<I, A, N>>,
    live: Fitted<Window<I, A>>,
    frl_stat: Fitted<FrlStat<I, A>>,
    static_enable: Fitted<DFF<Bit>>,
    dynamic_ready: Signal<Local, Bit>,
    static_ready: Signal<Local, Bit>,
    static_record: Signal<Local, Bit>,
}

impl<const I: usize, const A: usize, const N: usize> Counters<I, A, N> {
    pub fn new(build: &Build) -> Self {
        let Build { profile, monitors, .. } = *build;
        let live = || Window::new(reg::live::OFFSET, N as u32, reg::LIVE_STRIDE, profile.record);
        Self {
            frl_dyn: Fitted::when(monitors.has_dynamic(), || FrlDyn::new(profile, true)),
            live: Fitted::when(monitors.has_dynamic(), live),
            frl_stat: Fitted::when(monitors.has_static(), || FrlStat::new(profile)),
            static_enable: Fitted::when(monitors.has_static(), DFF::default),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Counters<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.dynamic_ready.next = true;
        self.static_ready.next = true;
        self.static_record.next = false;
        self.dynamic_busy.next = false;
        self.static_busy.next = false;
        self.registers.read_data.next = 0.into();
        self.registers.interrupt.next = false;
        for i in 0..self.frl_dyn.count() {
            self.dynamic_ready.next = self.frl_dyn[i].front.events.ready.val();
        }

        for i in 0..self.frl_stat.count() {
            self.static_enable[i].clock.next = self.clock.val();
            self.static_enable[i].d.next = self.static_enable[i].q.val();
            if self.reset.val() {
                self.static_enable[i].d.next = false;
            } else if self.orders.val().init {
                self.static_enable[i].d.next = self.orders.val().enable;
            }
            self.frl_stat[i].clock.next = self.clock.val();
            self.frl_stat[i].reset.next = self.reset.val();
            self.frl_stat[i].enable.next = self.static_enable[i].q.val();
            self.frl_stat[i].global.next = self.orders.val().global;
            self.frl_stat[i].swap.next = self.orders.val().swap_static;
            self.frl_stat[i].events.valid.next =
                self.events.valid.val() && self.dynamic_ready.val();
            self.frl_stat[i].events.event.next = self.events.event.val();
            self.frl_stat[i].records.ready.next = self.records.ready.val();
            self.frl_stat[i].registers.request.next = self.registers.request.val();
            self.registers.read_data.next = self.frl_stat[i].registers.read_data.val();
            self.registers.interrupt.next = self.frl_stat[i].registers.interrupt.val();
            self.static_ready.next = self.frl_stat[i].events.ready.val();
            self.static_busy.next = !self.frl_stat[i].idle.val();
            self.static_record.next = self.frl_stat[i].records.valid.val();
            self.records.record.next = self.frl_stat[i].records.record.val();
            self.counted.next = self.frl_stat[i].counted.val();
            self.filtered.next = self.frl_stat[i].filtered.val();
        }
        self.events.ready.next = self.dynamic_ready.val() && self.static_ready.val();
        self.records.valid.next = self.static_record.val();

        for i in 0..self.frl_dyn.count() {
            self.frl_dyn[i].clock.next = self.clock.val();
            self.frl_dyn[i].reset.next = self.reset.val();
            self.frl_dyn[i].front.init.next = self.orders.val().init;
            self.frl_dyn[i].front.settings.next = self.orders.val().settings;
            self.frl_dyn[i].front.swap_all.next = self.orders.val().swap_all;
            self.frl_dyn[i].front.events.valid.next =
                self.events.valid.val() && self.static_ready.val();
            self.frl_dyn[i].front.events.event.next = self.events.event.val();
            self.dynamic_busy.next = !self.frl_dyn[i].front.idle.val();
            self.counted.next = self.frl_dyn[i].front.counted.val();
            self.filtered.next = self.frl_dyn[i].front.filtered.val();

            // FRL_stat's records go first: they are rare, so they cannot starve FRL_dyn's.
            self.frl_dyn[i].records.ready.next =
                self.records.ready.val() && !self.static_record.val();
            self.records.valid.next =
                self.static_record.val() || self.frl_dyn[i].records.valid.val();
            self.records.record.next = self.frl_dyn[i].records.record.val();
            for j in 0..self.frl_stat.count() {
                if self.static_record.val() {
                    self.records.record.next = self.frl_stat[j].records.record.val();
                }
            }

            self.live[i].clock.next = self.clock.val();
            self.live[i].request.next = self.registers.request.val();
            self.frl_dyn[i].live_slot.next = self.live[i].position.val().get_bits::<5>(0);
            self.live[i].record.next = self.frl_dyn[i].live.val();
            self.registers.read_data.next =
                self.registers.read_data.val() | self.live[i].read_data.val();
        }
    }
}
