//! Makes an event of each packet, and gives a response its request's address and operation.

use hsc_regmap::blink::{self, command};
use hsc_regmap::transaction;
use rust_hdl::prelude::*;

use super::framer::Header;
use crate::event::{Event, TYPE_BITS};
use crate::parts::Ram;
use crate::{bundle, constants};

bundle! {
    /// A request that awaits its response. The slot and the two ids imply its transaction id.
    struct Open<I, A> {
        // None of the three is set in a free slot.
        read: Bit,
        write: Bit,
        lock: Bit,
        requester: Bits<I>,
        responder: Bits<I>,
        address: Bits<A>,
    }
}

constants! {
    struct Commands {
        read: 6 = command::READ,
        write: 6 = command::WRITE,
        lock: 6 = command::LOCK,
        moves: 6 = command::MOVE,
    }
}

constants! {
    struct TypeBits {
        read: 4 = transaction::READ.trailing_zeros(),
        write: 4 = transaction::WRITE.trailing_zeros(),
        lock: 4 = transaction::LOCK.trailing_zeros(),
        moves: 4 = transaction::MOVE.trailing_zeros(),
        request: 4 = transaction::REQUEST.trailing_zeros(),
        response: 4 = transaction::RESPONSE.trailing_zeros(),
        outgoing: 4 = transaction::OUTGOING.trailing_zeros(),
        incoming: 4 = transaction::INCOMING.trailing_zeros(),
    }
}

constants! {
    struct Hash {
        requester_shift: 8 = blink::REQUESTER_SHIFT,
        requester_rest: 8 = blink::REQUESTER_REST,
        responder_shift: 8 = blink::RESPONDER_SHIFT,
    }
}

/// The table of open requests. Its outputs follow `ended` by one clock.
#[derive(LogicBlock, Settle, Default)]
pub struct Pairing<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub local_node: Signal<In, Bits<8>>,
    pub ended: Signal<In, Bit>,
    pub whole: Signal<In, Bit>,
    pub header: Signal<In, Header<I, A>>,
    /// The table has been emptied since the reset. Until then no response is paired.
    pub ready: Signal<Out, Bit>,
    pub seen: Signal<Out, Bit>,
    pub spoiled: Signal<Out, Bit>,
    pub event: Signal<Out, Event<I, A>>,

    table: Ram<Open<I, A>>,
    sweep: DFF<Bits<8>>,
    swept: DFF<Bit>,
    /// The table's output was read after the sweep.
    trusted: DFF<Bit>,
    reporting: DFF<Bit>,
    good: DFF<Bit>,
    made: DFF<Event<I, A>>,
    requester: Signal<Local, Bits<8>>,
    responder: Signal<Local, Bits<8>>,
    slot: Signal<Local, Bits<8>>,
    found: Signal<Local, Open<I, A>>,
    entry: Signal<Local, Open<I, A>>,
    sound: Signal<Local, Bit>,
    moves: Signal<Local, Bit>,
    paired: Signal<Local, Bit>,
    from_here: Signal<Local, Bit>,
    to_here: Signal<Local, Bit>,
    type_: Signal<Local, Bits<TYPE_BITS>>,
    code: Commands,
    at: TypeBits,
    hash: Hash,
}

