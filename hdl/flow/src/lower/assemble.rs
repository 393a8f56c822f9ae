//! Regroups a block's writes into one driver for each net.
//!
//! A signal that another reads between two of its writes gets a net for each such step. So the
//! order of drivers means nothing, and no two of them depend on each other.

use std::collections::{BTreeMap, BTreeSet};

use hsc_hdl::Port;

use super::nest::{Guarded, always_assigns, nest};
use super::scope::{Child, Class, SignalId};
use super::tidy;
use super::trace::{Reading, Trace, Write};
use crate::Fault;
use crate::ir::{
    ClockedProcess, Expression, Instance, Kind, Logic, Memory, MemoryPort, Module, Net, NetId,
    Role, Statement,
};
use crate::names::Names;
use crate::tree::Form;

/// `modules` has the module of each child that is not a primitive.
pub fn module(trace: &Trace, modules: &[usize], top: Option<&[Port]>) -> Result<Module, Fault> {
    let mut assembler = Assembler {
        trace,
        steps: steps(trace),
        module: Module::default(),
        names: Names::default(),
        nets: BTreeMap::new(),
        pending: Vec::new(),
    };
    assembler.ports(top)?;
    let children = |form| trace.scope.children.iter().filter(move |child| child.form == form);
    assembler.registers(children(Form::Register));
    children(Form::Memory).for_each(|child| assembler.memory(child));
    children(Form::Module).zip(modules).for_each(|(child, id)| assembler.instance(child, *id));
    assembler.logic();
    let Assembler { mut module, mut names, .. } = assembler;
    tidy::finish(&mut module, names.claim("unused"), &driven_by_children(trace));
    Ok(module)
}

/// For each instance and each of its ports, whether that is an output.
fn driven_by_children(trace: &Trace) -> Vec<Vec<bool>> {
    let is_output = |id: SignalId| trace.scope.signals[id].class == Class::ChildOutput;
    let instances = trace.scope.children.iter().filter(|child| child.form == Form::Module);
    instances.map(|child| child.ports.clone().map(is_output).collect()).collect()
}

/// The readings that need a net: all but a write's view of its own signal.
fn steps(trace: &Trace) -> BTreeSet<Reading> {
    let mut steps = BTreeSet::new();
    for (signal, writes) in trace.writes.iter().enumerate() {
        for write in writes {
            steps.extend(readings(trace, &write.value).filter(|reading| reading.signal != signal));
            for guard in &write.guards {
                steps.extend(readings(trace, trace.branches[guard.branch].subject()));
            }
        }
    }
    steps
}

fn readings(trace: &Trace, expression: &Expression) -> impl Iterator<Item = Reading> {
    expression.nets().into_iter().map(|net| trace.readings[net])
}

struct Assembler<'a> {
    trace: &'a Trace,
    steps: BTreeSet<Reading>,
    module: Module,
    names: Names,
    nets: BTreeMap<Reading, NetId>,
    /// The nets that still need a driver. What nothing reads is never asked for.
    pending: Vec<Reading>,
}

impl<'a> Assembler<'a> {
    fn last(&self, signal: SignalId) -> Reading {
        Reading { signal, writes: self.trace.writes[signal].len() }
    }

    fn declare(&mut self, reading: Reading, name: String, role: Role) -> NetId {
        let signal = &self.trace.scope.signals[reading.signal];
        let mut net = Net::new(name, signal.width, role);
        if reading == self.last(reading.signal) {
            net.comment = signal.comment.clone();
        }
        self.module.nets.push(net);
        self.nets.insert(reading, self.module.nets.len() - 1);
        if reading.writes > 0 {
            self.pending.push(reading);
        }
        self.module.nets.len() - 1
    }

    fn net(&mut self, reading: Reading) -> NetId {
        if let Some(net) = self.nets.get(&reading) {
            return *net;
        }
        let signal = &self.trace.scope.signals[reading.signal];
        let name = if reading == self.last(reading.signal) {
            self.names.claim(&signal.name)
        } else {
            let step = self.steps.range(Reading { writes: 0, ..reading }..=reading).count();
            self.names.claim(&format!("{}_step{step}", signal.name))
        };
        let role = if signal.class == Class::Stored { Role::Register } else { Role::Wire };
        self.declare(reading, name, role)
    }

