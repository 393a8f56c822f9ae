//! From RustHDL's syntax tree to modules.
//!
//! [`scope`] lists what a block can name. [`trace`] runs its statements once, with loops unrolled,
//! and notes each write with the branches around it. [`assemble`] regroups the writes by signal.

mod assemble;
mod expression;
mod nest;
mod path;
mod scope;
mod tidy;
mod trace;

use hsc_hdl::{Design, Docs, Port};

use self::scope::Scope;
use self::trace::Trace;
use crate::ir::{Module, Role};
use crate::leaf::flat_name;
use crate::names::{self, Names};
use crate::tree::{Form, Node};
use crate::{ExportError, Fault, vendor};

/// The distinct modules of a design, each after those that it uses.
pub fn design(
    design: &dyn Design,
    top_name: &str,
    comments: bool,
) -> Result<Vec<Module>, ExportError> {
    let mut ports = Vec::new();
    design.describe("", &mut ports);
    if !names::is_legal(top_name) || ports.iter().any(|p| p.name.eq_ignore_ascii_case(top_name)) {
        return Err(ExportError::TopName(top_name.to_owned()));
    }
    let mut library = Library::default();
    library.add(&tree(design, comments), &[top_name], Some(&ports))?;
    Ok(library.named(top_name))
}

/// A block of primitives alone, with `width` bits in each signal whose name ends in `_data`.
pub fn with_data_width(
    design: &dyn Design,
    width: usize,
    comments: bool,
) -> Result<Module, ExportError> {
    let mut node = tree(design, comments);
    let inner = node.children.iter_mut().flat_map(|child| &mut child.members);
    for member in inner.chain(&mut node.members).filter(|member| member.path.ends_with("_data")) {
        member.leaves[0].0.width = width;
    }
    lower_block(&node, &[], None).map_err(|fault| ExportError::Block { block: node.path, fault })
}

fn tree(design: &dyn Design, comments: bool) -> Node {
    Node::of(design, &if comments { design.docs() } else { Docs::default() })
}

#[derive(Default)]
struct Library {
    modules: Vec<Module>,
    /// For each module, the fields that lead to its first instance, without their indices.
    origins: Vec<Vec<String>>,
}

impl Library {
    fn add(
        &mut self,
        node: &Node,
        path: &[&str],
        top_ports: Option<&[Port]>,
    ) -> Result<usize, ExportError> {
        let mut children = Vec::new();
        for child in node.children.iter().filter(|child| child.form() == Form::Module) {
            children.push(self.add(child, &[path, &[&child.path]].concat(), None)?);
        }
        let module = lower_block(node, &children, top_ports).map_err(|fault| {
            ExportError::Block { block: path.join(".").replace('$', "."), fault }
        })?;
        if let Some(known) = self.modules.iter().position(|known| *known == module) {
            return Ok(known);
        }
        self.modules.push(module);
        self.origins.push(path[1..].iter().map(|field| without_index(field)).collect());
        Ok(self.modules.len() - 1)
    }

    /// Names each module after its field, and as many parents as tell it from the others.
    fn named(mut self, top_name: &str) -> Vec<Module> {
        let mut names = Names::default();
        for (module, origin) in self.modules.iter_mut().zip(&self.origins) {
            let is_unique = |tail: &&[String]| {
                self.origins.iter().all(|other| other == origin || !other.ends_with(tail))
            };
            let mut tails = (0..origin.len()).rev().map(|start| &origin[start..]);
            let tail = tails.find(is_unique).unwrap_or(origin);
            module.name = names.claim(&[&[top_name.to_owned()], tail].concat().join("_"));
        }
        self.modules
    }
}

fn lower_block(node: &Node, children: &[usize], ports: Option<&[Port]>) -> Result<Module, Fault> {
    let trace = Trace::run(Scope::new(node)?, &node.logic)?;
    let mut module = assemble::module(&trace, children, ports)?;
    module.comment = node.comment.clone();
    if node.is_synchronizer() {
        let stages = module.nets.iter_mut().filter(|net| net.role == Role::Register);
        stages.for_each(|stage| stage.attributes = vendor::synchronizer_attributes());
    }
    Ok(module)
}

fn without_index(field: &str) -> String {
    let words: Vec<_> = field.split('$').filter(|part| part.parse::<usize>().is_err()).collect();
    flat_name(&words.join("$"))
}
