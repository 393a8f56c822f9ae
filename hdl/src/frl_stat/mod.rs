//! FRL_stat, the static monitor: it counts the events that the user has named.
//!
//! It is written once for the widest events. In a narrower profile the spare bits are constant, and
//! synthesis removes them.

mod bank;
mod counter;
mod event_entry;
mod matcher;
mod page_entry;
mod plug;
mod registers;
mod swapper;
mod tables;
mod timer;
mod top;

use hsc_regmap::Profile;
use hsc_regmap::code::reason;
use hsc_regmap::reg::STAT_ENTRIES as ENTRIES;
use rust_hdl::prelude::*;

use self::bank::Bank;
use self::matcher::Matcher;
pub use self::plug::FrlStatPlug;
use self::registers::Registers;
use self::swapper::{StaticRecord, Swapper};
use self::timer::Timer;
pub use self::top::frl_stat;
use crate::counter::Signalled;
use crate::event::{EventInput, WIDEST_ADDRESS, WIDEST_ID};
use crate::parts::{Fifo, Fitted, Parameter};
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;

/// The clocks from an event's entry until its overflow is in the queue.
const LATENCY: usize = 6;

/// Takes one event and one global event a clock, and stalls only for a flush or a full ring.
#[derive(LogicBlock, Settle, Default)]
pub struct FrlStat<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// While it is low events are taken and ignored, and the tables can be written.
    pub enable: Signal<In, Bit>,
    pub registers: RegisterTarget,
    pub events: EventInput<I, A>,
    /// Moves while `events.ready` is high. A tick of the timer waits for a clock without one.
    pub global: Signal<In, Signalled>,
    /// Counters to swap out, after the events up to this clock's.
    pub swap: Signal<In, Bits<ENTRIES>>,
    /// No event, flush or record is pending, but perhaps for the ticks of a running timer and the
    /// records that are `queued`.
    pub idle: Signal<Out, Bit>,
    /// The finished records that wait for `records`.
    pub queued: Signal<Out, Bits<16>>,
    /// High for one clock for each event that matched an event entry.
    pub counted: Signal<Out, Bit>,
    /// High for one clock for each event that matched none.
    pub filtered: Signal<Out, Bit>,
    pub overflow_index: Signal<Out, Bits<4>>,
    pub records: RecordOutput<I, A>,

    map: Registers,
    matcher: Matcher,
    bank: Bank,
    swapper: Swapper,
    timer: Timer,
    queue: Fitted<Fifo<StaticRecord>>,
    offered: Signal<Local, Bit>,
    leaving: Signal<Local, StaticRecord>,
    /// The stages that hold anything.
    moving: DFF<Bits<LATENCY>>,
    /// The stages that hold more than a tick. A fast timer would never let the others empty.
    working: DFF<Bits<LATENCY>>,
    open: Signal<Local, Bit>,
    from_host: Signal<Local, Bit>,
    raised: Signal<Local, Signalled>,
    overflow: Parameter<Bits<2>>,
}

