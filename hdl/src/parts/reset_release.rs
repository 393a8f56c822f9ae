//! Power-up for a chip whose registers have no initial values.

use rust_hdl::prelude::*;

use super::Synchronizer;

/// Brings one clock domain out of reset: first as from power-up, then through a synchronous reset.
///
/// Its own registers are cleared by the reset pin, which takes no clock.
#[derive(LogicBlock, Settle, Default)]
pub struct ResetRelease {
    /// The domain's.
    pub clock: Signal<In, Clock>,
    /// Clears the domain's registers. It falls with the second edge after the pin.
    pub clearing: Signal<Out, Bit>,
    /// The synchronous reset, which lasts one edge longer.
    pub resetting: Signal<Out, Bit>,

    released: Synchronizer<Bit>,
    running: DFF<Bit>,
}
crate::ports!(ResetRelease { clock, clearing, resetting });

impl ResetRelease {
    /// The block alone, for the exporter to put beside a design.
    pub fn design() -> Box<dyn crate::Design> {
        crate::settle::scheduled(Self::default())
    }
}

impl Logic for ResetRelease {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running);
        clock!(self, clock, released);
        self.released.foreign.next = true;
        self.running.d.next = self.released.safe.val();
        self.clearing.next = !self.released.safe.val();
        self.resetting.next = !self.running.q.val();
    }
}
