//! How a counter takes a command in its own time.

use rust_hdl::prelude::*;

use crate::counter::Orders;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    Waiting,
    /// One clock, in which `settled` may still be stale.
    Acting,
    Settling,
    Done,
}

/// Gives each command to one counter once, whatever the other counters are doing.
#[derive(LogicBlock, Settle, Default)]
pub struct Turn {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// A command is pending. It stays so until `done`, and is low for a clock or more between two.
    pub pending: Signal<In, Bit>,
    /// What it asks for.
    pub wanted: Signal<In, Orders>,
    /// The counter can take it in this clock.
    pub ready: Signal<In, Bit>,
    /// `wanted`, but it asks for an action only in the first clock with `ready`.
    pub orders: Signal<Out, Orders>,
    /// The counter has done its part. Read from the second clock after `orders`.
    pub settled: Signal<In, Bit>,
    /// High from the clock after `settled` until the clock after `pending` has fallen.
    pub done: Signal<Out, Bit>,

    stage: DFF<Stage>,
}

impl Logic for Turn {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stage);
        self.done.next = self.stage.q.val() == Stage::Done;
        self.orders.next = self.wanted.val();
        if self.stage.q.val() == Stage::Waiting && self.pending.val() && self.ready.val() {
            self.stage.d.next = Stage::Acting;
        } else {
            self.orders.next.init = false;
            self.orders.next.swap_all = false;
            self.orders.next.swap_static = 0.into();
            self.orders.next.global.valid = false;
        }
        if self.stage.q.val() == Stage::Acting {
            self.stage.d.next = Stage::Settling;
        }
        if self.stage.q.val() == Stage::Settling && self.settled.val() {
            self.stage.d.next = Stage::Done;
        }
        if self.reset.val() || !self.pending.val() {
            self.stage.d.next = Stage::Waiting;
        }
    }
}
