//! A constant that a block's constructor chooses.

use rust_hdl::prelude::*;

/// RustHDL's `Constant` with a default, so that a constructor names only the fields it sets.
pub struct Parameter<T: Synth>(Constant<T>);

impl<T: Synth> Parameter<T> {
    /// The value.
    pub fn val(&self) -> T {
        self.0.val()
    }
}

impl Parameter<Bit> {
    /// A choice between two forms of a block.
    pub fn flag(value: bool) -> Self {
        Self(Constant::new(value))
    }
}

impl<const N: usize> Parameter<Bits<N>> {
    /// A number, which must fit.
    pub fn new(value: impl ToBits) -> Self {
        Self(Constant::new(value.to_bits()))
    }
}

impl<T: Synth> Default for Parameter<T> {
    fn default() -> Self {
        Self(Constant::new(T::default()))
    }
}

impl<T: Synth> crate::Settle for Parameter<T> {}

impl<T: Synth> Logic for Parameter<T> {
    fn update(&mut self) {}
}

impl<T: Synth> Block for Parameter<T> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.0.accept(name, probe);
    }
}
