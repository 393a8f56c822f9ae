//! A part that only some builds have.

use std::ops::{Index, IndexMut};
use std::slice::IterMut;

use rust_hdl::prelude::*;

use crate::settle::settle_each;
use crate::{Port, Ports, Settle};

/// A block or an interface that may be left out.
///
/// `#[hdl_gen]` has no `if let`, but it has loops: gateware wires the part inside
/// `for i in 0..self.part.count()` as `self.part[i]`. Exports and waveforms show no index.
///
/// The part is on the heap: a whole monitor built on the stack overflows a thread's 2 MiB.
pub struct Fitted<B>(pub Option<Box<B>>);

impl<B> Fitted<B> {
    /// Makes the part if it is `wanted`.
    pub fn when(wanted: bool, make: impl FnOnce() -> B) -> Self {
        Self(wanted.then(|| Box::new(make())))
    }

    /// One if the part is there, otherwise zero.
    pub fn count(&self) -> usize {
        self.0.is_some().into()
    }
}

impl<B> Default for Fitted<B> {
    fn default() -> Self {
        Self(None)
    }
}

impl<B> Index<usize> for Fitted<B> {
    type Output = B;

    fn index(&self, index: usize) -> &B {
        &self.0.as_slice()[index]
    }
}

impl<B> IndexMut<usize> for Fitted<B> {
    fn index_mut(&mut self, index: usize) -> &mut B {
        &mut self.0.as_mut_slice()[index]
    }
}

impl<B: Logic> Logic for Fitted<B> {
    fn update(&mut self) {}
}

impl<B: Block> Block for Fitted<B> {
    fn connect_all(&mut self) {
        self.0.iter_mut().for_each(|part| part.connect_all());
    }

    fn update_all(&mut self) {
        self.0.iter_mut().for_each(|part| part.update_all());
    }

    fn has_changed(&self) -> bool {
        self.0.as_deref().is_some_and(B::has_changed)
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        if let Some(part) = &self.0 {
            part.accept(name, probe);
        }
    }
}

settle_each!([B: Settle] Fitted<B>, self => self.0);

impl<P: Ports> Ports for Fitted<P> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        self.0.iter().for_each(|part| part.describe(name, ports));
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.0.iter_mut().for_each(|part| part.exchange(values));
    }
}
