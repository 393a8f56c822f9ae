//! An input whose width is chosen at run time.

use std::slice::IterMut;

use rust_hdl::prelude::ast::VerilogLink;
use rust_hdl::prelude::*;

use crate::{Port, Ports, Settle};

/// An input of at most `N` bits, so that a bus's widths need no generic of their own.
///
/// Exports and waveforms show the chosen width. Assigning it to a signal of `N` bits widens it
/// with zeros, and gateware does nothing else with it.
pub struct Narrow<const N: usize> {
    signal: Signal<In, Bits<N>>,
    width: usize,
}

impl<const N: usize> Narrow<N> {
    /// An input of 1 to `N` bits.
    pub fn new(width: u32) -> Self {
        assert!((1..=N).contains(&(width as usize)), "{width} bits in an input of {N}");
        Self { signal: Signal::default(), width: width as usize }
    }

    /// The value.
    pub fn val(&self) -> Bits<N> {
        self.signal.val()
    }
}

impl<const N: usize> Default for Narrow<N> {
    fn default() -> Self {
        Self::new(N as u32)
    }
}

impl<const N: usize> Atom for Narrow<N> {
    fn bits(&self) -> usize {
        self.width
    }

    fn connected(&self) -> bool {
        self.signal.connected()
    }

    fn changed(&self) -> bool {
        self.signal.changed
    }

    fn kind(&self) -> AtomKind {
        self.signal.kind()
    }

    fn descriptor(&self) -> TypeDescriptor {
        TypeDescriptor { name: format!("Bits::<{}>", self.width), kind: TypeKind::Bits(self.width) }
    }

    fn vcd(&self) -> VCDValue {
        match self.signal.vcd() {
            VCDValue::Vector(bits) if self.width > 1 => {
                VCDValue::Vector(bits[N - self.width..].into())
            }
            _ => self.val().get_bit(0).into(),
        }
    }

    fn id(&self) -> usize {
        self.signal.id()
    }

    fn verilog(&self) -> VerilogLiteral {
        self.signal.verilog()
    }

    fn constraints(&self) -> Vec<PinConstraint> {
        Vec::new()
    }
}

impl<const N: usize> Logic for Narrow<N> {
    fn update(&mut self) {}
}

impl<const N: usize> Block for Narrow<N> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {
        self.signal.update_all();
    }

    fn has_changed(&self) -> bool {
        self.signal.changed
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        probe.visit_atom(name, self);
    }
}

impl<const N: usize> LogicJoin for Narrow<N> {}

impl<const N: usize> LogicLink for Narrow<N> {
    fn link(&mut self, other: &mut Self) {
        self.signal.link(&mut other.signal);
    }

    fn link_hdl(name: &str, this: &str, that: &str) -> Vec<VerilogLink> {
        Signal::<In, Bits<N>>::link_hdl(name, this, that)
    }

    fn link_connect_source(&mut self) {}

    fn link_connect_dest(&mut self) {
        self.signal.connect();
    }
}

impl<const N: usize> Settle for Narrow<N> {
    fn take_inputs(&mut self) -> bool {
        self.signal.take_inputs()
    }
}

impl<const N: usize> Ports for Narrow<N> {
    fn describe(&self, name: &str, ports: &mut Vec<Port>) {
        ports.push(Port::input(name, self.width));
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.signal.exchange(values);
    }
}
