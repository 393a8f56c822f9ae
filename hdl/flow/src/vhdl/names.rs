//! A module's names under VHDL's rules, which ignore case.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::statement::needs_subtype;
use crate::ir::{Logic, Memory, Module, Role, Statement};
use crate::names::is_vhdl_name;

/// The names that are taken in one scope, in lower case.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    fn reserve(&mut self, name: &str) -> bool {
        is_vhdl_name(name) && self.0.insert(name.to_ascii_lowercase())
    }

    /// Takes `wanted` without stray underscores; failing that adds `suffix`, and then a number.
    pub fn claim(&mut self, wanted: &str, suffix: &str) -> String {
        let mut words: Vec<_> = wanted.split('_').filter(|word| !word.is_empty()).collect();
        if !words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())) {
            words.insert(0, suffix);
        }
        let stem = words.join("_");
        let (mut name, mut attempt) = (stem.clone(), 0);
        while !self.reserve(&name) {
            attempt += 1;
            name = match attempt {
                1 => format!("{stem}_{suffix}"),
                _ => format!("{stem}_{suffix}{attempt}"),
            };
        }
        name
    }
}

/// What a module's parts are called.
pub struct Spelling {
    pub entity: String,
    pub ports: Vec<String>,
    /// VHDL-93 cannot read an output, so one that is read is a signal here, which the port copies.
    pub nets: Vec<String>,
    pub constants: BTreeMap<String, String>,
    pub memories: Vec<MemoryNames>,
    pub instances: Vec<String>,
    /// By width, the subtypes that `case` statements need.
    pub selectors: BTreeMap<usize, String>,
}

pub struct MemoryNames {
    pub array: String,
    pub kind: String,
    /// The register for the word that was read.
    pub word: String,
}

impl Spelling {
    /// Each output that copies a signal, and that signal.
    pub fn copied_ports(&self) -> impl Iterator<Item = (&String, &String)> {
        self.ports.iter().zip(&self.nets).filter(|(port, net)| port != net)
    }
}

/// The spelling of each module, and its scope for the names that only VHDL needs.
pub fn spell(modules: &[Module]) -> (Vec<Spelling>, Vec<Scope>) {
    let mut library = Scope::default();
    let spell = |(position, module): (usize, &Module)| {
        spell_one(module, library.claim(&module.name, "e"), position + 1 == modules.len())
    };
    modules.iter().enumerate().map(spell).unzip()
}

fn spell_one(module: &Module, entity: String, is_top: bool) -> (Spelling, Scope) {
    let mut scope = Scope::default();
    scope.reserve(&entity);
    let count = module.ports().count();
    let nets = module.nets.iter().enumerate().map(|(id, net)| match is_top && id < count {
        // A top's port keeps its name, as an extended identifier if need be.
        true if scope.reserve(&net.name) => net.name.clone(),
        true => format!("\\{}\\", net.name),
        false => scope.claim(&net.name, "s"),
    });
    let mut nets: Vec<_> = nets.collect();
    let ports = nets[..count].to_vec();
    let constants = module.constants.iter().map(|constant| &constant.name);
    let constants = constants.map(|name| (name.clone(), scope.claim(name, "C"))).collect();
    let memories = module.memories.iter().map(|Memory { name, .. }| {
        let [array, kind, word] =
            ["", "_type", "_word"].map(|suffix| scope.claim(&format!("{name}{suffix}"), "s"));
        MemoryNames { array, kind, word }
    });
    let memories = memories.collect();
    let instances = module.instances.iter().map(|each| scope.claim(&each.name, "i")).collect();
    for id in module.connected_nets() {
        if module.nets[id].role == Role::Output {
            nets[id] = scope.claim(&format!("{}_i", module.nets[id].name), "s");
        }
    }
    let subtype = |width| (width, scope.claim(&format!("bits_{width}"), "t"));
    let selectors = selector_widths(module).into_iter().map(subtype).collect();
    (Spelling { entity, ports, nets, constants, memories, instances, selectors }, scope)
}

fn selector_widths(module: &Module) -> BTreeSet<usize> {
    let mut open = Vec::from_iter(module.processes.iter().flat_map(|process| &process.body));
    for logic in &module.logic {
        if let Logic::Process(_, body) = logic {
            open.extend(body);
        }
    }
    let mut widths = BTreeSet::new();
    while let Some(statement) = open.pop() {
        if let Statement::Case { selector, .. } = statement {
            widths.extend(needs_subtype(selector).then_some(selector.width));
        }
        open.extend(statement.inner());
    }
    widths
}
