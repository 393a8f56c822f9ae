//! A read on its way through the monitor.

use rust_hdl::prelude::*;

use crate::register_bus::READ_LATENCY;

/// Follows one read at a time.
#[derive(LogicBlock, Settle, Default)]
pub struct Awaited {
    pub clock: Signal<In, Clock>,
    /// Forgets the read, from the next clock on.
    pub reset: Signal<In, Bit>,
    /// The request is on the register bus in this clock.
    pub read: Signal<In, Bit>,
    /// Its data is on the bus in this clock.
    pub due: Signal<Out, Bit>,

    place: DFF<Bits<READ_LATENCY>>,
}

impl Logic for Awaited {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, place);
        self.place.d.next = (self.place.q.val() << 1).replace_bit(0, self.read.val());
        // The bit is about to leave the register.
        self.due.next = self.place.q.val().any() && !(self.place.q.val() << 1).any();
        if self.reset.val() {
            self.place.d.next = 0.into();
        }
    }
}
