//! A tap whose pins start with its name.

use std::ops::{Deref, DerefMut};
use std::slice::IterMut;

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::list::NamedTap;
use crate::design::{Port, Ports};
use crate::settle::Settle;
use crate::socket::Socket;
use crate::tap::{TapOutput, chosen};

/// What every pin of a bus tap starts with.
const UNNAMED: &str = "mon";

/// A [`Socket`] that shows `mon_ahb_haddr` as `cpu_ahb_haddr`.
pub struct Named<const I: usize, const A: usize> {
    name: String,
    tap: Socket<TapOutput<I, A>>,
}

fn renamed(pin: &str, name: &str) -> String {
    pin.replacen(UNNAMED, name, 1)
}

impl<const I: usize, const A: usize> Named<I, A> {
    pub fn new(tap: &NamedTap, system: &Build) -> Self {
        Self { name: tap.name.clone(), tap: chosen(&tap.build(system)) }
    }

    pub fn show_pins(&self, probe: &mut dyn Probe) {
        self.tap.show_pins(&mut Renamer { name: &self.name, probe, depth: 0 });
    }
}

impl<const I: usize, const A: usize> Deref for Named<I, A> {
    type Target = Socket<TapOutput<I, A>>;

    fn deref(&self) -> &Self::Target {
        &self.tap
    }
}

impl<const I: usize, const A: usize> DerefMut for Named<I, A> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.tap
    }
}

impl<const I: usize, const A: usize> Logic for Named<I, A> {
    fn update(&mut self) {}
}

impl<const I: usize, const A: usize> Block for Named<I, A> {
    fn connect_all(&mut self) {
        self.tap.connect_all();
    }

    fn update_all(&mut self) {
        self.tap.update_all();
    }

    fn has_changed(&self) -> bool {
        self.tap.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.show_pins(probe);
        (*self.tap).accept(name, probe);
    }
}

impl<const I: usize, const A: usize> Settle for Named<I, A> {
    fn take_inputs(&mut self) -> bool {
        self.tap.take_inputs()
    }

    fn settle(&mut self) -> bool {
        self.tap.settle()
    }

    fn document(&self, docs: &mut crate::Docs) {
        self.tap.document(docs);
    }
}

impl<const I: usize, const A: usize> Ports for Named<I, A> {
    fn describe(&self, _: &str, ports: &mut Vec<Port>) {
        let own = ports.len();
        self.tap.describe("", ports);
        ports[own..].iter_mut().for_each(|port| port.name = renamed(&port.name, &self.name));
    }

    fn exchange(&mut self, values: &mut IterMut<u128>) {
        self.tap.exchange(values);
    }
}

/// Renames the pins and the groups of pins, but not what is in a group.
struct Renamer<'a> {
    name: &'a str,
    probe: &'a mut dyn Probe,
    depth: usize,
}

impl Renamer<'_> {
    fn name(&self, pin: &str) -> String {
        if self.depth == 0 { renamed(pin, self.name) } else { pin.to_owned() }
    }
}

impl Probe for Renamer<'_> {
    fn visit_start_namespace(&mut self, name: &str, group: &dyn Block) {
        self.probe.visit_start_namespace(&self.name(name), group);
        self.depth += 1;
    }

    fn visit_atom(&mut self, name: &str, pin: &dyn Atom) {
        self.probe.visit_atom(&self.name(name), pin);
    }

    fn visit_end_namespace(&mut self, name: &str, group: &dyn Block) {
        self.depth -= 1;
        self.probe.visit_end_namespace(&self.name(name), group);
    }
}
