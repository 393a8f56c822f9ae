//! One run through a block's statements, which notes every write and the branches around it.

use std::collections::BTreeSet;
use std::ops::Range;

use rust_hdl::core::ast::{
    Verilog, VerilogBlockOrConditional, VerilogConditional, VerilogExpression, VerilogLink,
    VerilogMatch, VerilogStatement,
};

use super::expression::Value;
use super::path::{self, Loops};
use super::scope::{Class, Scope, Signal, SignalId};
use crate::Fault;
use crate::ir::{Expression, Kind};

/// A signal as it stands after some of its writes. While tracing, a net's id stands for one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    pub signal: SignalId,
    pub writes: usize,
}

pub enum Branch {
    If(Expression),
    /// The selector, and each arm's label.
    Case(Expression, Vec<Option<Expression>>),
}

/// One arm of one of [`Trace::branches`].
#[derive(Clone, Copy)]
pub struct Guard {
    pub branch: usize,
    pub arm: usize,
}

pub struct Write {
    /// Its place among all the block's writes.
    pub order: usize,
    /// Outermost first.
    pub guards: Vec<Guard>,
    pub value: Expression,
}

#[derive(Default)]
pub struct Trace {
    pub scope: Scope,
    /// The writes of each signal, in order.
    pub writes: Vec<Vec<Write>>,
    pub branches: Vec<Branch>,
    pub readings: Vec<Reading>,
    pub loops: Loops,
    guards: Vec<Guard>,
    /// The signals that every path to this point has written.
    written: BTreeSet<SignalId>,
    hoisted: Vec<(Expression, Expression)>,
    order: usize,
}

impl Branch {
    pub fn subject(&self) -> &Expression {
        match self {
            Self::If(subject) | Self::Case(subject, _) => subject,
        }
    }
}

impl Trace {
    pub fn run(scope: Scope, logic: &Verilog) -> Result<Self, Fault> {
        let writes = scope.signals.iter().map(|_| Vec::new()).collect();
        let mut trace = Self { scope, writes, ..Self::default() };
        match logic {
            Verilog::Combinatorial(block) => trace.block(block)?,
            Verilog::Empty => {}
            _ => return Err(Fault::Unsupported("a block of hand-written Verilog".into())),
        }
        for (id, signal) in trace.scope.signals.iter().enumerate() {
            if matches!(signal.class, Class::Output | Class::ChildInput) {
                trace.require_written(id, Fault::Undriven)?;
            }
        }
        Ok(trace)
    }

    fn require_written(&self, id: SignalId, never: fn(String) -> Fault) -> Result<(), Fault> {
        if self.written.contains(&id) {
            return Ok(());
        }
        let fault = if self.writes[id].is_empty() { never } else { Fault::Latch };
        Err(fault(self.scope.signals[id].source.clone()))
    }

