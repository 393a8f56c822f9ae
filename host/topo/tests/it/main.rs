//! The Tofu model, against a naive one.

mod fold;
mod load;
mod mesh;
mod place;
mod query;
mod read;
mod route;

use hsc_topo::{Block, Fold, Layout, Machine, Node};

fn node(text: &str) -> Node {
    text.parse().unwrap()
}

fn machine(size: &str, wrap: &str) -> Machine {
    Machine::new(size.parse().unwrap()).with_wrap(wrap.parse().unwrap())
}

fn folded(shape: &str, machine: Machine, ranks_per_node: u32) -> Layout {
    let fold = Fold::new(shape.parse().unwrap(), &machine.into(), Block::default()).unwrap();
    fold.layout.with_ranks_per_node(ranks_per_node.try_into().unwrap()).unwrap()
}

fn nodes_of(layout: &Layout) -> Vec<Node> {
    (0..layout.rank_count()).map(|rank| layout.node(rank).unwrap()).collect()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
