//! Finds the packets among the link's words.

use hsc_regmap::blink::{self, HEADER_WORDS, PAYLOAD_WORDS, command};
use rust_hdl::prelude::*;

use crate::{bundle, constants};

const ADDRESS_BITS: usize = blink::WORD_ADDRESS.width as usize;

bundle! {
    /// What a packet's header says. The requester of a response is its target.
    pub struct Header<I, A> {
        command: Bits<6>,
        response: Bit,
        requester: Bits<I>,
        responder: Bits<I>,
        ids_fit: Bit,
        transaction: Bits<6>,
        address: Bits<A>,
        address_fits: Bit,
    }
}

constants! {
    struct Layout {
        target: 6 = blink::TARGET.lsb,
        echo: 6 = blink::ECHO.lsb,
        command: 6 = blink::COMMAND.lsb,
        size: 6 = blink::SIZE.lsb,
        source: 6 = blink::SOURCE.lsb,
        transaction: 6 = blink::TRANSACTION.lsb,
        address: 6 = blink::WORD_ADDRESS.lsb,
        response: 6 = command::RESPONSE,
    }
}

constants! {
    /// The words that follow a packet's first, by the size of its payload.
    struct Rest {
        none: 6 = HEADER_WORDS - 1 + PAYLOAD_WORDS[0],
        short: 6 = HEADER_WORDS - 1 + PAYLOAD_WORDS[1],
        medium: 6 = HEADER_WORDS - 1 + PAYLOAD_WORDS[2],
        long: 6 = HEADER_WORDS - 1 + PAYLOAD_WORDS[3],
    }
}

/// Reports each packet but an echo in the clock after its last word.
///
/// A whole packet's ids have then stood in `header` for a clock already.
#[derive(LogicBlock, Settle, Default)]
pub struct Framer<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub first: Signal<In, Bit>,
    pub data: Signal<In, Bits<64>>,
    pub ended: Signal<Out, Bit>,
    /// With `ended`: the packet had just the words that its header announced.
    pub whole: Signal<Out, Bit>,
    pub header: Signal<Out, Header<I, A>>,
    /// One bit for each packet that has begun and has not been reported before this clock.
    pub holds: Signal<Out, Bits<2>>,

    starts: DFF<Bit>,
    continues: DFF<Bit>,
    word: DFF<Bits<64>>,
    open: DFF<Bit>,
    second: DFF<Bit>,
    remaining: DFF<Bits<6>>,
    complete: DFF<Bit>,
    held: DFF<Header<I, A>>,
    target: Signal<Local, Bits<16>>,
    source: Signal<Local, Bits<16>>,
    command: Signal<Local, Bits<6>>,
    size: Signal<Local, Bits<2>>,
    address: Signal<Local, Bits<ADDRESS_BITS>>,
    at: Layout,
    rest: Rest,
}

impl<const I: usize, const A: usize> Logic for Framer<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, starts, continues, word, open, second, remaining, complete, held);
        self.starts.d.next = self.valid.val() && self.first.val();
        self.continues.d.next = self.valid.val() && !self.first.val();
        self.word.d.next = self.data.val();
        self.target.next = self.word.q.val().get_bits::<16>(self.at.target.val().index());
        self.source.next = self.word.q.val().get_bits::<16>(self.at.source.val().index());
        self.command.next = self.word.q.val().get_bits::<6>(self.at.command.val().index());
        self.size.next = self.word.q.val().get_bits::<2>(self.at.size.val().index());
        self.address.next =
            self.word.q.val().get_bits::<ADDRESS_BITS>(self.at.address.val().index());

        self.ended.next = self.open.q.val() && !self.continues.q.val();
        self.whole.next = self.complete.q.val();
        self.header.next = self.held.q.val();
        self.holds.next = 0.into();
        self.holds.next = self.holds.val().replace_bit(0, self.open.q.val()).replace_bit(
            1,
            self.starts.q.val() && !self.word.q.val().get_bit(self.at.echo.val().index()),
        );

        self.open.d.next = self.open.q.val() && self.continues.q.val();
        self.second.d.next = self.starts.q.val();
        self.complete.d.next = self.remaining.q.val() == 1;
        if self.remaining.q.val().any() {
            self.remaining.d.next = self.remaining.q.val() - 1;
        }
        if self.second.q.val() {
            self.held.d.next.address = bit_cast::<A, ADDRESS_BITS>(self.address.val());
            self.held.d.next.address_fits = self.address.val()
                == bit_cast::<ADDRESS_BITS, A>(bit_cast::<A, ADDRESS_BITS>(self.address.val()));
        }
        if self.starts.q.val() {
            self.open.d.next = !self.word.q.val().get_bit(self.at.echo.val().index());
            self.complete.d.next = false;
            if self.size.val() == 0 {
                self.remaining.d.next = self.rest.none.val();
            } else if self.size.val() == 1 {
                self.remaining.d.next = self.rest.short.val();
            } else if self.size.val() == 2 {
                self.remaining.d.next = self.rest.medium.val();
            } else {
                self.remaining.d.next = self.rest.long.val();
            }
            self.held.d.next.command = self.command.val();
            self.held.d.next.transaction =
                self.word.q.val().get_bits::<6>(self.at.transaction.val().index());
            self.held.d.next.ids_fit = (self.source.val() | self.target.val())
                == bit_cast::<16, I>(bit_cast::<I, 16>(self.source.val() | self.target.val()));
            if self.command.val() == self.at.response.val() {
                self.held.d.next.response = true;
                self.held.d.next.requester = bit_cast::<I, 16>(self.target.val());
                self.held.d.next.responder = bit_cast::<I, 16>(self.source.val());
            } else {
                self.held.d.next.response = false;
                self.held.d.next.requester = bit_cast::<I, 16>(self.source.val());
                self.held.d.next.responder = bit_cast::<I, 16>(self.target.val());
            }
        }
        if self.reset.val() {
            self.open.d.next = false;
        }
    }
}
