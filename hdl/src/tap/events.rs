//! The tap for ports that carry ready-made events.

use rust_hdl::prelude::*;

use super::interface::TapOutput;
use crate::event::{TYPE_BITS, WIDEST_ADDRESS, WIDEST_ID};
use crate::socket::plug;

/// As wide as the widest profile, whichever is built.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct EventPins {
    pub valid: Signal<In, Bit>,
    pub src: Signal<In, Bits<WIDEST_ID>>,
    pub dst: Signal<In, Bits<WIDEST_ID>>,
    pub addr: Signal<In, Bits<WIDEST_ADDRESS>>,
    pub type_: Signal<In, Bits<TYPE_BITS>>,
    pub room: Signal<Out, Bit>,
}

/// Holds no event. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct EventTap<const I: usize, const A: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    ev: EventPins,
    monitor: TapOutput<I, A>,
}
plug!(EventTap<I, A>: TapOutput<I, A> { ev });

impl<const I: usize, const A: usize> Logic for EventTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.monitor.valid.next = self.ev.valid.val();
        self.monitor.event.next.src = bit_cast::<I, WIDEST_ID>(self.ev.src.val());
        self.monitor.event.next.dst = bit_cast::<I, WIDEST_ID>(self.ev.dst.val());
        self.monitor.event.next.addr = bit_cast::<A, WIDEST_ADDRESS>(self.ev.addr.val());
        self.monitor.event.next.type_ = self.ev.type_.val();
        self.monitor.fits.next = bit_cast::<WIDEST_ID, I>(self.monitor.event.val().src)
            == self.ev.src.val()
            && bit_cast::<WIDEST_ID, I>(self.monitor.event.val().dst) == self.ev.dst.val()
            && bit_cast::<WIDEST_ADDRESS, A>(self.monitor.event.val().addr) == self.ev.addr.val();
        self.ev.room.next = self.monitor.room.val();
        self.monitor.dropped.next = 0.into();
        self.monitor.passed.next = self.monitor.order.val().pending;
        self.monitor.read_data.next = 0.into();
    }
}
