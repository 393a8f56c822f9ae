//! Questions about a module, and changes to it, that go through all of its parts.

use std::collections::{BTreeMap, BTreeSet};

use super::{ClockedProcess, Expression, Kind, Logic, Module, Net, NetId, Role, Statement};
use crate::names::Names;

/// Visits every expression that `statements` read.
pub fn for_each_read(statements: &[Statement], visit: &mut impl FnMut(&Expression)) {
    for statement in statements {
        match statement {
            Statement::Assign { value, .. } => visit(value),
            Statement::If { condition, then, otherwise } => {
                visit(condition);
                for_each_read(then, visit);
                for_each_read(otherwise, visit);
            }
            Statement::Case { selector, arms } => {
                visit(selector);
                // The last arm is the default, and does without its label.
                arms.iter().rev().skip(1).flat_map(|(label, _)| label).for_each(&mut *visit);
                arms.iter().for_each(|(_, body)| for_each_read(body, visit));
            }
        }
    }
}

impl Expression {
    /// The nets that it reads.
    pub fn nets(&self) -> Vec<NetId> {
        let mut nets = Vec::new();
        self.for_each_operand(&mut |operand| {
            if let Kind::Net { net, .. } = operand.kind {
                nets.push(net);
            }
        });
        nets
    }
}

impl Statement {
    /// The statements in its branches.
    pub fn inner(&self) -> Vec<&Self> {
        match self {
            Self::Assign { .. } => Vec::new(),
            Self::If { then, otherwise, .. } => then.iter().chain(otherwise).collect(),
            Self::Case { arms, .. } => arms.iter().flat_map(|(_, body)| body).collect(),
        }
    }

    fn depend(&self, guards: &[NetId], found: &mut BTreeMap<NetId, BTreeSet<NetId>>) {
        let (Self::Assign { value: read, .. }
        | Self::If { condition: read, .. }
        | Self::Case { selector: read, .. }) = self;
        let reads = [guards, &read.nets()].concat();
        if let Self::Assign { target, .. } = self {
            target.nets().into_iter().for_each(|net| found.entry(net).or_default().extend(&reads));
        }
        self.inner().into_iter().for_each(|inner| inner.depend(&reads, found));
    }

    fn expressions<'a>(statements: &'a mut [Self], found: &mut Vec<&'a mut Expression>) {
        for statement in statements {
            match statement {
                Self::Assign { target, value } => found.extend([target, value]),
                Self::If { condition, then, otherwise } => {
                    found.push(condition);
                    Self::expressions(then, found);
                    Self::expressions(otherwise, found);
                }
                Self::Case { selector, arms } => {
                    found.push(selector);
                    arms.iter_mut().for_each(|(_, body)| Self::expressions(body, found));
                }
            }
        }
    }
}

impl Logic {
    /// The net that it drives, and the other nets that it reads.
    pub fn dependencies(&self) -> (NetId, BTreeSet<NetId>) {
        let (Self::Continuous(net, _) | Self::Process(net, _)) = *self;
        let mut reads = BTreeSet::new();
        match self {
            Self::Continuous(_, value) => reads.extend(value.nets()),
            Self::Process(_, body) => for_each_read(body, &mut |read| reads.extend(read.nets())),
        }
        reads.remove(&net);
        (net, reads)
    }
}

impl ClockedProcess {
    /// Each register that it loads at an edge, and the nets that decide with what.
    pub fn dependencies(&self) -> BTreeMap<NetId, BTreeSet<NetId>> {
        let mut found = BTreeMap::new();
        self.body.iter().for_each(|statement| statement.depend(&[], &mut found));
        found
    }
}

impl Module {
    /// The names that are taken in it.
    pub fn names(&self) -> Names {
        let nets = self.nets.iter().map(|net| &net.name);
        let memories = self.memories.iter().flat_map(|memory| [&memory.name, &memory.index]);
        let instances = self.instances.iter().map(|instance| &instance.name);
        let mut names = Names::default();
        nets.chain(memories).chain(instances).for_each(|name| _ = names.reserve(name));
        names
    }

    /// The nets that anything reads but their own driver, or that a child drives.
    pub fn connected_nets(&self) -> BTreeSet<NetId> {
        let logic = self.logic.iter().flat_map(|logic| logic.dependencies().1);
        let clocked = self.processes.iter().flat_map(|each| each.dependencies().into_values());
        let ports = self.memories.iter().flat_map(|memory| [&memory.write, &memory.read]);
        let pins = ports.flat_map(|port| [&port.enable, &port.address, &port.data]);
        let connections = self.instances.iter().flat_map(|instance| &instance.connections);
        let others = pins.chain(connections).flat_map(Expression::nets);
        logic.chain(clocked.flatten()).chain(others).collect()
    }

    /// Declares a wire, under a name like `wanted`.
    pub fn add_wire(&mut self, wanted: &str, width: usize) -> Expression {
        self.nets.push(Net::new(self.names().claim(wanted), width, Role::Wire));
        Expression::net(self.nets.len() - 1, width)
    }

    /// Puts `ports` after those that it has, and renumbers the nets that follow.
    pub fn add_ports(&mut self, ports: Vec<Net>) {
        let (first, count) = (self.ports().count(), ports.len());
        let moved = |net: NetId| if net < first { net } else { net + count };
        self.nets.splice(first..first, ports);

        let mut all = Vec::from_iter(&mut self.unused.1);
        for logic in &mut self.logic {
            let (Logic::Continuous(net, _) | Logic::Process(net, _)) = logic;
            *net = moved(*net);
            match logic {
                Logic::Continuous(_, value) => all.push(value),
                Logic::Process(_, body) => Statement::expressions(body, &mut all),
            }
        }
        for process in &mut self.processes {
            Statement::expressions(&mut process.body, &mut all);
        }
        for port in self.memories.iter_mut().flat_map(|ram| [&mut ram.write, &mut ram.read]) {
            all.extend([&mut port.enable, &mut port.address, &mut port.data]);
        }
        all.extend(self.instances.iter_mut().flat_map(|instance| &mut instance.connections));
        for expression in all {
            *expression = expression.map_operands(&mut |operand| {
                let mut operand = operand.clone();
                if let Kind::Net { net, .. } = &mut operand.kind {
                    *net = moved(*net);
                }
                operand
            });
        }
    }
}