    fn whole(&mut self, reading: Reading) -> Expression {
        Expression::net(self.net(reading), self.trace.scope.signals[reading.signal].width)
    }

    /// Turns readings into nets. A process reads its `own` signal from the net that it drives.
    fn resolve(&mut self, expression: &Expression, own: Option<Reading>) -> Expression {
        expression.map_operands(&mut |operand| {
            let Kind::Net { net, low } = operand.kind else { return operand.clone() };
            let reading = self.trace.readings[net];
            let own = own.filter(|own| own.signal == reading.signal);
            if own.is_none()
                && let Some(original) = self.copied(reading)
                && let Some(bits) = original.slice(low, operand.width)
            {
                return self.resolve(&bits, None);
            }
            let net = self.net(own.unwrap_or(reading));
            Expression { width: operand.width, kind: Kind::Net { net, low } }
        })
    }

    /// What a reused local holds, if it only copies another signal, as in each turn of a loop.
    ///
    /// Also what any clock copies: in VHDL, a copy would tick a delta cycle late.
    fn copied(&self, reading: Reading) -> Option<&'a Expression> {
        let writes = &self.trace.writes[reading.signal];
        let write = writes[..reading.writes].last()?;
        let signal = &self.trace.scope.signals[reading.signal];
        let is_reused = writes.len() > 1 && signal.class == Class::Local;
        let is_copy = write.guards.is_empty()
            && matches!(write.value.kind, Kind::Net { .. })
            && !self.builds_on(reading.signal, write);
        (is_copy && (is_reused || signal.is_clock)).then_some(&write.value)
    }

    fn nest(&mut self, assignments: Vec<Guarded>) -> Vec<Statement> {
        nest(assignments, &self.trace.branches, &mut |subject| self.resolve(subject, None))
    }

    fn ports(&mut self, top: Option<&[Port]>) -> Result<(), Fault> {
        let signals = &self.trace.scope.signals;
        let is_port = |id: &SignalId| matches!(signals[*id].class, Class::Input | Class::Output);
        let role = |id: SignalId| match signals[id].class {
            Class::Input => Role::Input,
            _ => Role::Output,
        };
        let mut ports: Vec<_> = (0..signals.len()).filter(is_port).collect();
        for port in top.unwrap_or_default() {
            let wanted = (&port.name, port.width, port.is_input);
            let found = ports.iter().position(|&id| {
                (&signals[id].name, signals[id].width, role(id) == Role::Input) == wanted
            });
            let found = found.filter(|_| self.names.reserve(&port.name));
            let id = ports.remove(found.ok_or_else(|| Fault::PortMismatch(port.name.clone()))?);
            self.declare(self.last(id), port.name.clone(), role(id));
        }
        for id in ports {
            if top.is_some() {
                return Err(Fault::PortMismatch(signals[id].name.clone()));
            }
            let name = self.names.claim(&signals[id].name);
            self.declare(self.last(id), name, role(id));
        }
        Ok(())
    }

    /// What a child's input is given, without a net in between if it is plain.
    fn connection(&mut self, input: SignalId) -> Expression {
        match self.trace.writes[input].last() {
            Some(write) if write.guards.is_empty() && write.value.is_plain() => {
                self.resolve(&write.value, None)
            }
            _ => self.whole(self.last(input)),
        }
    }

    /// The writes from the last one that replaces the signal whatever it held.
    fn live(&self, signal: SignalId, writes: &'a [Write]) -> &'a [Write] {
        let replaces = |write: &Write| write.guards.is_empty() && !self.builds_on(signal, write);
        &writes[writes.iter().rposition(replaces).unwrap_or(0)..]
    }

    fn builds_on(&self, signal: SignalId, write: &Write) -> bool {
        readings(self.trace, &write.value).any(|reading| reading.signal == signal)
    }

    /// Nothing reads a register's input, so all of one clock can share the source's branches.
    fn registers(&mut self, registers: impl Iterator<Item = &'a Child>) {
        let (scope, mut domains) = (&self.trace.scope, Vec::<(Expression, Vec<_>)>::new());
        for register in registers {
            let clock = self.connection(scope.port(register, "clock").start);
            let domain =
                domains.iter().position(|(known, _)| *known == clock).unwrap_or_else(|| {
                    domains.push((clock, Vec::new()));
                    domains.len() - 1
                });
            for (input, output) in scope.port(register, "d").zip(scope.port(register, "q")) {
                let target = self.whole(self.last(output));
                domains[domain].1.push((input, target));
            }
        }
        for (clock, registers) in domains {
            let mut assignments = BTreeMap::new();
            for (input, target) in registers {
                for write in self.live(input, &self.trace.writes[input]) {
                    let (guards, value) = (&write.guards, self.resolve(&write.value, None));
                    if !guards.is_empty() || value != target {
                        let target = target.clone();
                        assignments.insert(write.order, Guarded { guards, target, value });
                    }
                }
            }
            let body = self.nest(assignments.into_values().collect());
            if !body.is_empty() {
                self.module.processes.push(ClockedProcess { clock, body, clear: None });
            }
        }
    }

    fn memory(&mut self, child: &Child) {
        let [write, read] = ["write", "read"].map(|side| {
            let [clock, enable, address, data] =
                ["clock", "enable", "address", "data"].map(|pin| {
                    let leaves = self.trace.scope.port(child, &format!("{side}_{pin}"));
                    Expression::concatenation(leaves.rev().map(|leaf| self.connection(leaf)))
                });
            let address = address.slice(0, child.depth.ilog2() as usize).unwrap_or(address);
            MemoryPort { clock, enable, address, data }
        });
        let name = self.names.claim(&child.name());
        let index = self.names.claim(&format!("{name}_index"));
        self.module.memories.push(Memory { name, index, depth: child.depth, write, read });
    }

    /// The prefix keeps an instance's name from hiding a signal of that name inside it.
    fn instance(&mut self, child: &Child, module: usize) {
        let connections = child.ports.clone().map(|port| self.connection(port)).collect();
        let name = self.names.claim(&format!("u_{}", child.name()));
        let comment = child.comment.clone();
        self.module.instances.push(Instance { name, comment, module, connections });
    }

    fn logic(&mut self) {
        let mut drivers = BTreeMap::new();
        while let Some(reading) = self.pending.pop() {
            let order = self.trace.writes[reading.signal][reading.writes - 1].order;
            drivers.insert(order, self.driver(reading));
        }
        self.module.logic = drivers.into_values().collect();
    }

    fn driver(&mut self, reading: Reading) -> Logic {
        let signal = reading.signal;
        let before = self.steps.range(Reading { signal, writes: 0 }..reading).next_back().copied();
        let first = before.map_or(0, |before| before.writes);
        let writes = self.live(signal, &self.trace.writes[signal][first..reading.writes]);
        let (net, target) = (self.net(reading), self.whole(reading));

        let mut assignments = Vec::new();
        for write in writes {
            let own = (!assignments.is_empty()).then_some(reading);
            let value = self.resolve(&write.value, own);
            if own.is_some() && value == target {
                continue;
            }
            let (target, value) = tidy::changed_bits(&target, value, own.is_some());
            assignments.push(Guarded { guards: &write.guards, target, value });
        }
        let mut body = self.nest(assignments);

        // Without an earlier step, the paths that assign nothing are paths that read nothing.
        let builds = before.is_some() && writes.iter().any(|write| self.builds_on(signal, write));
        if !writes[0].guards.is_empty() && (builds || !always_assigns(&body)) {
            let zero = Expression::constant(target.width, 0);
            let value = before.map_or(zero, |before| self.whole(before));
            body.insert(0, Statement::Assign { target, value });
        }
        match body.as_slice() {
            [Statement::Assign { value, .. }] => Logic::Continuous(net, value.clone()),
            _ => Logic::Process(net, body),
        }
    }
}
