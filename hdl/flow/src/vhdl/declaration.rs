//! An entity, and what its architecture declares.

use std::collections::BTreeSet;
use std::ops::Range;

use super::expression::{literal, subtype, zeros};
use super::names::{MemoryNames, Spelling};
use crate::ir::{Module, NetId, Role};
use crate::page::Page;

/// Doxygen's mark. With it, a line that starts with a word such as `synthesis` is no pragma.
pub const DOC: &str = "--!";

pub struct Declarer<'a> {
    pub module: &'a Module,
    pub spelling: &'a Spelling,
    pub initial_values: bool,
}

impl Declarer<'_> {
    pub fn entity(&self, page: &mut Page) {
        let (module, names) = (self.module, &self.spelling.ports);
        page.gap();
        page.line("library ieee;");
        page.line("use ieee.std_logic_1164.all;");
        page.line("use ieee.numeric_std.all;");
        page.gap();
        page.comment(DOC, &module.comment.lines());
        page.line(&format!("entity {} is", self.spelling.entity));
        if let Some(column) = names.iter().map(String::len).max() {
            let ports = module.ports().zip(names).map(|(port, name)| match port.role {
                Role::Input => format!("{name:column$} : in  {}", subtype(port.width)),
                _ => format!("{name:column$} : out {}", self.signal(port.width)),
            });
            let above =
                |page: &mut Page, id: NetId| page.comment(DOC, &module.nets[id].comment.lines());
            page.depth += 1;
            page.annotated_list("port (", &ports.collect::<Vec<_>>(), ";", above);
            self.attributes(page, 0..names.len(), names);
            page.depth -= 1;
        }
        page.line("end entity;");
    }

    /// All but the functions.
    pub fn architecture(&self) -> Page {
        let (module, spelling) = (self.module, self.spelling);
        let mut page = Page { depth: 1, ..Page::default() };
        for (width, name) in &spelling.selectors {
            page.line(&format!("subtype {name} is {};", subtype(*width)));
        }
        for constant in &module.constants {
            let (name, width) = (&spelling.constants[&constant.name], constant.width);
            let value = literal(width, constant.value);
            page.line(&format!("constant {name} : {} := {value};", subtype(width)));
        }
        self.signals(&mut page);
        self.attributes(&mut page, spelling.ports.len()..module.nets.len(), &spelling.nets);
        for (memory, MemoryNames { array, kind, word }) in
            module.memories.iter().zip(&spelling.memories)
        {
            let (last, width) = (memory.depth - 1, memory.write.data.width);
            let start = self.starting_at(&format!("(others => {})", zeros(width)));
            page.gap();
            page.line(&format!("type {kind} is array (0 to {last}) of {};", subtype(width)));
            page.line(&format!("signal {array} : {kind}{start};"));
            page.line(&format!("signal {word} : {};", self.signal(width)));
        }
        page
    }

    fn signals(&self, page: &mut Page) {
        for role in [Role::Register, Role::Wire, Role::Output] {
            let nets = self.module.nets.iter().zip(&self.spelling.nets);
            let is_signal = |name| !self.spelling.ports.contains(name);
            let mut group: Vec<_> =
                nets.filter(|(net, name)| net.role == role && is_signal(name)).collect();
            if role == Role::Wire {
                group.sort_by_key(|(_, name)| *name);
            }
            page.gap();
            for (net, name) in group {
                if role != Role::Output {
                    page.comment(DOC, &net.comment.lines());
                }
                page.line(&format!("signal {name} : {};", self.signal(net.width)));
            }
        }
    }

    fn attributes(&self, page: &mut Page, nets: Range<NetId>, names: &[String]) {
        let mut declared = BTreeSet::new();
        for id in nets {
            for (attribute, value) in &self.module.nets[id].attributes {
                if declared.insert(attribute) {
                    page.line(&format!("attribute {attribute} : string;"));
                }
                page.line(&format!("attribute {attribute} of {} : signal is", names[id]));
                page.unbroken(&format!("    \"{value}\";"));
            }
        }
    }

    fn signal(&self, width: usize) -> String {
        subtype(width) + &self.starting_at(zeros(width))
    }

    fn starting_at(&self, value: &str) -> String {
        if self.initial_values { format!(" := {value}") } else { String::new() }
    }
}
