//! A module's names under VHDL's rules, which ignore case.

use std::collections::{BTreeMap, HashSet};

use crate::ir::Module;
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
    pub nets: Vec<String>,
    pub constants: BTreeMap<String, String>,
}

/// The spelling of each module, and its scope for the names that only VHDL needs.
pub fn spell(modules: &[Module]) -> (Vec<Spelling>, Vec<Scope>) {
    let mut library = Scope::default();
    let spell_one = |(position, module): (usize, &Module)| {
        let entity = library.claim(&module.name, "e");
        let mut scope = Scope::default();
        scope.reserve(&entity);
        let fixed = if position + 1 == modules.len() { module.ports().count() } else { 0 };
        let nets = module.nets.iter().enumerate().map(|(id, net)| match id < fixed {
            // A top's port keeps its name, as an extended identifier if need be.
            true if scope.reserve(&net.name) => net.name.clone(),
            true => format!("\\{}\\", net.name),
            false => scope.claim(&net.name, "s"),
        });
        let nets = nets.collect();
        let constants = module.constants.iter().map(|constant| &constant.name);
        let constants = constants.map(|name| (name.clone(), scope.claim(name, "C"))).collect();
        (Spelling { entity, nets, constants }, scope)
    };
    modules.iter().enumerate().map(spell_one).unzip()
}
