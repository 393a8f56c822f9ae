//! An export's registers and the paths between them, as Yosys sees them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::tool::run;

/// A register, or a RAM's words.
pub struct Store {
    pub width: usize,
    /// The number of a net.
    pub clock: u64,
    pub is_synchronizer: bool,
    /// The stores that reach it through logic alone.
    pub sources: BTreeSet<String>,
    pub takes_a_pin: bool,
    pub is_cleared_by_a_pin: bool,
}

pub struct Netlist {
    /// By their paths, joined by `/`.
    pub stores: BTreeMap<String, Store>,
    /// Every wire's path.
    pub wires: Vec<String>,
}

fn bits(list: &Value) -> Vec<u64> {
    list.as_array().into_iter().flatten().filter_map(Value::as_u64).collect()
}

fn pins(cell: &Value, direction: &str) -> Vec<u64> {
    let ports = cell["port_directions"].as_object().unwrap().iter();
    let ports =
        ports.filter(|(name, way)| *way == direction && !["CLK", "ARST"].contains(&name.as_str()));
    ports.flat_map(|(name, _)| bits(&cell["connections"][name])).collect()
}

/// The store that a cell is, or is a port of.
fn store_name(name: &str, cell: &Value) -> Option<String> {
    let name = match cell["parameters"]["MEMID"].as_str() {
        Some(memory) => memory.trim_start_matches('\\'),
        None => name.strip_suffix("$dff").or(name.strip_suffix("$adff"))?,
    };
    Some(name.replace('.', "/"))
}

impl Netlist {
    pub fn of(verilog: &str) -> Self {
        let directory = TempDir::new().unwrap();
        fs::write(directory.path().join("design.v"), verilog).unwrap();
        let script = "read_verilog design.v; hierarchy -top top; proc -noopt; \
                      rename -wire t:$dff t:$adff; flatten; write_json";
        let json: Value =
            serde_json::from_str(&run(&directory, "yosys", &["-q", "-p", script])).unwrap();
        let top = &json["modules"]["top"];
        let cells = top["cells"].as_object().unwrap();
        let drivers: HashMap<_, _> = cells
            .iter()
            .flat_map(|(name, cell)| pins(cell, "output").into_iter().map(move |bit| (bit, name)))
            .collect();
        let inputs =
            top["ports"].as_object().unwrap().values().filter(|port| port["direction"] == "input");
        let inputs: HashSet<_> = inputs.flat_map(|port| bits(&port["bits"])).collect();

        let mut stores = BTreeMap::new();
        for (name, cell) in cells {
            let (Some(name), Some(&clock)) =
                (store_name(name, cell), bits(&cell["connections"]["CLK"]).first())
            else {
                continue;
            };
            let (mut open, mut seen) = (pins(cell, "input"), HashSet::new());
            let (mut sources, mut takes_a_pin) = (BTreeSet::new(), false);
            while let Some(bit) = open.pop() {
                takes_a_pin |= inputs.contains(&bit);
                if let Some(&driver) = drivers.get(&bit).filter(|driver| seen.insert(**driver)) {
                    sources.extend(store_name(driver, &cells[driver]));
                    if !cells[driver]["type"].as_str().unwrap().ends_with("dff") {
                        open.extend(pins(&cells[driver], "input"));
                    }
                }
            }
            let net = &top["netnames"][name.replace('/', ".")];
            let store = Store {
                width: bits(&cell["connections"]["Q"]).len(),
                clock,
                is_synchronizer: net["attributes"]["ASYNC_REG"] == "TRUE",
                sources,
                takes_a_pin,
                is_cleared_by_a_pin: bits(&cell["connections"]["ARST"])
                    .iter()
                    .any(|bit| inputs.contains(bit)),
            };
            stores.insert(name, store);
        }
        let wires = top["netnames"].as_object().unwrap().keys().filter(|name| !name.contains('$'));
        Self { stores, wires: wires.map(|name| name.replace('.', "/")).collect() }
    }

    /// The pairs of stores with a path from the first to the second.
    pub fn paths(&self) -> impl Iterator<Item = (&String, &String)> {
        self.stores.iter().flat_map(|(to, store)| store.sources.iter().map(move |from| (from, to)))
    }
}
