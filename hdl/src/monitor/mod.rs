//! A monitor without its tap and its control port.
//!
//! Each counter has a side of its own, so that none waits for another: [`Queued`],
//! [`StaticSide`] and [`MapSide`].

mod commands;
mod intake;
mod map_side;
mod outlet;
mod overview;
mod pointers;
mod queued;
mod ring;
mod static_side;
mod totals;
mod turn;
mod word_merger;
mod word_ring;

use hsc_regmap::{Build, Monitors, reg};
use rust_hdl::prelude::*;

use self::commands::Commands;
use self::intake::Arrival;
use self::map_side::MapSide;
use self::outlet::Outlet;
use self::overview::{Activity, Overview};
use self::queued::Queued;
use self::static_side::StaticSide;
pub use self::totals::Total;
use self::totals::{Increase, Totals};
use crate::event::Cost;
use crate::parts::{Fitted, Parameter};
use crate::record::{RecordOutput, WordOutput};
use crate::register_bus::{Page, RegisterTarget};
use crate::tap::{Books, LaneInput, TapInput};

/// The pins that can start and stop FRL_map. They may be on any clock.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct CuePins {
    /// Starts the counting, if `map_mode` says so.
    pub start: Signal<In, Bit>,
    /// Stops it, likewise.
    pub stop: Signal<In, Bit>,
}

/// The counters, the ring and the registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Monitor<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub tap: TapInput<I, A>,
    pub registers: RegisterTarget,
    /// With FRL_map.
    pub map: Fitted<CuePins>,

    page: Page,
    commands: Commands,
    queued: Fitted<Queued<I, A>>,
    static_side: Fitted<StaticSide<I, A>>,
    map_side: Fitted<MapSide<I, A>>,
    outlet: Outlet<I, A>,
    totals: Totals,
    overview: Overview,
    clear: Signal<Local, Bit>,
    quiet: Signal<Local, Bit>,
    arrival: Signal<Local, Arrival<I, A>>,
    activity: Signal<Local, Activity>,
    increase: Signal<Local, Increase>,
    books: Signal<Local, Books>,
    at_rest: Parameter<Activity>,
    no_increase: Parameter<Increase>,
    no_cost: Parameter<Cost>,
    has_dynamic: Parameter<Bit>,
}

