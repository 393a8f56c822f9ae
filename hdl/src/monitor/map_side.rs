//! FRL_map in a monitor.

use hsc_regmap::reg::map_mode;
use hsc_regmap::{Build, transaction};
use rust_hdl::prelude::*;

use super::intake::Arrival;
use super::turn::Turn;
use crate::constants;
use crate::counter::Orders;
use crate::event::Cost;
use crate::frl_map::FrlMap;
use crate::parts::{Fitted, Synchronizer};
use crate::record::WordOutput;
use crate::register_bus::{Page, RegisterTarget, Setting};
use crate::tap::{LaneInput, Order};

constants! {
    struct Fixed {
        writes: 9 = transaction::WRITES,
        select_at: 5 = map_mode::SELECT.lsb,
    }
}

/// Gives FRL_map each event and each command in the clock in which it arrives. Nothing queues, so
/// only what the tap cannot deliver is lost.
#[derive(LogicBlock, Settle, Default)]
pub struct MapSide<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The tap's single stream, which is not read if it has lanes.
    pub tap: Signal<In, Arrival<I, A>>,
    /// What the event of that stream cost.
    pub cost: Signal<In, Cost>,
    /// A bus tap's lanes.
    pub lanes: Fitted<LaneInput<I, A>>,
    /// The pin `map_start`, on any clock.
    pub start: Signal<In, Bit>,
    /// The pin `map_stop`, likewise.
    pub stop: Signal<In, Bit>,
    /// An event of this clock would not be coarsened.
    pub room: Signal<Out, Bit>,
    /// The monitor is enabled for the event of this clock.
    pub counting: Signal<Out, Bit>,
    /// FRL_map counts, and not FRL_dyn. It follows INIT before `done`.
    pub selected: Signal<Out, Bit>,
    /// The tap's losses are FRL_map's. It follows an INIT that enables as soon as that is pending.
    pub has_the_losses: Signal<Out, Bit>,
    /// The events counted in one clock.
    pub counted: Signal<Out, Bits<16>>,
    /// Those left out.
    pub filtered: Signal<Out, Bits<16>>,
    /// The events lost in the clock before.
    pub lost: Signal<Out, Bits<16>>,
    /// A command is pending.
    pub pending: Signal<In, Bit>,
    /// What it asks for.
    pub wanted: Signal<In, Orders>,
    /// FRL_map has taken it, and has counted the events ahead of it. A sweep goes on.
    pub done: Signal<Out, Bit>,
    /// It is still emptying its table after a reset.
    pub wiping: Signal<Out, Bit>,
    /// Its sweep has not ended.
    pub sweeping: Signal<Out, Bit>,
    /// It is working on an event, a sweep or a record.
    pub busy: Signal<Out, Bit>,
    /// FRL_map's registers.
    pub registers: RegisterTarget,
    /// Its records.
    pub words: WordOutput,

    frl_map: FrlMap<I, A>,
    turn: Turn,
    pins: [Synchronizer<Bit>; 2],
    enabled: DFF<Bit>,
    losses: DFF<Bits<16>>,
    /// Beside FRL_dyn, a copy of `map_mode`: a tap must know who will count before FRL_map does.
    page: Fitted<Page>,
    mode: Fitted<Setting>,
    is_write: Signal<Local, Bit>,
    arriving: Signal<Local, Bit>,
    dropped: Signal<Local, Bits<8>>,
    too_wide: Signal<Local, Bit>,
    order: Signal<Local, Order>,
    fixed: Fixed,
}

