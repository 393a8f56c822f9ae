//! The signals inside a design, which RustHDL only shows to a visitor.
//!
//! A visitor meets them in the same order every time, so a position in that order names each.

use std::collections::HashSet;
use std::io::{self, Write};

use hsc_flow::leaf::{self, Leaf};
use hsc_hdl::{Design, Port};
use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, VCDValue};
use vcd::{IdCode, VarType};

use super::{Detail, File, declare_wire};

/// The signals that a waveform follows, in the visitor's order.
#[derive(Default)]
pub(super) struct Inside(Vec<Trace>);

struct Trace {
    position: usize,
    /// Which of the signal's leaves it is.
    leaf: usize,
    code: IdCode,
    last: Option<VCDValue>,
}

impl Inside {
    /// Declares the top's own signals, then a scope for each block that shows any.
    pub(super) fn declare(
        writer: &mut vcd::Writer<impl Write>,
        design: &dyn Design,
        detail: Detail,
        ports: &[Port],
    ) -> io::Result<Self> {
        let mut survey = Survey { detail, open: vec![Scope::default()], position: 0 };
        design.accept("", &mut survey);
        let mut traces = Vec::new();
        for top in &survey.open[0].children {
            let taken = ports.iter().map(|port| port.name.clone()).collect();
            top.declare(writer, taken, &mut traces)?;
        }
        traces.sort_by_key(|trace| (trace.position, trace.leaf));
        Ok(Self(traces))
    }

    pub(super) fn write_changes(&mut self, file: &mut File, design: &dyn Design) -> io::Result<()> {
        let mut sampler = Sampler { rest: &mut self.0, position: 0, file, result: Ok(()) };
        if !sampler.rest.is_empty() {
            design.accept("", &mut sampler);
        }
        sampler.result
    }
}

#[derive(Default)]
struct Scope {
    name: String,
    namespaces: Vec<String>,
    signals: Vec<Signal>,
    children: Vec<Scope>,
}

struct Signal {
    name: String,
    position: usize,
    is_register: bool,
    /// The leaves to show, each with its place among all of them.
    leaves: Vec<(usize, Leaf)>,
}

impl Scope {
    fn path(&self, name: &str) -> String {
        leaf::flat_name(&[self.namespaces.as_slice(), &[name.to_owned()]].concat().join("$"))
    }

    fn declare(
        &self,
        writer: &mut vcd::Writer<impl Write>,
        mut taken: HashSet<String>,
        traces: &mut Vec<Trace>,
    ) -> io::Result<()> {
        for signal in &self.signals {
            for (index, leaf) in &signal.leaves {
                let mut name = leaf.name(&signal.name);
                while !taken.insert(name.clone()) {
                    name += "_2";
                }
                // GTKWave's converter drops the names of a string that is declared any other way.
                let code = if leaf.variants.is_empty() {
                    declare_wire(writer, &name, leaf.width)?
                } else {
                    writer.add_var(VarType::String, 1, &name, None)?
                };
                traces.push(Trace { position: signal.position, leaf: *index, code, last: None });
            }
        }
        for child in self.children.iter().filter(|child| child.shows_something()) {
            writer.add_module(&child.name)?;
            child.declare(writer, HashSet::new(), traces)?;
            writer.upscope()?;
        }
        Ok(())
    }

    fn shows_something(&self) -> bool {
        self.signals.iter().any(|signal| !signal.leaves.is_empty())
            || self.children.iter().any(Self::shows_something)
    }
}

struct Survey {
    detail: Detail,
    /// From one that stands outside the design to the one being visited.
    open: Vec<Scope>,
    position: usize,
}

impl Survey {
    fn scope(&mut self) -> &mut Scope {
        self.open.last_mut().expect("the outermost scope is never closed")
    }
}

impl Probe for Survey {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        let name = self.scope().path(name);
        self.open.push(Scope { name, ..Scope::default() });
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.scope().namespaces.push(name.to_owned());
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let is_top_port = self.open.len() == 2 && atom.kind().is_parameter();
        if atom.kind() != AtomKind::Constant && !is_top_port {
            let leaves = Leaf::all(&atom.descriptor()).into_iter().enumerate().collect();
            let (name, position) = (self.scope().path(name), self.position);
            self.scope().signals.push(Signal { name, position, is_register: false, leaves });
        }
        self.position += 1;
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.scope().namespaces.pop();
    }

    /// A register shows as one signal of its parent, as it does in an export.
    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        let Some(mut scope) = self.open.pop() else { return };
        let shows_all = self.detail == Detail::EverySignal;
        if scope.signals.iter().map(|signal| &signal.name).eq(["d", "q", "clock"]) {
            let mut output = scope.signals.swap_remove(1);
            output.leaves.retain(|(_, leaf)| shows_all || !leaf.variants.is_empty());
            self.scope().signals.push(Signal { name: scope.name, is_register: true, ..output });
        } else {
            scope.signals.retain(|signal| shows_all || signal.is_register);
            self.scope().children.push(scope);
        }
    }
}

struct Sampler<'a> {
    rest: &'a mut [Trace],
    position: usize,
    file: &'a mut File,
    result: io::Result<()>,
}

impl Sampler<'_> {
    fn leaf(&mut self, leaf: usize, value: &VCDValue) -> io::Result<()> {
        let here = (self.position, leaf);
        if self.rest.first().is_none_or(|trace| (trace.position, trace.leaf) != here) {
            return Ok(());
        }
        let trace = self.rest.split_off_first_mut();
        let Some(trace) = trace.filter(|trace| trace.last.as_ref() != Some(value)) else {
            return Ok(());
        };
        trace.last = Some(value.clone());
        // RustHDL has bits from another release of the `vcd` crate.
        let is_high = |bit: &_| VCDValue::Single(*bit) == true.into();
        match value {
            VCDValue::Single(bit) => self.file.bits(trace.code, [is_high(bit)].into_iter()),
            VCDValue::Vector(bits) => self.file.bits(trace.code, bits.iter().map(is_high)),
            VCDValue::String(variant) => {
                self.file.stamped()?.change_string(trace.code, &leaf::state_name(variant))
            }
            VCDValue::Composite(_) => Ok(()),
        }
    }
}

impl Probe for Sampler<'_> {
    fn visit_atom(&mut self, _: &str, atom: &dyn Atom) {
        if self.rest.first().is_some_and(|trace| trace.position == self.position) {
            let mut leaf = 0;
            leaf::for_each_value(&atom.vcd(), &mut |value| {
                if self.result.is_ok() {
                    self.result = self.leaf(leaf, value);
                }
                leaf += 1;
            });
        }
        self.position += 1;
    }
}
