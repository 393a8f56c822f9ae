//! FRL_map, the counter that gives up resolution and never a count.

mod bank;
mod cues;
mod lane;
mod options;
mod outlet;
mod token;
mod top;
mod trim;
mod watch;

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use self::bank::Bank;
use self::cues::Cues;
use self::lane::Lane;
use self::options::Options;
use self::outlet::Outlet;
pub use self::top::frl_map;
use self::watch::Watch;
use crate::counter::Settings;
use crate::event::Sample;
use crate::record::WordOutput;
use crate::register_bus::{Page, RegisterTarget};

/// Counts two events in every clock, and never stalls.
#[derive(LogicBlock, Settle, Default)]
pub struct FrlMap<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Disables it, and starts a wipe of the table.
    pub reset: Signal<In, Bit>,
    /// Taken in every clock. Each lane has a bank of its own.
    pub first: Signal<In, Sample<I, A>>,
    pub second: Signal<In, Sample<I, A>>,
    /// Takes `enable`, `settings` and `map_mode`, after the samples of its own clock. It is ignored
    /// while `wiping`.
    pub init: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub settings: Signal<In, Settings>,
    /// Starts a sweep, or starts it again, likewise.
    pub sweep: Signal<In, Bit>,
    /// The pins that start and stop the counting, on this clock. Their clock's samples count.
    pub start: Signal<In, Bit>,
    pub stop: Signal<In, Bit>,
    /// The `map_` and `watch_` registers.
    pub registers: RegisterTarget,
    pub words: WordOutput,
    /// It counts, and FRL_dyn does not. From the clock after `init`.
    pub selected: Signal<Out, Bit>,
    /// The samples of this clock and the next stay at their granularity.
    pub room: Signal<Out, Bit>,
    /// The samples of three clocks ago that were counted, and those that were left out.
    pub counted: Signal<Out, Bits<2>>,
    pub filtered: Signal<Out, Bits<2>>,
    /// From the clock after `reset` until the table is empty.
    pub wiping: Signal<Out, Bit>,
    /// From the clock after `sweep` until all that was counted before it has left.
    pub sweeping: Signal<Out, Bit>,
    /// While it wipes or sweeps, or an event or a record is on its way.
    pub busy: Signal<Out, Bit>,
    /// Low from the clock after `init` or `sweep` until the samples ahead of it have been reported.
    pub settled: Signal<Out, Bit>,

    page: Page,
    options: Options<A>,
    watch: Watch<A>,
    cues: Cues,
    lane: [Lane<I, A>; 2],
    bank: Vec<Bank<I, A>>,
    outlet: Outlet<I, A>,
    /// Bit n: there was a `sweep`, or either order, n + 1 clocks ago.
    sweeps: DFF<Bits<3>>,
    orders: DFF<Bits<4>>,
    is_sweeping: DFF<Bit>,
    /// Something was counted since the last sweep began.
    touched: DFF<Bit>,
    /// An event or a record was on its way in the clock before.
    working: DFF<Bit>,
    any_lane_busy: Signal<Local, Bit>,
    none: Signal<Local, Bits<2>>,
}