    fn block(&mut self, block: &[VerilogStatement]) -> Result<(), Fault> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &VerilogStatement) -> Result<(), Fault> {
        match statement {
            VerilogStatement::Assignment(target, value) => self.assign(self.target(target)?, value),
            VerilogStatement::SliceAssignment { base, width, offset, replacement } => {
                let field = self.field(self.target(base)?, offset, *width)?;
                self.assign(field, replacement)
            }
            VerilogStatement::If(conditional) => self.conditional(conditional),
            VerilogStatement::Match(choice) => self.choice(choice),
            VerilogStatement::Loop(turns) => {
                for turn in turns.from.as_usize()..turns.to.as_usize() {
                    self.loops.push((turns.index.clone(), turn as u128));
                    self.block(&turns.block)?;
                    self.loops.pop();
                }
                Ok(())
            }
            VerilogStatement::Link(links) => links.iter().try_for_each(|link| self.link(link)),
            VerilogStatement::Macro(block) => self.block(block),
            VerilogStatement::Comment(_) => Ok(()),
        }
    }

    fn target(&self, target: &VerilogExpression) -> Result<Range<SignalId>, Fault> {
        match target {
            VerilogExpression::Signal(text) => self.scope.place(text, &self.loops),
            _ => Err(Fault::Unsupported("an assignment to an expression".into())),
        }
    }

    fn link(&mut self, link: &VerilogLink) -> Result<(), Fault> {
        let (from, to, member) = match link {
            VerilogLink::Forward(ends) => (&ends.owner_name, &ends.other_name, &ends.my_name),
            VerilogLink::Backward(ends) => (&ends.other_name, &ends.owner_name, &ends.my_name),
            VerilogLink::Bidirectional(_) => return Err(Fault::Unsupported("an InOut".into())),
        };
        let target = self.scope.place(&format!("{to}{member}"), &self.loops)?;
        self.assign(target, &VerilogExpression::Signal(format!("{from}{member}")))
    }

    fn assign(&mut self, targets: Range<SignalId>, value: &VerilogExpression) -> Result<(), Fault> {
        let values = match self.value(value)? {
            Value::Bundle(leaves) => self.read_all(leaves)?,
            value => vec![self.fitted(value, targets.start)?],
        };
        let signals = &self.scope.signals[targets.clone()];
        if !signals.iter().map(|signal| signal.width).eq(values.iter().map(|value| value.width)) {
            let name = &signals[0].source;
            return Err(Fault::Unsupported(format!("a conversion of a bundle (into `{name}`)")));
        }
        targets.zip(values).try_for_each(|(target, value)| self.write(target, value))
    }

    fn write(&mut self, id: SignalId, value: Expression) -> Result<(), Fault> {
        let signal = &self.scope.signals[id];
        if !matches!(signal.class, Class::Output | Class::Local | Class::ChildInput) {
            return Err(Fault::NotAssignable(signal.source.clone()));
        }
        if signal.is_clock && !(self.guards.is_empty() && self.is_clock_from_above(&value)) {
            return Err(Fault::DerivedClock(signal.source.clone()));
        }
        self.order += 1;
        self.writes[id].push(Write { order: self.order, guards: self.guards.clone(), value });
        self.written.insert(id);
        Ok(())
    }

    /// RustHDL delays any other clock by some passes, and data can overtake it.
    fn is_clock_from_above(&self, value: &Expression) -> bool {
        let Kind::Net { net, .. } = value.kind else { return false };
        let source = &self.scope.signals[self.readings[net].signal];
        source.is_clock && source.class != Class::ChildOutput && source.class != Class::Stored
    }

    /// A signal's value at this point of the block.
    pub fn read(&mut self, id: SignalId) -> Result<Expression, Fault> {
        let signal = &self.scope.signals[id];
        match &signal.class {
            Class::Constant(constant) => return Ok(constant.clone()),
            Class::ChildInput => return Err(Fault::ReadOfChildInput(signal.source.clone())),
            Class::Output | Class::Local => self.require_written(id, Fault::ReadBeforeWrite)?,
            Class::Input | Class::ChildOutput | Class::Stored => {}
        }
        // Folding these leaves no process that reads only constants, and so would never run.
        let last = self.writes[id].last();
        match last.filter(|write| write.guards.is_empty() && write.value.value().is_some()) {
            Some(write) => Ok(write.value.clone()),
            None => Ok(self.reading(id)),
        }
    }

    pub fn read_all(&mut self, leaves: Range<SignalId>) -> Result<Vec<Expression>, Fault> {
        leaves.map(|leaf| self.read(leaf)).collect()
    }

    fn reading(&mut self, signal: SignalId) -> Expression {
        let reading = Reading { signal, writes: self.writes[signal].len() };
        let id = self.readings.iter().position(|known| *known == reading).unwrap_or_else(|| {
            self.readings.push(reading);
            self.readings.len() - 1
        });
        Expression::net(id, self.scope.signals[signal].width)
    }

    /// Gives `value` a net of its own, since only a net can be sliced.
    pub fn hoist(&mut self, value: &Expression) -> Expression {
        if let Some((_, net)) = self.hoisted.iter().find(|(known, _)| known == value) {
            return net.clone();
        }
        let mut origin = None;
        value.for_each_operand(&mut |operand| {
            if let Kind::Net { net, .. } = operand.kind {
                origin.get_or_insert(self.readings[net].signal);
            }
        });
        let stem = origin.map_or("constant", |signal| &self.scope.signals[signal].name);
        let name = format!("{stem}_term");
        let (source, width) = (name.clone(), value.width);
        self.scope.signals.push(Signal {
            comment: Default::default(),
            name,
            source,
            width,
            is_clock: false,
            class: Class::Local,
        });
        self.order += 1;
        self.writes.push(vec![Write {
            order: self.order,
            guards: Vec::new(),
            value: value.clone(),
        }]);
        let net = self.reading(self.writes.len() - 1);
        self.hoisted.push((value.clone(), net.clone()));
        net
    }

    fn conditional(&mut self, conditional: &VerilogConditional) -> Result<(), Fault> {
        let otherwise = match &conditional.otherwise {
            VerilogBlockOrConditional::Block(block) => block.as_slice(),
            VerilogBlockOrConditional::Conditional(inner) => std::slice::from_ref(&**inner),
            VerilogBlockOrConditional::None => &[],
        };
        let condition = self.vector(&conditional.test)?;
        match condition.value() {
            Some(0) => self.block(otherwise),
            Some(_) => self.block(&conditional.then),
            None => self.branch(Branch::If(condition), &[&conditional.then, otherwise]),
        }
    }

    /// A Rust `match` covers every value, so its last arm can take whatever the others do not.
    fn choice(&mut self, choice: &VerilogMatch) -> Result<(), Fault> {
        let selector = self.vector(&choice.test)?;
        let (mut labels, mut arms) = (Vec::new(), Vec::new());
        for case in &choice.cases {
            let label = match (self.scope.state(&case.condition)?, path::literal(&case.condition)) {
                (Some(state), _) => Some(state),
                (_, Some(value)) if Expression::number(value).width > selector.width => continue,
                (_, Some(value)) => Some(Expression::constant(selector.width, value)),
                _ if case.condition == "default" => None,
                _ => return Err(Fault::UndefinedName(case.condition.replace('$', "::"))),
            };
            if !labels.contains(&label) && !labels.contains(&None) {
                labels.push(label);
                arms.push(case.block.as_slice());
            }
        }
        if selector.value().is_none() && arms.len() > 1 {
            return self.branch(Branch::Case(selector, labels), &arms);
        }
        let names = |label: &Option<Expression>| {
            label.as_ref().is_none_or(|label| label.value() == selector.value())
        };
        self.block(arms.get(labels.iter().position(names).unwrap_or(0)).unwrap_or(&[].as_slice()))
    }

    fn branch(&mut self, kind: Branch, arms: &[&[VerilogStatement]]) -> Result<(), Fault> {
        let branch = self.branches.len();
        self.branches.push(kind);
        let before = self.written.clone();
        let mut outcomes = Vec::new();
        for (arm, block) in arms.iter().enumerate() {
            self.guards.push(Guard { branch, arm });
            self.block(block)?;
            self.guards.pop();
            outcomes.push(std::mem::replace(&mut self.written, before.clone()));
        }
        self.written = outcomes.into_iter().reduce(|all, one| &all & &one).unwrap_or(before);
        Ok(())
    }
}
