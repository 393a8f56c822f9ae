//! One reset for two clock domains.

use rust_hdl::prelude::*;

use super::Synchronizer;

/// Carries a reset of any length to a clock that may be slow or stopped.
///
/// A four-phase handshake: `near_reset` rises with `reset`, and falls only after the far domain
/// has been reset and released.
#[derive(LogicBlock, Settle, Default)]
pub struct ResetBridge {
    /// The clock of `reset` and `near_reset`.
    pub clock: Signal<In, Clock>,
    /// One clock of it is enough.
    pub reset: Signal<In, Bit>,
    /// Rises in the same clock as `reset`, and stays high while `far_clock` stands still.
    pub near_reset: Signal<Out, Bit>,
    /// The clock of `far_reset`.
    pub far_clock: Signal<In, Clock>,
    /// High for two clocks or more, and only while `near_reset` is.
    pub far_reset: Signal<Out, Bit>,

    wanted: DFF<Bit>,
    request: DFF<Bit>,
    request_there: Synchronizer<Bit>,
    done: DFF<Bit>,
    done_here: Synchronizer<Bit>,
}

impl Logic for ResetBridge {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, wanted, request);
        dff_setup!(self, far_clock, done);
        self.request_there.clock.next = self.far_clock.val();
        self.request_there.foreign.next = self.request.q.val();
        self.far_reset.next = self.request_there.safe.val();
        self.done.d.next = self.request_there.safe.val();
        self.done_here.clock.next = self.clock.val();
        self.done_here.foreign.next = self.done.q.val();

        // A request waits for the last one's answer to fall, so as not to take it for its own.
        if !self.done_here.safe.val() {
            self.request.d.next = self.wanted.q.val();
        } else if self.request.q.val() && !self.reset.val() {
            self.request.d.next = false;
            self.wanted.d.next = false;
        }
        if self.reset.val() {
            self.wanted.d.next = true;
        }
        self.near_reset.next = self.reset.val() || self.wanted.q.val() || self.done_here.safe.val();
    }
}
