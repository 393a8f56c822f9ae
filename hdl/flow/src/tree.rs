//! A copy of a design's hierarchy, which RustHDL only shows to a visitor.

use hsc_hdl::Docs;
use hsc_hdl::parts::{Ram, Synchronizer};
use rust_hdl::core::ast::{VerilogLink, VerilogLinkDetails, VerilogStatement};
use rust_hdl::prelude::*;

use crate::ir::Comment;
use crate::leaf::{self, Leaf};

/// One instance of a block.
#[derive(Default)]
pub struct Node {
    /// The field that holds it, with `$` before an index or after a namespace.
    pub path: String,
    pub logic: Verilog,
    /// That of its type.
    pub comment: Comment,
    /// That of the field that holds it.
    pub purpose: Comment,
    pub members: Vec<Member>,
    pub children: Vec<Node>,
}

/// A signal or a constant.
pub struct Member {
    pub path: String,
    id: usize,
    pub kind: AtomKind,
    pub comment: Comment,
    /// Each leaf, with its present value.
    pub leaves: Vec<(Leaf, Option<u128>)>,
}

/// How an instance is exported.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Module,
    Register,
    Memory,
}

impl Node {
    pub fn of(design: &dyn Block, docs: &Docs) -> Self {
        let mut copier = Copier { docs, open: vec![Node::default()], namespaces: vec![Vec::new()] };
        design.accept("", &mut copier);
        let mut outside = copier.open.swap_remove(0);
        outside.children.pop().unwrap_or(outside)
    }

    /// Wires up the ports that a block shows as its own although they are its child's.
    fn pass_pins(&mut self, child: &Self) {
        let Verilog::Combinatorial(statements) = &mut self.logic else { return };
        for inner in &child.members {
            let Some(outer) = self.members.iter().find(|own| own.id == inner.id) else { continue };
            let ends = VerilogLinkDetails {
                my_name: String::new(),
                owner_name: outer.path.clone(),
                other_name: format!("{}${}", child.path, inner.path),
            };
            let link = match inner.kind {
                AtomKind::InputParameter => VerilogLink::Forward(ends),
                AtomKind::OutputParameter => VerilogLink::Backward(ends),
                _ => continue,
            };
            statements.push(VerilogStatement::Link(vec![link]));
        }
    }

    /// RustHDL shows no types, so a synchroniser is known by the names of all its fields.
    pub fn is_synchronizer(&self) -> bool {
        self.fields().eq(Self::of(&Synchronizer::<Bit>::default(), &Docs::default()).fields())
    }

    fn fields(&self) -> impl Iterator<Item = &String> {
        let members = self.members.iter().map(|member| &member.path);
        members.chain(self.children.iter().map(|child| &child.path))
    }

    /// The two primitives are raw text in the syntax tree, and are known by that text.
    pub fn form(&self) -> Form {
        let after_width = |text: &str| text.split_once('\'').map(|(_, rest)| rest.to_owned());
        match (&self.logic, DFF::<Bit>::default().hdl()) {
            (Verilog::Custom(text), _) if text == Ram::MARK => Form::Memory,
            (Verilog::Custom(text), Verilog::Custom(register))
                if after_width(text) == after_width(&register) =>
            {
                Form::Register
            }
            _ => Form::Module,
        }
    }
}

struct Copier<'a> {
    docs: &'a Docs,
    open: Vec<Node>,
    /// For each open node, the namespaces that are open in it.
    namespaces: Vec<Vec<String>>,
}

impl Copier<'_> {
    fn path(&self, name: &str) -> String {
        let outer = self.namespaces.last().into_iter().flatten().map(String::as_str);
        outer.chain([name]).collect::<Vec<_>>().join("$")
    }
}

impl Probe for Copier<'_> {
    fn visit_start_scope(&mut self, name: &str, node: &dyn Block) {
        let [comment, purpose] = [self.docs.of_type(node), self.docs.of_field(node)]
            .map(|text| Comment(Vec::from_iter(text)));
        let (path, logic) = (self.path(name), node.hdl());
        self.open.push(Node { path, logic, comment, purpose, ..Node::default() });
        self.namespaces.push(Vec::new());
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        if let Some(namespaces) = self.namespaces.last_mut() {
            namespaces.push(name.to_owned());
        }
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let mut types = Leaf::all(&atom.descriptor()).into_iter();
        let mut leaves = Vec::new();
        leaf::for_each_value(&atom.vcd(), &mut |value| {
            leaves.extend(types.next().map(|leaf| (leaf.clone(), leaf.number(value))));
        });
        let (path, comment) = (self.path(name), Comment(self.docs.of_signal(atom).to_vec()));
        let member = Member { path, id: atom.id(), kind: atom.kind(), comment, leaves };
        if let Some(node) = self.open.last_mut() {
            node.members.push(member);
        }
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        if let Some(namespaces) = self.namespaces.last_mut() {
            namespaces.pop();
        }
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.namespaces.pop();
        if let (Some(node), Some(parent)) = (self.open.pop(), self.open.last_mut()) {
            parent.pass_pins(&node);
            parent.children.push(node);
        }
    }
}
