//! How a tap keeps a command in its place among the events.

use rust_hdl::prelude::*;

use crate::bundle;

bundle! {
    /// What a monitor tells its tap about the pending command.
    ///
    /// The command has a place in the traffic, and each stage of a tap tells the next when that
    /// place has gone by. Losses skip the queues, so the stage that has one decides if it counts.
    pub struct Order {
        /// A command is pending. It is low for a clock or more between two.
        pending: Bit,
        /// The monitor is enabled for the events ahead of the command, or for all without one.
        counts_ahead: Bit,
        /// It is enabled for those behind.
        counts_behind: Bit,
    }
}

/// Passes the losses that happen while the monitor is enabled. Combinational.
#[derive(LogicBlock, Settle, Default)]
pub struct LossGate {
    /// The monitor's.
    pub order: Signal<In, Order>,
    /// This clock's losses.
    pub dropped: Signal<In, Bits<8>>,
    /// `dropped` came after the pending command.
    pub behind: Signal<In, Bit>,
    /// `dropped`, or zero if they do not count.
    pub lost: Signal<Out, Bits<8>>,
}

impl Logic for LossGate {
    #[hdl_gen]
    fn update(&mut self) {
        self.lost.next = 0.into();
        if (self.behind.val() && self.order.val().counts_behind)
            || (!self.behind.val() && self.order.val().counts_ahead)
        {
            self.lost.next = self.dropped.val();
        }
    }
}
