//! The B-Link tap's registers.

use hsc_regmap::Tap;
use hsc_regmap::reg::{geometry, local_node, tap_status};

use super::link;
use crate::{Bus, Driver, DriverError};

impl<B: Bus> Driver<B> {
    /// Tells a B-Link tap which node it sits on. With any other tap it writes nothing.
    pub fn set_local_node(&mut self, node: u32) -> Result<(), DriverError> {
        if !self.has_blink_tap()? {
            return Ok(());
        }
        if u64::from(node) > local_node::NODE.max() {
            return Err(DriverError::Node(node));
        }
        link::write(&mut self.bus, &local_node::REGISTER, local_node::NODE.put(node))?;
        let mut patience = self.patience("hand the node to its B-Link tap");
        while !tap_status::READY.is_set(link::read(&mut self.bus, &tap_status::REGISTER)?) {
            patience.spend()?;
        }
        Ok(())
    }

    pub(crate) fn has_blink_tap(&mut self) -> Result<bool, DriverError> {
        Ok(geometry::TAP.get(link::read(&mut self.bus, &geometry::REGISTER)?) == Tap::BLink as u32)
    }
}
