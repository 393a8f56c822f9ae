//! The register bus itself as a control port.

use rust_hdl::prelude::*;

use crate::register_bus::{RegisterPort, RegisterTarget};
use crate::socket::plug;

/// Only wiring.
#[derive(LogicBlock, Settle, Default)]
pub struct BarePort {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    registers: RegisterTarget,
    monitor: RegisterPort,
}
plug!(BarePort: RegisterPort { registers });

impl Logic for BarePort {
    #[hdl_gen]
    fn update(&mut self) {
        self.monitor.request.next = self.registers.request.val();
        self.registers.read_data.next = self.monitor.read_data.val();
        self.registers.interrupt.next = self.monitor.interrupt.val();
    }
}