impl<const I: usize, const A: usize> MapSide<I, A> {
    pub fn new(build: &Build, has_lanes: bool) -> Self {
        let has_rival = build.monitors.has_dynamic();
        Self {
            lanes: Fitted::when(has_lanes, LaneInput::default),
            frl_map: FrlMap::new(build),
            page: Fitted::when(has_rival, || Page::at(map_mode::OFFSET)),
            mode: Fitted::when(has_rival, || Setting::new(map_mode::REGISTER)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for MapSide<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, enabled, losses);
        clock!(self, clock, frl_map, turn);
        self.frl_map.reset.next = self.reset.val();
        RegisterTarget::link(&mut self.registers, &mut self.frl_map.registers);
        WordOutput::link(&mut self.words, &mut self.frl_map.words);
        self.room.next = self.frl_map.room.val();
        self.selected.next = self.frl_map.selected.val();
        self.counted.next = bit_cast::<16, 2>(self.frl_map.counted.val());
        self.filtered.next = bit_cast::<16, 2>(self.frl_map.filtered.val());
        self.wiping.next = self.frl_map.wiping.val();
        self.sweeping.next = self.frl_map.sweeping.val();
        self.busy.next = self.frl_map.busy.val();
        self.counting.next = self.enabled.q.val();
        self.lost.next = self.losses.q.val();

        for i in 0..2 {
            self.pins[i].clock.next = self.clock.val();
        }
        self.pins[0].foreign.next = self.start.val();
        self.pins[1].foreign.next = self.stop.val();
        self.frl_map.start.next = self.pins[0].safe.val();
        self.frl_map.stop.next = self.pins[1].safe.val();

        self.turn.reset.next = self.reset.val();
        self.turn.pending.next = self.pending.val();
        self.turn.wanted.next = self.wanted.val();
        self.turn.ready.next = self.tap.val().passed;
        self.turn.settled.next = self.frl_map.settled.val();
        self.done.next = self.turn.done.val();
        self.frl_map.init.next = self.turn.orders.val().init;
        self.frl_map.enable.next = self.turn.orders.val().enable;
        self.frl_map.settings.next = self.turn.orders.val().settings;
        self.frl_map.sweep.next = self.turn.orders.val().swap_all;
        if self.turn.orders.val().init {
            self.enabled.d.next = self.turn.orders.val().enable;
        }
        if self.reset.val() {
            self.enabled.d.next = false;
        }

        self.has_the_losses.next = self.frl_map.selected.val();
        for i in 0..self.mode.count() {
            self.page[i].clock.next = self.clock.val();
            self.page[i].request.next = self.registers.request.val();
            self.page[i].value.next = 0.into();
            self.mode[i].clock.next = self.clock.val();
            self.mode[i].reset.next = self.reset.val();
            self.mode[i].access.next = self.page[i].access.val();
            if self.pending.val()
                && self.wanted.val().init
                && self.wanted.val().enable
                && !self.turn.done.val()
            {
                self.has_the_losses.next =
                    self.mode[i].word.val().get_bit(self.fixed.select_at.val().index());
            }
        }

        self.is_write.next = (self.tap.val().event.type_ & self.fixed.writes.val()).any();
        self.arriving.next = self.tap.val().valid && self.tap.val().fits;
        self.frl_map.first.next.valid = self.arriving.val() && !self.is_write.val();
        self.frl_map.second.next.valid = self.arriving.val() && self.is_write.val();
        self.frl_map.first.next.event = self.tap.val().event;
        self.frl_map.second.next.event = self.tap.val().event;
        self.frl_map.first.next.cost = self.cost.val();
        self.frl_map.second.next.cost = self.cost.val();
        self.dropped.next = self.tap.val().dropped;
        self.too_wide.next = self.enabled.q.val() && self.tap.val().valid && !self.tap.val().fits;

        for i in 0..self.lanes.count() {
            self.order.next.pending = self.pending.val();
            self.order.next.counts_ahead =
                self.enabled.q.val() && self.selected.val() && !self.reset.val();
            self.order.next.counts_behind =
                self.wanted.val().enable && self.has_the_losses.val() && !self.reset.val();
            self.lanes[i].order.next = self.order.val();
            self.turn.ready.next = self.lanes[i].passed.val();
            self.frl_map.first.next = self.lanes[i].first.val();
            self.frl_map.second.next = self.lanes[i].second.val();
            self.dropped.next = self.lanes[i].dropped.val();
            self.too_wide.next = false;
        }
        self.losses.d.next = bit_cast::<16, 8>(self.dropped.val()) + self.too_wide.val();
        if self.reset.val() {
            self.losses.d.next = 0.into();
        }
    }
}