impl<const I: usize, const A: usize> FrlStat<I, A> {
    /// It has no queue of records if `queue_depth` is 0.
    pub fn new(profile: Profile, queue_depth: u32) -> Self {
        Self {
            queue: Fitted::when(queue_depth > 0, || Fifo::new(queue_depth as usize)),
            map: Registers::new(profile),
            matcher: Matcher::new(profile),
            swapper: Swapper::new(),
            overflow: Parameter::new(reason::OVERFLOW),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for FrlStat<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, moving, working);
        clock!(self, clock, map, matcher, bank, swapper, timer);
        self.map.reset.next = self.reset.val();
        self.matcher.reset.next = self.reset.val();
        self.bank.reset.next = self.reset.val();
        self.swapper.reset.next = self.reset.val();
        self.timer.reset.next = self.reset.val();

        RegisterTarget::link(&mut self.registers, &mut self.map.bus);
        self.map.locked.next = self.enable.val();
        self.matcher.load.next = self.map.load.val();
        self.bank.load.next = self.map.load.val();
        self.bank.look.next = self.map.look.val();
        self.map.live.next = self.bank.live.val();

        self.events.ready.next = !self.swapper.paused.val();
        self.open.next = self.enable.val() && !self.swapper.paused.val();
        self.timer.running.next = self.enable.val();
        self.timer.period.next = self.map.timer_period.val();
        self.from_host.next = self.open.val() && self.global.val().valid;
        self.timer.take.next = !self.swapper.paused.val() && !self.from_host.val();
        self.map.timer_overrun.next = self.timer.overrun.val();
        self.raised.next.valid =
            self.from_host.val() || (self.timer.due.val() && !self.swapper.paused.val());
        self.raised.next.number = self.map.timer_event.val();
        if self.from_host.val() {
            self.raised.next.number = self.global.val().number;
        }

        self.matcher.global.next = self.raised.val();
        self.matcher.valid.next = self.open.val() && self.events.valid.val();
        self.matcher.event.next.src = bit_cast::<WIDEST_ID, I>(self.events.event.val().src);
        self.matcher.event.next.dst = bit_cast::<WIDEST_ID, I>(self.events.event.val().dst);
        self.matcher.event.next.addr = bit_cast::<WIDEST_ADDRESS, A>(self.events.event.val().addr);
        self.matcher.event.next.type_ = self.events.event.val().type_;
        self.counted.next = self.matcher.fired.val().entry.valid;
        self.filtered.next = self.matcher.missed.val();
        self.bank.fired.next = self.matcher.fired.val();

        self.working.d.next = (self.working.q.val() << 1).replace_bit(
            0,
            self.open.val() && (self.events.valid.val() || self.global.val().valid),
        );
        self.moving.d.next = (self.moving.q.val() << 1).replace_bit(
            0,
            self.raised.val().valid || (self.open.val() && self.events.valid.val()),
        );
        self.idle.next = self.swapper.idle.val()
            && !self.working.q.val().any()
            && (self.enable.val() || (!self.timer.due.val() && !self.moving.q.val().any()));

        self.swapper.moving.next = self.moving.q.val().any();
        self.swapper.request.next = self.swap.val();
        self.swapper.overflowed.next = self.bank.overflowed.val();
        self.bank.take.next = self.swapper.take.val();
        self.swapper.taken.next = self.bank.taken.val();

        self.swapper.ready.next = self.records.ready.val();
        self.offered.next = self.swapper.valid.val();
        self.leaving.next = self.swapper.record.val();
        self.queued.next = 0.into();
        for i in 0..self.queue.count() {
            self.queue[i].clock.next = self.clock.val();
            self.queue[i].reset.next = self.reset.val();
            self.queue[i].push.next = self.swapper.valid.val();
            self.queue[i].tail.next = self.swapper.record.val();
            self.swapper.ready.next = !self.queue[i].full.val();
            self.queue[i].pop.next = self.records.ready.val();
            self.offered.next = self.queue[i].head_valid.val();
            self.leaving.next = self.queue[i].head.val();
            self.queued.next = self.queue[i].level.val();
        }

        self.records.valid.next = self.offered.val();
        self.records.record.next.count = self.leaving.val().count;
        self.records.record.next.reason = self.leaving.val().reason;
        self.records.record.next.is_static = true;
        // The counter's index lies where FRL_dyn has the source.
        self.records.record.next.key.src = bit_cast::<I, 4>(self.leaving.val().counter);
        self.records.record.next.key.dst = 0.into();
        self.records.record.next.key.kind = 0.into();
        self.records.record.next.key.base = 0.into();
        // An overflow is announced only as its record leaves, so the host finds it in the ring.
        self.map.counter.next = self.leaving.val().counter;
        self.map.overflow.next = self.offered.val()
            && self.records.ready.val()
            && self.leaving.val().reason == self.overflow.val();
        self.overflow_index.next = self.map.overflow_index.val();

        if self.reset.val() {
            self.moving.d.next = 0.into();
            self.working.d.next = 0.into();
        }
    }
}
