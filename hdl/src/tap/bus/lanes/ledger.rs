//! Where a transfer waits for its end.

use rust_hdl::prelude::*;

use crate::event::{COST_BITS, Event, Sample};
use crate::parts::{Parameter, Ram};
use crate::tap::bus::meter::WAIT_BITS;
use crate::tap::bus::meter::{LAG, Reading, SLOT_BITS, SLOTS, STAMP_BITS};
use crate::tap::order::Order;
use crate::{bundle, constants};

bundle! {
    /// All that one edge of the bus's clock has to say.
    pub struct Note<I, A> {
        /// A request was taken, and this is its event.
        asked: Bit,
        event: Event<I, A>,
        reading: Reading,
    }
}

bundle! {
    struct Entry<I, A> {
        event: Event<I, A>,
        bytes: Bits<COST_BITS>,
        waited: Bits<COST_BITS>,
        /// The stamp that its end would have with no latency.
        start: Bits<STAMP_BITS>,
    }
}

bundle! {
    struct End {
        valid: Bit,
        timed: Bit,
        now: Bits<STAMP_BITS>,
    }
}

constants! {
    struct Numbers {
        lag: 19 = LAG,
        cost_bits: 5 = COST_BITS as u32,
    }
}

/// Keeps each request that counts, and gives it once: when it ends, or at a disable.
///
/// A sample follows the note that ends it by four clocks.
#[derive(LogicBlock, Settle, Default)]
pub struct Ledger<const I: usize, const A: usize> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Read in every clock.
    pub note: Signal<In, Note<I, A>>,
    /// While neither side counts, nothing is kept.
    pub order: Signal<In, Order>,
    /// `note` came after the pending command.
    pub behind: Signal<In, Bit>,
    /// A transfer that took too long for a [`Cost`](crate::event::Cost) is untimed.
    pub sample: Signal<Out, Sample<I, A>>,
    /// Rises with the last sample that is ahead of the command.
    pub passed: Signal<Out, Bit>,

    noted: DFF<Note<I, A>>,
    /// `noted` has a request that counts.
    keeping: DFF<Bit>,
    entries: Ram<Entry<I, A>>,
    /// The slots whose transfers are yet to be given.
    owed: DFF<Bits<SLOTS>>,
    /// The clocks behind the command. A disable empties one slot in each.
    broom: DFF<Bits<6>>,
    sweeping: DFF<Bit>,
    reading: DFF<End>,
    ending: DFF<End>,
    entry: DFF<Entry<I, A>>,
    given: DFF<Sample<I, A>>,
    /// Follows the last sample ahead of the command through `reading`, `ending` and `given`.
    last_ahead: DFF<Bits<3>>,
    slot: Signal<Local, Bits<SLOT_BITS>>,
    still_owed: Signal<Local, Bits<SLOTS>>,
    latency: Signal<Local, Bits<STAMP_BITS>>,
    slots: Parameter<Bits<6>>,
    numbers: Numbers,
}

impl<const I: usize, const A: usize> Ledger<I, A> {
    pub fn new(slots: usize) -> Self {
        Self { entries: Ram::new(slots), slots: Parameter::new(slots), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Ledger<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, noted, keeping, owed, broom, sweeping, last_ahead);
        dff_setup!(self, clock, reading, ending, entry, given);
        self.noted.d.next = self.note.val();
        self.keeping.d.next = self.note.val().asked
            && ((self.behind.val() && self.order.val().counts_behind)
                || (!self.behind.val() && self.order.val().counts_ahead));
        self.sweeping.d.next = self.behind.val() && !self.order.val().counts_behind;

        self.entries.write_clock.next = self.clock.val();
        self.entries.write_enable.next = self.keeping.q.val();
        self.entries.write_address.next =
            bit_cast::<16, SLOT_BITS>(self.noted.q.val().reading.step.slot);
        self.entries.write_data.next.event = self.noted.q.val().event;
        self.entries.write_data.next.bytes = self.noted.q.val().reading.bytes;
        self.entries.write_data.next.waited =
            bit_cast::<COST_BITS, WAIT_BITS>(self.noted.q.val().reading.waited);
        self.entries.write_data.next.start = self.noted.q.val().reading.now
            + self.numbers.lag.val()
            - bit_cast::<STAMP_BITS, WAIT_BITS>(self.noted.q.val().reading.elapsed);

        self.slot.next = self.noted.q.val().reading.step.ended;
        if self.sweeping.q.val() {
            self.slot.next = bit_cast::<SLOT_BITS, 6>(self.broom.q.val() & (self.slots.val() - 1));
        }
        self.entries.read_clock.next = self.clock.val();
        self.entries.read_enable.next = true;
        self.entries.read_address.next = bit_cast::<16, SLOT_BITS>(self.slot.val());
        self.reading.d.next.valid = false;
        self.reading.d.next.timed = self.noted.q.val().reading.step.timed && !self.sweeping.q.val();
        self.reading.d.next.now = self.noted.q.val().reading.now;
        self.still_owed.next = self.owed.q.val();
        if self.noted.q.val().reading.step.ends || self.sweeping.q.val() {
            self.reading.d.next.valid = self.owed.q.val().get_bit(self.slot.val().index());
            self.still_owed.next = self.owed.q.val().replace_bit(self.slot.val().index(), false);
        }
        self.owed.d.next = self.still_owed.val();
        if !self.order.val().counts_ahead && !self.order.val().counts_behind {
            self.owed.d.next = 0.into();
        } else if self.keeping.q.val() {
            self.owed.d.next = self
                .still_owed
                .val()
                .replace_bit(self.noted.q.val().reading.step.slot.index(), true);
        }

        self.ending.d.next = self.reading.q.val();
        self.entry.d.next = self.entries.read_data.val();
        self.latency.next = self.ending.q.val().now - self.entry.q.val().start;
        self.given.d.next.valid = self.ending.q.val().valid;
        self.given.d.next.event = self.entry.q.val().event;
        self.given.d.next.cost.bytes = self.entry.q.val().bytes;
        self.given.d.next.cost.timed = false;
        self.given.d.next.cost.latency = 0.into();
        self.given.d.next.cost.waited = 0.into();
        if self.ending.q.val().timed && !(self.latency.val() >> self.numbers.cost_bits.val()).any()
        {
            self.given.d.next.cost.timed = true;
            self.given.d.next.cost.latency = bit_cast::<COST_BITS, STAMP_BITS>(self.latency.val());
            self.given.d.next.cost.waited = self.entry.q.val().waited;
        }
        self.sample.next = self.given.q.val();

        self.last_ahead.d.next = (self.last_ahead.q.val() << 1) | 1;
        if !self.order.val().counts_behind && self.broom.q.val() != self.slots.val() {
            self.broom.d.next = self.broom.q.val() + 1;
            self.last_ahead.d.next = 0.into();
        }
        if !self.behind.val() {
            self.broom.d.next = 0.into();
            self.last_ahead.d.next = 0.into();
        }
        self.passed.next = self.behind.val() && self.last_ahead.q.val().get_bit(2);
    }
}
