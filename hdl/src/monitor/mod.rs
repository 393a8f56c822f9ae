//! A monitor without its tap and its control port.

mod commands;
mod counters;
mod intake;
mod overview;
mod ring;
mod totals;

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use self::commands::Commands;
use self::counters::Counters;
use self::intake::Intake;
use self::overview::Overview;
use self::ring::Ring;
use self::totals::Totals;
use crate::record::RecordOutput;
use crate::register_bus::{Page, RegisterTarget};
use crate::tap::TapInput;

/// The event FIFO, the counters, the ring and the registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Monitor<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub tap: TapInput<I, A>,
    pub registers: RegisterTarget,

    page: Page,
    commands: Commands,
    intake: Intake<I, A>,
    counters: Counters<I, A>,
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
            counters: Counters::new::<N>(build),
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
        clock!(self, clock, page, commands, intake, counters, ring, totals, overview);
        self.commands.reset.next = self.reset.val();
        self.intake.reset.next = self.commands.clear.val();
        self.counters.reset.next = self.commands.clear.val();
        self.ring.reset.next = self.commands.clear.val();
        self.totals.reset.next = self.commands.clear.val();
        self.overview.reset.next = self.commands.clear.val();

        TapInput::<I, A>::link(&mut self.tap, &mut self.intake.tap);
        self.counters.all.events.valid.next = self.intake.valid.val();
        self.counters.all.events.event.next = self.intake.event.val();
        self.intake.ready.next = self.counters.all.events.ready.val();
        RecordOutput::<I, A>::join(&mut self.counters.all.records, &mut self.ring.records);
        self.totals.counted.next = self.counters.all.counted.val();
        self.totals.filtered.next = self.counters.all.filtered.val();
        self.totals.lost.next = self.intake.lost.val();

        self.intake.hold.next = self.commands.pending.val();
        self.intake.will_count.next = self.commands.will_count.val();
        self.commands.quiet.next = self.intake.held.val() && !self.counters.all.busy.val();
        self.counters.all.orders.next = self.commands.orders.val();

        self.overview.activity.next.command_pending = self.commands.pending.val();
        self.overview.activity.next.ring_full = !self.ring.records.ready.val();
        self.overview.activity.next.fifo_full = !self.intake.tap.room.val();
        self.overview.activity.next.fifo_busy = self.intake.busy.val();
        self.overview.activity.next.counters = self.counters.status.val();
        self.overview.overflowed.next = self.counters.all.registers.interrupt.val();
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
        self.intake.request.next = self.registers.request.val();
        self.ring.request.next = self.registers.request.val();
        self.counters.all.registers.request.next = self.registers.request.val();
        self.registers.read_data.next = self.page.read_data.val()
            | self.tap.read_data.val()
            | self.ring.read_data.val()
            | self.counters.all.registers.read_data.val();
    }
}
