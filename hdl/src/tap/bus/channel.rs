//! From one channel's transfers to events on the monitor's clock.

use hsc_regmap::{AddressUnit, WatchedBus, transaction};
use rust_hdl::prelude::*;

use super::pins::{ADDRESS_BITS, SOURCE_BITS};
use crate::event::{Event, WIDEST_ADDRESS, WIDEST_ID};
use crate::parts::{Fitted, Parameter};
use crate::tap::crossing::Crossing;
use crate::{bundle, constants};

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

/// Registers each transfer before looking at it, so that the bus bears almost no load. A transfer
/// whose source or address is too wide for the profile is dropped, not aliased.
#[derive(LogicBlock, Settle, Default)]
pub struct Channel<const I: usize, const A: usize> {
    pub bus_clock: Signal<In, Clock>,
    pub transfer: Signal<In, Transfer>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,
    pub dropped: Signal<Out, Bits<8>>,

    sampled: DFF<Transfer>,
    crossing: Fitted<Crossing<I, A>>,
    word: Signal<Local, Bits<ADDRESS_BITS>>,
    made: Signal<Local, Event<I, A>>,
    fits: Signal<Local, Bit>,
    crossed: Signal<Local, Event<WIDEST_ID, WIDEST_ADDRESS>>,
    to_words: Parameter<Bits<2>>,
    types: Types,
}

impl<const I: usize, const A: usize> Channel<I, A> {
    pub fn new(bus: WatchedBus) -> Self {
        Self {
            crossing: Fitted::when(bus.own_clock, Crossing::new),
            to_words: Parameter::new(if bus.address_unit == AddressUnit::Byte { 2_u8 } else { 0 }),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Channel<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, bus_clock, sampled);
        self.sampled.d.next = self.transfer.val();
        self.word.next = self.sampled.q.val().address >> self.to_words.val();
        self.made.next.src = bit_cast::<I, SOURCE_BITS>(self.sampled.q.val().source);
        self.made.next.dst = 0.into();
        self.made.next.addr = bit_cast::<A, ADDRESS_BITS>(self.word.val());
        self.made.next.type_ = self.types.read.val();
        if self.sampled.q.val().lock {
            self.made.next.type_ = self.types.lock.val();
        } else if self.sampled.q.val().write {
            self.made.next.type_ = self.types.write.val();
        }
        self.fits.next = bit_cast::<SOURCE_BITS, I>(self.made.val().src)
            == self.sampled.q.val().source
            && bit_cast::<ADDRESS_BITS, A>(self.made.val().addr) == self.word.val();

        self.valid.next = self.sampled.q.val().happens && self.fits.val();
        self.event.next = self.made.val();
        self.dropped.next = 0.into();
        if self.sampled.q.val().happens && !self.fits.val() {
            self.dropped.next = 1.into();
        }
        for i in 0..self.crossing.count() {
            self.crossing[i].bus_clock.next = self.bus_clock.val();
            self.crossing[i].seen.next = self.sampled.q.val().happens;
            self.crossing[i].spoiled.next = !self.fits.val();
            self.crossing[i].bus_event.next = self.made.val();
            self.crossing[i].clock.next = self.clock.val();
            self.crossing[i].reset.next = self.reset.val();
            self.valid.next = self.crossing[i].valid.val();
            self.dropped.next = self.crossing[i].dropped.val();
            self.crossed.next = self.crossing[i].event.val();
            self.event.next.src = bit_cast::<I, WIDEST_ID>(self.crossed.val().src);
            self.event.next.addr = bit_cast::<A, WIDEST_ADDRESS>(self.crossed.val().addr);
            self.event.next.type_ = self.crossed.val().type_;
        }
    }
}
