//! The three sample runs in section 6.10.4 of the Fugaku user guide, on the rank queries.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

/// The shape, the node of each rank, and the pairs of neighbours at one hop, two and so on.
pub const SAMPLES: [(&[usize], &str, &[u32]); 3] = [
    (
        &[12],
        "18,19,19,0,1,1 18,19,19,0,2,1 18,19,19,1,1,1 18,19,19,1,2,1 \
         19,19,19,0,1,0 19,19,19,0,2,1 19,19,19,1,0,0 19,19,19,1,1,0 \
         19,19,19,1,2,1 20,19,19,0,0,0 20,19,19,0,1,0 20,19,19,1,1,0",
        &[5, 3, 1, 3],
    ),
    (
        &[4, 3],
        "14,21,19,0,0,0 14,21,19,0,1,1 14,21,19,1,0,0 14,21,19,1,1,1 \
         14,21,19,0,0,1 14,21,19,0,2,0 14,21,19,1,0,1 14,21,19,1,2,0 \
         14,21,19,0,1,0 14,21,19,0,2,1 14,21,19,1,1,0 14,21,19,1,2,1",
        &[8, 10, 6],
    ),
    (
        &[2, 3, 2],
        "16,17,18,0,0,0 16,17,18,1,1,0 16,17,18,0,1,0 17,17,18,0,0,0 \
         16,17,18,1,0,0 17,17,18,1,0,0 16,17,18,0,0,1 16,17,18,1,2,0 \
         16,17,18,0,2,0 17,17,18,0,1,0 16,17,18,1,0,1 17,17,18,1,1,0",
        &[12, 7, 5],
    ),
];

pub fn row(shape: &[usize], rank: usize, node: &str) -> Value {
    let along = |axis| rank / shape[..axis].iter().product::<usize>() % shape[axis];
    let tofu: Value = serde_json::from_str(&format!("[{node}]")).unwrap();
    json!({"rank": rank, "logical": Vec::from_iter((0..shape.len()).map(along)), "tofu": tofu})
}

#[test]
fn the_nodes_in_any_order_give_the_manuals_tables() {
    for (shape, nodes, pairs) in SAMPLES {
        let mut nodes: Vec<&str> = nodes.split(' ').collect();
        let rows: Value =
            nodes.iter().enumerate().map(|(rank, node)| row(shape, rank, node)).collect();
        let neighbours: Value =
            (1..).zip(pairs).map(|(hops, pairs)| json!({"hops": hops, "pairs": pairs})).collect();
        let shape = shape.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
        for seed in 0..3 {
            fastrand::Rng::with_seed(seed).shuffle(&mut nodes);
            let shell = Shell::with_file("nodes", nodes.join("\n"));
            let call = format!("topo ranks --shape {shape} --nodes nodes");
            let layout = shell.json(&call);
            assert_eq!([&layout["ranks"], &layout["neighbours"]], [&rows, &neighbours]);

            fs::write(shell.path("table"), shell.hsc(&call)).unwrap();
            assert_eq!(shell.json("topo ranks --import table"), layout);
        }
    }
}