impl<const I: usize, const A: usize> FrlMap<I, A> {
    pub fn new(build: &Build) -> Self {
        Self {
            page: Page::at(reg::map_capability::OFFSET),
            options: Options::new(build),
            watch: Watch::new(build.profile.id_bits),
            lane: [Lane::new(build), Lane::new(build)],
            bank: (0..2).map(|_| Bank::new(build)).collect(),
            outlet: Outlet::new(build),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for FrlMap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sweeps, orders, is_sweeping, touched, working);
        clock!(self, clock, page, options, watch, cues, outlet);
        self.wiping.next = self.bank[0].wiping.val();
        self.any_lane_busy.next = self.lane[0].busy.val() || self.lane[1].busy.val();

        self.page.request.next = self.registers.request.val();
        self.page.value.next = self.options.value.val() | self.watch.value.val();
        self.registers.read_data.next = self.page.read_data.val();
        self.registers.interrupt.next = false;
        self.options.reset.next = self.reset.val();
        self.options.access.next = self.page.access.val();
        self.options.init.next = self.init.val() && !self.wiping.val();
        self.options.enable.next = self.enable.val();
        self.options.settings.next = self.settings.val();
        self.options.running.next = self.cues.started.val();
        self.options.empty.next = !(self.touched.q.val()
            || self.is_sweeping.q.val()
            || self.any_lane_busy.val()
            || (self.options.choices.val().enabled
                && (self.first.val().valid || self.second.val().valid)));
        self.selected.next = self.options.choices.val().selected;
        self.watch.reset.next = self.reset.val();
        self.watch.access.next = self.page.access.val();
        self.watch.enabled.next = self.options.choices.val().enabled;

        self.cues.reset.next = self.reset.val();
        self.cues.init.next = self.init.val() && !self.wiping.val();
        self.cues.choices.next = self.options.choices.val();
        self.cues.start_pin.next = self.start.val();
        self.cues.stop_pin.next = self.stop.val();
        self.cues.start_address.next = self.lane[0].starts.val() || self.lane[1].starts.val();
        self.cues.stop_address.next = self.lane[0].stops.val() || self.lane[1].stops.val();

        self.lane[0].sample.next = self.first.val();
        self.lane[1].sample.next = self.second.val();
        self.bank[0].taken.next = self.outlet.taken.val().get_bits::<2>(0);
        self.bank[1].taken.next = self.outlet.taken.val().get_bits::<2>(2);
        for i in 0..2 {
            self.lane[i].clock.next = self.clock.val();
            self.lane[i].reset.next = self.reset.val();
            self.lane[i].choices.next = self.options.choices.val();
            self.lane[i].kept.next = self.options.kept.val();
            self.lane[i].marks.next = self.watch.marks.val();
            self.watch.source[i].next = self.lane[i].source.val();
            self.lane[i].ignored.next = self.watch.ignored[i].val();
            self.lane[i].running.next = self.cues.running.val();

            self.bank[i].clock.next = self.clock.val();
            self.bank[i].reset.next = self.reset.val();
            self.bank[i].kept.next = self.options.kept.val();
            self.bank[i].token.next = self.lane[i].token.val();
            self.bank[i].event_is_next.next = self.lane[i].event_is_next.val();
            self.bank[i].sweep.next = self.sweeps.q.val().get_bit(2);
            self.outlet.finding[2 * i].next = self.bank[i].spilled.val();
            self.outlet.finding[2 * i + 1].next = self.bank[i].swept.val();
        }
        self.none.next = 0.into();
        self.counted.next =
            self.none.val() + self.lane[0].token.val().valid + self.lane[1].token.val().valid;
        self.filtered.next =
            self.none.val() + self.lane[0].filtered.val() + self.lane[1].filtered.val();
        self.room.next = self.bank[0].room.val() && self.bank[1].room.val();

        self.outlet.reset.next = self.reset.val() || self.wiping.val();
        self.outlet.range_log2.next = self.options.range_log2.val();
        WordOutput::link(&mut self.words, &mut self.outlet.words);

        self.sweeps.d.next =
            (self.sweeps.q.val() << 1).replace_bit(0, self.sweep.val() && !self.wiping.val());
        self.orders.d.next =
            (self.orders.q.val() << 1).replace_bit(0, self.sweep.val() || self.init.val());
        self.settled.next = !self.orders.q.val().any();
        self.is_sweeping.d.next = (self.sweep.val() && !self.wiping.val())
            || self.sweeps.q.val().any()
            || self.bank[0].sweeping.val()
            || self.bank[1].sweeping.val()
            || (self.is_sweeping.q.val() && self.outlet.words.valid.val());
        self.sweeping.next = self.is_sweeping.q.val();
        self.touched.d.next =
            !self.sweeps.q.val().get_bit(2) && (self.touched.q.val() || self.counted.val().any());
        self.working.d.next = self.any_lane_busy.val()
            || self.bank[0].busy.val()
            || self.bank[1].busy.val()
            || self.outlet.words.valid.val();
        self.busy.next = self.any_lane_busy.val()
            || self.working.q.val()
            || self.is_sweeping.q.val()
            || self.wiping.val();

        if self.reset.val() {
            self.sweeps.d.next = 0.into();
            self.is_sweeping.d.next = false;
            self.touched.d.next = false;
        }
    }
}
