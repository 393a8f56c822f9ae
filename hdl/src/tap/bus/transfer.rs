//! What a bus's pins say, and the event that stands for it.

use hsc_regmap::{AddressUnit, SourceBits, WatchedBus, transaction};
use rust_hdl::prelude::*;

use crate::event::{COST_BITS, Event};
use crate::parts::Parameter;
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

bundle! {
    /// What a channel does at that edge besides, for bytes and latency.
    pub struct Detail {
        /// The transfer asks for `units << size` bytes.
        units: Bits<COST_BITS>,
        size: Bits<4>,
        /// A request is on the bus, whether it is taken or not.
        offered: Bit,
        /// With `offered`: it is a burst that will happen at its last beat, and a beat of it is
        /// taken at this edge or was before.
        begun: Bit,
        /// Requests with the same id end in order.
        id: Bits<SOURCE_BITS>,
        /// A request that is no transfer is taken, and will be answered like one.
        uncounted: Bit,
        /// The answers that the transfer gets before its last.
        more_answers: Bits<COST_BITS>,
        /// The transfer was answered before it happened, and has no latency.
        outrun: Bit,
        /// The oldest request with `answer_id` gets an answer, which may be this edge's request.
        answered: Bit,
        answer_id: Bits<SOURCE_BITS>,
        /// With `answered`: it was not carried out, and has no latency.
        failed: Bit,
        /// No request so far will be answered.
        abandoned: Bit,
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

/// Makes the event of a transfer. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct EventMaker<const I: usize, const A: usize> {
    /// `happens` is not read.
    pub transfer: Signal<In, Transfer>,
    /// At a burst's first byte, to node 0.
    pub event: Signal<Out, Event<I, A>>,
    /// No bit of the source or the address was cut off.
    pub fits: Signal<Out, Bit>,

    /// The address in 32-bit words, or in the bus's own if those are wider.
    coarse: Signal<Local, Bits<ADDRESS_BITS>>,
    word: Signal<Local, Bits<ADDRESS_BITS>>,
    made: Signal<Local, Event<I, A>>,
    kept: Signal<Local, Bits<ADDRESS_BITS>>,
    source: Signal<Local, Bits<SOURCE_BITS>>,
    source_at: Parameter<Bits<5>>,
    source_mask: Parameter<Bits<SOURCE_BITS>>,
    first_source: Parameter<Bits<SOURCE_BITS>>,
    shift_down: Parameter<Bits<3>>,
    shift_up: Parameter<Bits<3>>,
    types: Types,
}

impl<const I: usize, const A: usize> EventMaker<I, A> {
    pub fn new(bus: WatchedBus) -> Self {
        let unit_bits = if bus.address_unit == AddressUnit::Byte { 8 } else { bus.data_bits };
        let (unit, word) = (unit_bits.ilog2(), u32::BITS.ilog2());
        Self {
            source_at: Parameter::new(bus.source_bits.map_or(0, SourceBits::low)),
            source_mask: Parameter::new((1_u64 << bus.source_width()) - 1),
            first_source: Parameter::new(bus.first_source.unwrap_or(0)),
            shift_down: Parameter::new(word.saturating_sub(unit)),
            shift_up: Parameter::new(unit.saturating_sub(word)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for EventMaker<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.coarse.next = self.transfer.val().address >> self.shift_down.val();
        self.word.next = self.coarse.val() << self.shift_up.val();
        self.source.next = ((self.transfer.val().source >> self.source_at.val())
            & self.source_mask.val())
            + self.first_source.val();
        self.made.next.src = bit_cast::<I, SOURCE_BITS>(self.source.val());
        self.made.next.dst = 0.into();
        self.made.next.addr = bit_cast::<A, ADDRESS_BITS>(self.word.val());
        self.made.next.type_ = self.types.read.val();
        if self.transfer.val().lock {
            self.made.next.type_ = self.types.lock.val();
        } else if self.transfer.val().write {
            self.made.next.type_ = self.types.write.val();
        }
        self.kept.next = bit_cast::<ADDRESS_BITS, A>(self.made.val().addr);
        self.fits.next = bit_cast::<SOURCE_BITS, I>(self.made.val().src) == self.source.val()
            && (self.kept.val() >> self.shift_up.val()) == self.coarse.val();
        self.event.next = self.made.val();
    }
}
