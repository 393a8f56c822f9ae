//! A monitor without its tap and its control port.

mod commands;
mod intake;
mod overview;
pub mod page;
mod ring;
pub mod setting;
mod totals;
mod window;

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use self::commands::Commands;
use self::intake::{Intake, TapInput};
use self::overview::Overview;
use self::page::Page;
use self::ring::Ring;
use self::totals::Totals;
use self::window::Window;
use crate::frl_dyn::FrlDyn;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;

/// The event FIFO, the counters, the ring and the registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Monitor<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub tap: TapInput,
    pub registers: RegisterTarget,

    page: Page,
    commands: Commands,
    intake: Intake<I, A>,
    frl_dyn: FrlDyn<I, A, N>,
    live: Window<I, A>,
    ring: Ring<I, A>,
    totals: Totals,
    overview: Overview,
}

impl<const I: usize, const A: usize, const N: usize> Monitor<I, A, N> {
    pub fn new(build: &Build) -> Self {
        Self {
            page: Page::at(reg::identity::OFFSET),
            commands: Commands::new(),
            intake: Intake::new(build.fifo_depth),
            frl_dyn: FrlDyn::new(build.profile, true),
            live: Window::new(reg::live::OFFSET, N as u32, reg::LIVE_STRIDE, build.profile.record),
            ring: Ring::new(build),
            totals: Totals::new(build),
            overview: Overview::new(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Monitor<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, page, commands, intake, frl_dyn, live, ring, totals, overview);
        self.commands.reset.next = self.reset.val();
        self.intake.reset.next = self.commands.clear.val();
        self.frl_dyn.reset.next = self.commands.clear.val();
        self.ring.reset.next = self.commands.clear.val();
        self.totals.reset.next = self.commands.clear.val();
        self.overview.reset.next = self.commands.clear.val();

        TapInput::link(&mut self.tap, &mut self.intake.tap);
        self.frl_dyn.front.events.valid.next = self.intake.valid.val();
        self.frl_dyn.front.events.event.next = self.intake.event.val();
        self.intake.ready.next = self.frl_dyn.front.events.ready.val();
        RecordOutput::<I, A>::join(&mut self.frl_dyn.records, &mut self.ring.records);
        self.totals.counted.next = self.frl_dyn.front.counted.val();
        self.totals.filtered.next = self.frl_dyn.front.filtered.val();
        self.totals.lost.next = self.intake.lost.val();

        self.intake.hold.next = self.commands.hold.val();
        self.intake.will_count.next = self.commands.enabled.val();
        self.commands.quiet.next = self.intake.held.val() && self.frl_dyn.front.idle.val();
        self.frl_dyn.front.init.next = self.commands.init.val();
        self.frl_dyn.front.settings.next = self.commands.settings.val();
        self.frl_dyn.front.swap_all.next = self.commands.swap_all.val();

        self.overview.activity.next.command_pending = self.commands.pending.val();
        self.overview.activity.next.ring_full = !self.ring.records.ready.val();
        self.overview.activity.next.fifo_full = !self.intake.tap.room.val();
        self.overview.activity.next.fifo_busy = self.intake.busy.val();
        self.overview.activity.next.dynamic_busy = !self.frl_dyn.front.idle.val();
        self.overview.ring_filled.next = self.ring.filled.val();
        self.registers.interrupt.next = self.overview.interrupt.val();

        self.page.request.next = self.registers.request.val();
        self.commands.access.next = self.page.access.val();
        self.ring.access.next = self.page.access.val();
        self.totals.access.next = self.page.access.val();
        self.overview.access.next = self.page.access.val();
        self.page.value.next = self.commands.value.val()
            | self.ring.value.val()
            | self.totals.value.val()
            | self.overview.value.val();
        self.ring.request.next = self.registers.request.val();
        self.live.request.next = self.registers.request.val();
        self.frl_dyn.live_slot.next = self.live.position.val().get_bits::<5>(0);
        self.live.record.next = self.frl_dyn.live.val();
        self.registers.read_data.next =
            self.page.read_data.val() | self.ring.read_data.val() | self.live.read_data.val();
    }
}
