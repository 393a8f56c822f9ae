//! A source of known traffic, for a board with no bus to watch.

use hsc_regmap::reg::{generator_command, generator_events, generator_status};
use rust_hdl::prelude::*;

use super::generator_pattern::Pattern;
use super::interface::TapOutput;
use crate::constants;
use crate::event::{WIDEST_ADDRESS, WIDEST_ID};
use crate::register_bus::Page;
use crate::socket::plug;

constants! {
    struct Map {
        events: 15 = generator_events::OFFSET / 4,
        events_at: 32 = generator_events::EVENTS.lsb,
        command: 15 = generator_command::OFFSET / 4,
        sequence_at: 32 = generator_command::SEQUENCE.lsb,
        status: 15 = generator_status::OFFSET / 4,
        remaining_at: 32 = generator_status::REMAINING.lsb,
    }
}

/// Sends as many events as the host asks for, one in each clock in which there is room.
#[derive(LogicBlock, Settle, Default)]
pub struct Generator<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub monitor: TapOutput<I, A>,

    page: Page,
    pattern: Pattern,
    events: DFF<Bits<24>>,
    last_sequence: DFF<Bits<8>>,
    starting: DFF<Bit>,
    remaining: DFF<Bits<24>>,
    /// `remaining` is not zero: a register of its own keeps the handshake short.
    running: DFF<Bit>,
    written: Signal<Local, Bits<32>>,
    new_sequence: Signal<Local, Bits<8>>,
    sending: Signal<Local, Bit>,
    map: Map,
}
plug!(Generator<I, A>: TapOutput<I, A> {});

impl<const I: usize, const A: usize> Generator<I, A> {
    pub fn new() -> Self {
        Self { page: Page::at(generator_events::OFFSET), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Generator<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, events, last_sequence, starting, remaining, running);
        clock!(self, clock, page, pattern);
        self.page.request.next = self.monitor.request.val();
        self.monitor.read_data.next = self.page.read_data.val();
        self.written.next = self.page.access.val().data;
        self.new_sequence.next =
            self.written.val().get_bits::<8>(self.map.sequence_at.val().index());

        self.starting.d.next = false;
        self.page.value.next = 0.into();
        if self.page.access.val().address == self.map.events.val() {
            self.page.value.next =
                bit_cast::<32, 24>(self.events.q.val()) << self.map.events_at.val();
            if self.page.access.val().keyed {
                self.events.d.next =
                    self.written.val().get_bits::<24>(self.map.events_at.val().index());
            }
        }
        if self.page.access.val().address == self.map.command.val() {
            self.page.value.next =
                bit_cast::<32, 8>(self.last_sequence.q.val()) << self.map.sequence_at.val();
            if self.page.access.val().keyed
                && self.new_sequence.val() == self.last_sequence.q.val() + 1
            {
                self.last_sequence.d.next = self.new_sequence.val();
                self.starting.d.next = true;
            }
        }
        if self.page.access.val().address == self.map.status.val() {
            self.page.value.next =
                bit_cast::<32, 24>(self.remaining.q.val()) << self.map.remaining_at.val();
        }

        self.sending.next = self.running.q.val() && self.monitor.room.val();
        self.monitor.valid.next = self.sending.val();
        self.monitor.event.next.src = bit_cast::<I, WIDEST_ID>(self.pattern.event.val().src);
        self.monitor.event.next.dst = bit_cast::<I, WIDEST_ID>(self.pattern.event.val().dst);
        self.monitor.event.next.addr = bit_cast::<A, WIDEST_ADDRESS>(self.pattern.event.val().addr);
        self.monitor.event.next.type_ = self.pattern.event.val().type_;
        // The pattern fits every profile, and no event of it waits here.
        self.monitor.fits.next = true;
        self.monitor.dropped.next = 0.into();
        self.monitor.passed.next = self.monitor.order.val().pending;
        self.pattern.advance.next = self.sending.val();
        self.pattern.rewind.next = self.starting.q.val();
        if self.sending.val() {
            self.remaining.d.next = self.remaining.q.val() - 1;
            self.running.d.next = self.remaining.q.val() != 1;
        }
        if self.starting.q.val() {
            self.remaining.d.next = self.events.q.val();
            self.running.d.next = self.events.q.val().any();
        }

        if self.reset.val() {
            self.events.d.next = 0.into();
            self.last_sequence.d.next = 0.into();
            self.starting.d.next = false;
            self.remaining.d.next = 0.into();
            self.running.d.next = false;
        }
    }
}