impl<const I: usize, const A: usize> Pairing<I, A> {
    pub fn new() -> Self {
        Self { table: Ram::new(blink::SLOTS), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Pairing<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sweep, swept, trusted, reporting, good, made);
        self.requester.next = bit_cast::<8, I>(self.header.val().requester);
        self.responder.next = bit_cast::<8, I>(self.header.val().responder);
        self.slot.next = bit_cast::<8, 6>(self.header.val().transaction)
            ^ (self.requester.val() << self.hash.requester_shift.val())
            ^ (self.requester.val() & self.hash.requester_rest.val())
            ^ (self.responder.val() << self.hash.responder_shift.val());

        // A slot is read while its packet passes, and written as it ends: never both at once.
        self.table.read_clock.next = self.clock.val();
        self.table.read_enable.next = !self.ended.val();
        self.table.read_address.next = bit_cast::<16, 8>(self.slot.val());
        self.found.next = self.table.read_data.val();
        self.paired.next = self.trusted.q.val()
            && (self.found.val().read || self.found.val().write || self.found.val().lock)
            && self.found.val().requester == self.header.val().requester
            && self.found.val().responder == self.header.val().responder;

        // A spoiled request frees its slot, or its response would get an older request's address.
        self.sound.next =
            self.whole.val() && self.header.val().ids_fit && self.header.val().address_fits;
        self.moves.next = self.header.val().command == self.code.moves.val();
        self.entry.next.read = self.header.val().command == self.code.read.val();
        self.entry.next.write = self.header.val().command == self.code.write.val();
        self.entry.next.lock = self.header.val().command == self.code.lock.val();
        self.entry.next.requester = self.header.val().requester;
        self.entry.next.responder = self.header.val().responder;
        self.entry.next.address = self.header.val().address;
        self.table.write_clock.next = self.clock.val();
        self.table.write_address.next = bit_cast::<16, 8>(self.slot.val());
        self.table.write_enable.next = self.ended.val()
            && self.header.val().ids_fit
            && !self.moves.val()
            && (!self.header.val().response || (self.whole.val() && self.paired.val()));
        self.table.write_data.next = self.entry.val();
        if !self.sound.val() || !self.swept.q.val() {
            self.table.write_data.next.read = false;
            self.table.write_data.next.write = false;
            self.table.write_data.next.lock = false;
        }
        if !self.swept.q.val() {
            self.table.write_enable.next = true;
            self.table.write_address.next = bit_cast::<16, 8>(self.sweep.q.val());
            self.sweep.d.next = self.sweep.q.val() + 1;
            self.swept.d.next = self.sweep.q.val().all();
        }
        self.trusted.d.next = self.swept.q.val();
        self.ready.next = self.trusted.q.val();

        self.reporting.d.next = self.ended.val();
        self.made.d.next.src = self.header.val().requester;
        self.made.d.next.dst = self.header.val().responder;
        self.type_.next = 0.into();
        if self.header.val().response {
            self.entry.next = self.found.val();
            self.good.d.next = self.whole.val() && self.header.val().ids_fit && self.paired.val();
            self.from_here.next = self.responder.val() == self.local_node.val();
            self.to_here.next = self.requester.val() == self.local_node.val();
        } else {
            self.good.d.next = self.sound.val()
                && (self.entry.val().read
                    || self.entry.val().write
                    || self.entry.val().lock
                    || self.moves.val());
            self.from_here.next = self.requester.val() == self.local_node.val();
            self.to_here.next = self.responder.val() == self.local_node.val();
        }
        self.made.d.next.addr = self.entry.val().address;
        self.made.d.next.type_ = self
            .type_
            .val()
            .replace_bit(self.at.read.val().index(), self.entry.val().read)
            .replace_bit(self.at.write.val().index(), self.entry.val().write)
            .replace_bit(self.at.lock.val().index(), self.entry.val().lock)
            .replace_bit(self.at.moves.val().index(), self.moves.val())
            .replace_bit(self.at.request.val().index(), !self.header.val().response)
            .replace_bit(self.at.response.val().index(), self.header.val().response)
            .replace_bit(self.at.outgoing.val().index(), self.from_here.val())
            .replace_bit(
                self.at.incoming.val().index(),
                self.to_here.val() && !self.from_here.val(),
            );
        self.seen.next = self.reporting.q.val();
        self.spoiled.next = !self.good.q.val();
        self.event.next = self.made.q.val();

        if self.reset.val() {
            self.sweep.d.next = 0.into();
            self.swept.d.next = false;
            self.trusted.d.next = false;
            self.reporting.d.next = false;
        }
    }
}