impl<const I: usize, const A: usize, const N: usize> Monitor<I, A, N> {
    pub fn new(build: &Build) -> Self {
        let static_alone = build.monitors == Monitors::Static;
        let static_beside = build.monitors.has_static() && !static_alone;
        let has_queued = build.monitors.has_dynamic() || static_alone;
        let tap = TapInput::new(build);
        let has_map = build.monitors.has_map();
        Self {
            map: Fitted::when(has_map, CuePins::default),
            page: Page::at(reg::identity::OFFSET),
            commands: Commands::new(),
            queued: Fitted::when(has_queued, || Queued::new::<N>(build)),
            static_side: Fitted::when(static_beside, || StaticSide::new(build)),
            map_side: Fitted::when(has_map, || MapSide::new(build, tap.lanes.count() > 0)),
            tap,
            outlet: Outlet::new(build),
            totals: Totals::new(build, static_beside),
            overview: Overview::new(build),
            has_dynamic: Parameter::flag(build.monitors.has_dynamic()),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Monitor<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, page, commands, outlet, totals, overview);
        self.commands.reset.next = self.reset.val();
        self.clear.next = self.commands.clear.val();
        self.outlet.reset.next = self.clear.val();
        self.totals.reset.next = self.clear.val();
        self.overview.reset.next = self.clear.val();

        self.page.request.next = self.registers.request.val();
        self.commands.access.next = self.page.access.val();
        self.outlet.access.next = self.page.access.val();
        self.totals.access.next = self.page.access.val();
        self.overview.access.next = self.page.access.val();
        self.page.value.next = self.commands.value.val()
            | self.outlet.value.val()
            | self.totals.value.val()
            | self.overview.value.val();
        self.tap.request.next = self.registers.request.val();
        self.outlet.request.next = self.registers.request.val();
        self.registers.read_data.next =
            self.page.read_data.val() | self.tap.read_data.val() | self.outlet.read_data.val();
        self.overview.ring_filled.next = self.outlet.filled.val();
        self.registers.interrupt.next = self.overview.interrupt.val();

        self.arrival.next.valid = self.tap.valid.val();
        self.arrival.next.event = self.tap.event.val();
        self.arrival.next.fits = self.tap.fits.val();
        self.arrival.next.dropped = self.tap.dropped.val();
        self.arrival.next.passed = self.tap.passed.val();
        self.tap.order.next.pending = self.commands.pending.val();
        self.tap.order.next.counts_behind = self.commands.wanted.val().enable && !self.clear.val();

        // What holds where no side says otherwise.
        self.tap.order.next.counts_ahead = false;
        self.activity.next = self.at_rest.val();
        self.activity.next.command_pending = self.commands.pending.val();
        self.activity.next.ring_full = self.outlet.full.val();
        self.increase.next = self.no_increase.val();
        self.overview.overflowed.next = false;
        self.quiet.next = true;
        self.commands.others_done.next = true;
        self.commands.replaced.next = false;
        self.commands.wiping.next = false;
        self.books.next.refusing = false;

        for i in 0..self.queued.count() {
            self.queued[i].clock.next = self.clock.val();
            self.queued[i].reset.next = self.clear.val();
            self.queued[i].tap.next = self.arrival.val();
            self.queued[i].pending.next = self.commands.pending.val();
            self.queued[i].will_count.next = self.commands.wanted.val().enable;
            self.queued[i].orders.next = self.commands.orders.val();
            self.queued[i].registers.request.next = self.registers.request.val();
            self.registers.read_data.next =
                self.registers.read_data.val() | self.queued[i].registers.read_data.val();
            self.overview.overflowed.next = self.queued[i].registers.interrupt.val();
            self.quiet.next = self.queued[i].quiet.val();
            self.tap.order.next.counts_ahead = self.queued[i].counting.val() && !self.clear.val();
            self.activity.next.fifo_full = !self.queued[i].room.val();
            self.books.next.refusing = !self.queued[i].room.val();
            self.activity.next.fifo_busy = self.queued[i].fifo_busy.val();
            self.activity.next.dynamic_busy = self.queued[i].busy.val() && self.has_dynamic.val();
            self.activity.next.static_busy = self.queued[i].busy.val() && !self.has_dynamic.val();
            self.increase.next.counted =
                self.increase.val().counted.replace_bit(0, self.queued[i].counted.val());
            self.increase.next.filtered =
                self.increase.val().filtered.replace_bit(0, self.queued[i].filtered.val());
            self.increase.next.judged = self.increase.val().counted | self.increase.val().filtered;
            self.increase.next.lost = self.queued[i].lost.val();
        }
        // FRL_stat's records are rare, and go first.
        for i in self.static_side.count()..self.outlet.records.len() {
            RecordOutput::<I, A>::join(&mut self.queued[0].records, &mut self.outlet.records[i]);
        }

        for i in 0..self.static_side.count() {
            self.static_side[i].clock.next = self.clock.val();
            self.static_side[i].reset.next = self.clear.val();
            self.static_side[i].tap.next = self.arrival.val();
            self.static_side[i].pending.next = self.commands.pending.val();
            self.static_side[i].wanted.next = self.commands.wanted.val();
            self.static_side[i].registers.request.next = self.registers.request.val();
            self.registers.read_data.next =
                self.registers.read_data.val() | self.static_side[i].registers.read_data.val();
            self.overview.overflowed.next = self.static_side[i].registers.interrupt.val();
            self.commands.others_done.next = self.static_side[i].done.val();
            self.tap.order.next.counts_ahead =
                self.static_side[i].counting.val() && !self.clear.val();
            self.activity.next.fifo_full =
                self.activity.val().fifo_full || !self.static_side[i].room.val();
            self.activity.next.fifo_busy =
                self.activity.val().fifo_busy || self.static_side[i].fifo_busy.val();
            self.activity.next.static_busy = self.static_side[i].busy.val();
            self.increase.next.static_lost = self.static_side[i].lost.val();
            RecordOutput::<I, A>::join(
                &mut self.static_side[i].records,
                &mut self.outlet.records[i],
            );
        }
        self.tap.room.next = !self.activity.val().fifo_full;

        for i in 0..self.map_side.count() {
            self.map_side[i].clock.next = self.clock.val();
            self.map_side[i].reset.next = self.clear.val();
            self.map_side[i].tap.next = self.arrival.val();
            self.map_side[i].cost.next = self.no_cost.val();
            for j in 0..self.tap.cost.count() {
                self.map_side[i].cost.next = self.tap.cost[j].val();
            }
            for j in 0..self.tap.lanes.count() {
                LaneInput::<I, A>::link(&mut self.tap.lanes[j], &mut self.map_side[i].lanes[j]);
            }
            self.map_side[i].start.next = self.map[i].start.val();
            self.map_side[i].stop.next = self.map[i].stop.val();
            self.map_side[i].pending.next = self.commands.pending.val();
            self.map_side[i].wanted.next = self.commands.wanted.val();
            self.map_side[i].registers.request.next = self.registers.request.val();
            self.registers.read_data.next =
                self.registers.read_data.val() | self.map_side[i].registers.read_data.val();
            WordOutput::join(&mut self.map_side[i].words, &mut self.outlet.words[i]);

            // FRL_dyn's turn comes after FRL_map's, which decides who counts.
            self.quiet.next = self.quiet.val() && self.map_side[i].done.val();
            self.commands.replaced.next = self.map_side[i].selected.val();
            self.commands.wiping.next = self.map_side[i].wiping.val();
            self.activity.next.command_pending =
                self.commands.pending.val() || self.map_side[i].wiping.val();
            self.activity.next.map_busy = self.map_side[i].busy.val();
            self.activity.next.sweeping = self.map_side[i].sweeping.val();
            if self.map_side[i].selected.val() && !self.map_side[i].room.val() {
                self.tap.room.next = false;
            }
            // Alone, it speaks for the single stream.
            for j in self.outlet.records.len()..1 {
                self.tap.order.next.counts_ahead =
                    self.map_side[j].counting.val() && !self.clear.val();
            }

            self.increase.next.counted =
                self.increase.val().counted + self.map_side[i].counted.val();
            self.increase.next.filtered =
                self.increase.val().filtered + self.map_side[i].filtered.val();
            self.increase.next.judged = self.increase.val().counted + self.increase.val().filtered;
            if self.map_side[i].has_the_losses.val() {
                self.increase.next.lost = self.map_side[i].lost.val();
            }
        }

        self.books.next.clear = self.clear.val();
        self.books.next.snapshot = self.totals.copy.val();
        for i in 0..self.tap.books.count() {
            self.tap.books[i].next = self.books.val();
        }
        self.commands.quiet.next = self.quiet.val();
        self.overview.activity.next = self.activity.val();
        self.totals.increase.next = self.increase.val();
    }
}
