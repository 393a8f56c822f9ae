//! Everything that one block's statements can name.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rust_hdl::prelude::AtomKind;

use super::path::{self, Loops, Step};
use crate::Fault;
use crate::ir::{Comment, Expression, Kind};
use crate::leaf::{Leaf, flat_name, state_name};
use crate::names::Names;
use crate::tree::{Form, Member, Node};

/// A position in [`Scope::signals`].
pub type SignalId = usize;

/// One vector: a bundle has one for each field.
pub struct Signal {
    /// As an export should name it.
    pub name: String,
    /// As the source names it.
    pub source: String,
    pub width: usize,
    pub is_clock: bool,
    pub class: Class,
    /// Only a bundle's first field has one.
    pub comment: Comment,
}

#[derive(Clone, PartialEq)]
pub enum Class {
    Input,
    Output,
    Local,
    ChildInput,
    ChildOutput,
    /// The output of a register or a RAM.
    Stored,
    Constant(Expression),
}

pub struct Child {
    pub path: String,
    pub form: Form,
    pub comment: Comment,
    pub ports: Range<SignalId>,
    /// The words of a RAM.
    pub depth: usize,
}

#[derive(Default)]
pub struct Scope {
    pub signals: Vec<Signal>,
    pub children: Vec<Child>,
    /// The leaves under each signal's path, and under each path into a bundle.
    places: HashMap<String, Range<SignalId>>,
    /// Those paths, and every start of one.
    prefixes: HashSet<String>,
    /// By `Type::Variant`; nothing if two enums of one name disagree.
    states: HashMap<String, Option<Expression>>,
    constant_names: Names,
}

impl Scope {
    pub fn new(node: &Node) -> Result<Self, Fault> {
        let mut scope = Self::default();
        for member in &node.members {
            let class = match member.kind {
                AtomKind::InputParameter => Class::Input,
                AtomKind::OutputParameter => Class::Output,
                AtomKind::LocalSignal | AtomKind::Constant => Class::Local,
                _ => return Err(Fault::Unsupported(format!("the InOut `{}`", member.path))),
            };
            scope.declare(member, &member.path, &member.path, &class, member.comment.clone())?;
        }
        for child in &node.children {
            scope.declare_child(child)?;
        }
        Ok(scope)
    }

    fn declare_child(&mut self, child: &Node) -> Result<(), Fault> {
        let (form, first) = (child.form(), self.signals.len());
        let mut depth = 0;
        for member in &child.members {
            let class = match (member.kind, form) {
                (AtomKind::InputParameter, _) => Class::ChildInput,
                (AtomKind::OutputParameter, Form::Module) => Class::ChildOutput,
                (AtomKind::OutputParameter, _) => Class::Stored,
                (AtomKind::Constant, Form::Memory) => {
                    depth = member.leaves[0].1.unwrap_or(0) as usize;
                    continue;
                }
                _ => continue,
            };
            let path = format!("{}${}", child.path, member.path);
            let is_register = form == Form::Register && class == Class::Stored;
            match is_register {
                true => self.declare(member, &path, &child.path, &class, child.purpose.clone())?,
                false => self.declare(member, &path, &path, &class, Comment::default())?,
            }
        }
        let (ports, comment) = (first..self.signals.len(), child.purpose.clone());
        self.children.push(Child { path: child.path.clone(), form, comment, ports, depth });
        Ok(())
    }

    fn declare(
        &mut self,
        of: &Member,
        path: &str,
        name: &str,
        class: &Class,
        mut comment: Comment,
    ) -> Result<(), Fault> {
        for (leaf, value) in &of.leaves {
            let id = self.signals.len();
            let mut place = key_of(path);
            self.places.entry(place.clone()).or_insert(id..id).end = id + 1;
            for field in &leaf.fields {
                place = key_of(&format!("{place}${field}"));
                self.places.entry(place.clone()).or_insert(id..id).end = id + 1;
            }
            let ends = place.match_indices('$').map(|(end, _)| end).chain([place.len()]);
            self.prefixes.extend(ends.map(|end| place[..end].to_owned()));

            let (name, source) = (leaf.name(name), place.replace('$', "."));
            let refuse = |what| Err(Fault::Unsupported(format!("{what} (`{source}`)")));
            let class = match (of.kind, value) {
                _ if leaf.is_signed => return refuse("a signed value"),
                _ if leaf.width == 0 => return refuse("a signal of no bits"),
                _ if !name.is_ascii() => return refuse("a name that is not ASCII"),
                (AtomKind::Constant, None) => return refuse("a constant above 128 bits"),
                (AtomKind::Constant, Some(value)) => {
                    let name = Some(self.constant_names.claim(&name.to_uppercase()));
                    let kind = Kind::Constant { value: *value, name };
                    Class::Constant(Expression { width: leaf.width, kind })
                }
                _ => class.clone(),
            };
            self.declare_states(leaf);
            let (width, is_clock) = (leaf.width, leaf.is_clock);
            let comment = std::mem::take(&mut comment);
            self.signals.push(Signal { name, source, width, is_clock, class, comment });
        }
        Ok(())
    }

    fn declare_states(&mut self, leaf: &Leaf) {
        for (value, variant) in (0..).zip(&leaf.variants) {
            if let Some(known) = self.states.get_mut(variant) {
                known.take_if(|state| (state.width, state.value()) != (leaf.width, Some(value)));
                continue;
            }
            let mut name = state_name(variant);
            if !self.constant_names.reserve(&name) {
                name = self.constant_names.claim(&state_name(&variant.replace("::", "_")));
            }
            let kind = Kind::Constant { value, name: Some(name) };
            self.states.insert(variant.clone(), Some(Expression { width: leaf.width, kind }));
        }
    }

    /// The leaves of one of a primitive's ports.
    pub fn port(&self, child: &Child, port: &str) -> Range<SignalId> {
        self.places[&key_of(&format!("{}${port}", child.path))].clone()
    }

    /// The leaves that a path in the syntax tree stands for.
    pub fn place(&self, text: &str, loops: &Loops) -> Result<Range<SignalId>, Fault> {
        let mut key = String::new();
        let mut in_signal = false;
        for step in path::steps(text, loops)? {
            match step {
                Step::Field(field) if key.is_empty() => key = field,
                // What follows a signal is `next` or `val()`, and only then come its fields.
                Step::Field(_) if !in_signal && self.places.contains_key(&key) => in_signal = true,
                Step::Field(field) => key = key_of(&format!("{key}${field}")),
                // A `Fitted` part is written with an index and visited without.
                Step::Index(0) if !self.prefixes.contains(&format!("{key}$0")) => {}
                Step::Index(index) => key = format!("{key}${index}"),
            }
        }
        self.places.get(&key).cloned().ok_or_else(|| Fault::UndefinedName(key.replace('$', ".")))
    }

    /// The state that a path such as `State$Idle` stands for, if any.
    pub fn state(&self, text: &str) -> Result<Option<Expression>, Fault> {
        let text = path::clean(text);
        let parts: Vec<_> = text.split('$').collect();
        let variant = parts[parts.len().saturating_sub(2)..].join("::");
        match self.states.get(&variant) {
            Some(None) => Err(Fault::Unsupported(format!("`{variant}` of two enums in one block"))),
            known => Ok(known.cloned().flatten()),
        }
    }
}

/// `ev_.timed` and `ev_timed` are one port in an export, so a parent may name it either way.
fn key_of(path: &str) -> String {
    path.replace("_$", "_")
}

impl Child {
    pub fn name(&self) -> String {
        flat_name(&self.path)
    }
}
