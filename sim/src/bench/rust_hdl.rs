//! RustHDL's own simulation, driven by a direct loop: several times faster than its threads.

use hsc_hdl::Design;

use super::Simulator;

/// A change crosses one block boundary a pass, so a design that needs more has a logic loop.
const MOST_PASSES: usize = 200;

pub(super) struct RustHdl(pub(super) Box<dyn Design>);

impl Simulator for RustHdl {
    fn evaluate(&mut self, values: &mut [u128]) {
        self.0.exchange(&mut values.iter_mut());
        let settled = (0..MOST_PASSES).any(|_| {
            self.0.update_all();
            !self.0.has_changed()
        });
        assert!(settled, "the design has a logic loop");
        self.0.exchange(&mut values.iter_mut());
    }

    fn design(&self) -> Option<&dyn Design> {
        Some(&*self.0)
    }
}
