//! From one channel's transfers to events on the monitor's clock.

use hsc_regmap::{AddressUnit, WatchedBus, transaction};
use rust_hdl::prelude::*;

use crate::event::Event;
use crate::parts::{Fitted, Parameter};
use crate::tap::crossing::Crossing;
use crate::tap::order::{LossGate, Order};
use crate::{bundle, constants};

pub const ADDRESS_BITS: usize = WatchedBus::MOST_ADDRESS_BITS as usize;
pub const SOURCE_BITS: usize = WatchedBus::MOST_ID_BITS as usize;

bundle! {
    /// What a channel does at one edge.
    pub struct Transfer {
        happens: Bit,
        write: Bit,
        lock: Bit,
        source: Bits<SOURCE_BITS>,
        address: Bits<ADDRESS_BITS>,
    }
}

const OUTGOING_REQUEST: u16 = transaction::OUTGOING | transaction::REQUEST;

constants! {
    struct Types {
        read: 9 = transaction::READ | OUTGOING_REQUEST,
        write: 9 = transaction::WRITE | OUTGOING_REQUEST,
        lock: 9 = transaction::LOCK | OUTGOING_REQUEST,
    }
}

/// Makes events of transfers. One whose source or address is too wide for the profile is dropped,
/// not aliased.
///
/// On the monitor's clock it registers each transfer before looking at it. On another, a transfer
/// enters the crossing at its own edge, which may be that clock's last.
#[derive(LogicBlock, Settle, Default)]
pub struct Channel<const I: usize, const A: usize> {
    pub bus_clock: Signal<In, Clock>,
    pub transfer: Signal<In, Transfer>,
    pub clock: Signal<In, Clock>,
    pub order: Signal<In, Order>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,
    pub lost: Signal<Out, Bits<8>>,
    /// The events ahead of the pending command have left in earlier clocks.
    pub behind: Signal<Out, Bit>,
    /// Keeps the next event in the crossing.
    pub pause: Signal<In, Bit>,

    sampled: Fitted<DFF<Transfer>>,
    crossing: Fitted<Crossing<I, A>>,
    gate: LossGate,
    taken: Signal<Local, Transfer>,
    /// The address in 32-bit words, or in the bus's own if those are wider.
    coarse: Signal<Local, Bits<ADDRESS_BITS>>,
    word: Signal<Local, Bits<ADDRESS_BITS>>,
    kept: Signal<Local, Bits<ADDRESS_BITS>>,
    made: Signal<Local, Event<I, A>>,
    fits: Signal<Local, Bit>,
    shift_down: Parameter<Bits<3>>,
    shift_up: Parameter<Bits<3>>,
    types: Types,
}

impl<const I: usize, const A: usize> Channel<I, A> {
    pub fn new(bus: WatchedBus) -> Self {
        let unit_bits = if bus.address_unit == AddressUnit::Byte { 8 } else { bus.data_bits };
        let (unit, word) = (unit_bits.ilog2(), u32::BITS.ilog2());
        Self {
            sampled: Fitted::when(!bus.own_clock, DFF::default),
            crossing: Fitted::when(bus.own_clock, Crossing::new),
            shift_down: Parameter::new(word.saturating_sub(unit)),
            shift_up: Parameter::new(unit.saturating_sub(word)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Channel<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.taken.next = self.transfer.val();
        for i in 0..self.sampled.count() {
            self.sampled[i].clock.next = self.bus_clock.val();
            self.sampled[i].d.next = self.transfer.val();
            self.taken.next = self.sampled[i].q.val();
        }
        self.coarse.next = self.taken.val().address >> self.shift_down.val();
        self.word.next = self.coarse.val() << self.shift_up.val();
        self.made.next.src = bit_cast::<I, SOURCE_BITS>(self.taken.val().source);
        self.made.next.dst = 0.into();
        self.made.next.addr = bit_cast::<A, ADDRESS_BITS>(self.word.val());
        self.made.next.type_ = self.types.read.val();
        if self.taken.val().lock {
            self.made.next.type_ = self.types.lock.val();
        } else if self.taken.val().write {
            self.made.next.type_ = self.types.write.val();
        }
        self.kept.next = bit_cast::<ADDRESS_BITS, A>(self.made.val().addr);
        self.fits.next = bit_cast::<SOURCE_BITS, I>(self.made.val().src) == self.taken.val().source
            && (self.kept.val() >> self.shift_up.val()) == self.coarse.val();

        self.valid.next = self.taken.val().happens && self.fits.val();
        self.event.next = self.made.val();
        // A command is pending two clocks after its write, when `sampled` has the next transfer.
        self.behind.next = self.order.val().pending;
        self.gate.order.next = self.order.val();
        self.gate.behind.next = self.order.val().pending;
        self.gate.dropped.next = 0.into();
        if self.taken.val().happens && !self.fits.val() {
            self.gate.dropped.next = 1.into();
        }
        for i in 0..self.crossing.count() {
            self.crossing[i].bus_clock.next = self.bus_clock.val();
            self.crossing[i].seen.next = self.taken.val().happens;
            self.crossing[i].spoiled.next = !self.fits.val();
            self.crossing[i].bus_event.next = self.made.val();
            self.crossing[i].clock.next = self.clock.val();
            // It empties itself. A reset would wait for a stopped clock, and then miss transfers.
            self.crossing[i].reset.next = false;
            self.crossing[i].pending.next = self.order.val().pending;
            self.crossing[i].pause.next = self.pause.val();
            self.behind.next = self.crossing[i].behind.val();
            self.valid.next = self.crossing[i].valid.val();
            self.gate.dropped.next = self.crossing[i].dropped.val();
            self.gate.behind.next = self.crossing[i].dropped_behind.val();
            self.event.next = self.crossing[i].event.val();
            // Synthesis need not find out that the crossing's RAM holds only zeros there.
            self.event.next.dst = 0.into();
        }
        self.lost.next = self.gate.lost.val();
    }
}
