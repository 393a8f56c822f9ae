//! A design's clock domains: every register and RAM, its clock, and what feeds it.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::ir::{Expression, Module, NetId, Role};

/// A register or a RAM, in one instance of its module.
pub struct Store {
    /// A module and one of its instances, for each level from the top down.
    pub path: Vec<(usize, usize)>,
    pub module: usize,
    pub part: Part,
    /// A port of the top.
    pub clock: NetId,
    /// The stores that reach it through logic alone.
    pub sources: BTreeSet<usize>,
    /// The top's inputs that do.
    pub pins: BTreeSet<NetId>,
    /// The input that clears it through no synchroniser.
    pub cleared_by: Option<NetId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Register(NetId),
    /// The words of this memory.
    Words(usize),
    /// All the registers that this memory's read port loads.
    Read(usize),
}

/// One net of one instance. Those of the top have their own numbers.
type Wire = usize;

/// The stores of the last module, and of all below it.
pub fn stores(modules: &[Module]) -> Vec<Store> {
    let mut flat = Flat { modules, feeds: Vec::new(), held: HashMap::new(), stores: Vec::new() };
    flat.add(modules.len() - 1, &[]);
    flat.stores.iter().map(|store| flat.traced(store)).collect()
}

/// The first clock whose stores take one of `ports`, or else are cleared by one.
pub fn clock_of(ports: &[NetId], stores: &[Store]) -> Option<NetId> {
    let takes = |store: &&Store| ports.iter().any(|port| store.pins.contains(port));
    let clocks = stores.iter().filter(takes).map(|store| store.clock).min();
    let cleared =
        stores.iter().filter(|store| store.cleared_by.is_some_and(|pin| ports.contains(&pin)));
    clocks.or_else(|| cleared.map(|store| store.clock).min())
}

struct Untraced {
    path: Vec<(usize, usize)>,
    module: usize,
    part: Part,
    clock: Vec<Wire>,
    clear: Vec<Wire>,
    inputs: Vec<Wire>,
}

struct Flat<'a> {
    modules: &'a [Module],
    /// For each wire, the wires that its logic reads.
    feeds: Vec<Vec<Wire>>,
    /// The store that drives a wire.
    held: HashMap<Wire, usize>,
    stores: Vec<Untraced>,
}

impl Flat<'_> {
    /// Adds one instance of a module, and gives its first wire.
    fn add(&mut self, id: usize, path: &[(usize, usize)]) -> Wire {
        let (module, first) = (&self.modules[id], self.feeds.len());
        self.feeds.resize(first + module.nets.len() + module.memories.len(), Vec::new());
        let wires = |expressions: &[&Expression]| -> Vec<Wire> {
            expressions.iter().flat_map(|each| each.nets()).map(|net| first + net).collect()
        };
        for (net, reads) in module.logic.iter().map(|logic| logic.dependencies()) {
            self.feeds[first + net].extend(reads.iter().map(|read| first + read));
        }
        let mut store = |part, outputs: Vec<Wire>, clock: &Expression, clear, inputs| {
            self.held.extend(outputs.into_iter().map(|wire| (wire, self.stores.len())));
            let (path, clock) = (path.to_vec(), wires(&[clock]));
            self.stores.push(Untraced { path, module: id, part, clock, clear, inputs });
        };
        for process in &module.processes {
            let clear = wires(&Vec::from_iter(process.clear.iter().map(|clear| &clear.signal)));
            for (net, reads) in process.dependencies() {
                let inputs = reads.iter().map(|read| first + read).collect();
                let outputs = vec![first + net];
                store(Part::Register(net), outputs, &process.clock, clear.clone(), inputs);
            }
        }
        for (index, memory) in module.memories.iter().enumerate() {
            let (write, read, words) =
                (&memory.write, &memory.read, first + module.nets.len() + index);
            let inputs = wires(&[&write.enable, &write.address, &write.data]);
            store(Part::Words(index), vec![words], &write.clock, Vec::new(), inputs);
            let inputs = [wires(&[&read.enable, &read.address]), vec![words]].concat();
            store(Part::Read(index), wires(&[&read.data]), &read.clock, Vec::new(), inputs);
        }
        for (index, instance) in module.instances.iter().enumerate() {
            let inner = self.add(instance.module, &[path, &[(id, index)]].concat());
            let ports = self.modules[instance.module].ports().zip(&instance.connections);
            for (inner, (port, connection)) in (inner..).zip(ports) {
                for outer in wires(&[connection]) {
                    match port.role {
                        Role::Input => self.feeds[inner].push(outer),
                        _ => self.feeds[outer].push(inner),
                    }
                }
            }
        }
        first
    }

    /// The stores and the pins at which the logic before `wires` starts.
    fn origins(&self, wires: &[Wire]) -> (BTreeSet<usize>, BTreeSet<NetId>) {
        let top = &self.modules[self.modules.len() - 1];
        let (mut open, mut seen) = (wires.to_vec(), HashSet::new());
        let (mut stores, mut pins) = (BTreeSet::new(), BTreeSet::new());
        while let Some(wire) = open.pop() {
            if seen.insert(wire) {
                stores.extend(self.held.get(&wire));
                pins.extend(top.nets.get(wire).filter(|net| net.role == Role::Input).map(|_| wire));
                open.extend(&self.feeds[wire]);
            }
        }
        (stores, pins)
    }

    fn traced(&self, store: &Untraced) -> Store {
        let (sources, pins) = self.origins(&store.inputs);
        Store {
            path: store.path.clone(),
            module: store.module,
            part: store.part,
            // The exporter has refused every clock that is not a copy of an input.
            clock: self.origins(&store.clock).1.pop_first().unwrap_or_default(),
            sources,
            pins,
            cleared_by: self.origins(&store.clear).1.pop_first(),
        }
    }
}
