//! Lets a proof name the signals inside a design, which Yosys does not do by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Declares each wire of the flattened `netlist` that `proof` may mean, as `dut.path.name`.
///
/// Wires that differ only in an index (`entries_3_src`, `counts[3]`) also make an array without it.
pub fn declarations(netlist: &str, proof: &str) -> String {
    let is_end = |character: char| !character.is_alphanumeric() && character != '_';
    let mentioned: BTreeSet<_> =
        proof.split('.').filter_map(|rest| rest.split(is_end).next()).collect();
    let mut text = String::new();
    let mut arrays: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in netlist.lines() {
        let (width, name) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["wire", name] => ("1", name),
            ["wire", "width", width, name] => (width, name),
            _ => continue,
        };
        let Some(name) = name.strip_prefix('\\') else { continue };
        let path = format!("dut.{name}");
        let (scope, leaf) = path.rsplit_once('.').unwrap();
        let (plain, index) = without_index(leaf);
        if mentioned.contains(plain.as_str()) {
            writeln!(text, "(* hierconn *) wire [{width}-1:0] \\{path} ;").unwrap();
            if let Some(index) = index {
                arrays
                    .entry((format!("{scope}.{plain}"), width))
                    .or_default()
                    .push((index, path.clone()));
            }
        }
    }
    for ((array, width), elements) in arrays {
        writeln!(text, "wire [{width}-1:0] \\{array} [0:{}];", elements.len() - 1).unwrap();
        for (index, path) in elements {
            writeln!(text, "assign \\{array} [{index}] = \\{path} ;").unwrap();
        }
    }
    text
}

fn without_index(name: &str) -> (String, Option<usize>) {
    let words = || name.trim_end_matches(']').split(['_', '[']);
    let plain: Vec<_> = words().filter(|word| word.parse::<usize>().is_err()).collect();
    (plain.join("_"), words().find_map(|word| word.parse().ok()))
}
