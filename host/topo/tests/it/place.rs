use hsc_topo::{Layout, Load, Machine, Network, Placement, Search, Traffic, Unit};
use proptest::prelude::*;
use proptest::sample::Index;

use super::mesh::Mesh;
use super::{folded, nodes_of, written};

fn stencil(shape: &str) -> Traffic {
    Traffic::stencil(shape.parse().unwrap(), 100)
}

fn shuffled(traffic: &Traffic, ranks: u32) -> Traffic {
    let mut renamed: Vec<u32> = (0..ranks).collect();
    fastrand::Rng::with_seed(7).shuffle(&mut renamed);
    let mut shuffled = Traffic::new(Unit::Bytes);
    for (from, to, amount) in traffic.flows() {
        shuffled.add(renamed[from as usize], renamed[to as usize], amount).unwrap();
    }
    shuffled
}

fn place(layout: &Layout, traffic: &Traffic, seed: u64) -> Placement {
    let mut search = Search::default();
    search.seed = seed;
    Placement::search(layout, traffic, search).unwrap()
}

#[test]
fn shuffled_stencils_get_back_to_one_hop_a_message() {
    for (job, halo) in [("8x8x8", "8x8x8"), ("48", "4x3x4"), ("4x6x4", "96"), ("4x6x4", "8x12")] {
        let layout = folded(job, Machine::FUGAKU, 1);
        let placement = place(&layout, &shuffled(&stencil(halo), layout.rank_count()), 0);
        assert!(placement.before.mean_hops > 2.0);
        assert_eq!(placement.after.mean_hops, 1.0, "{halo} on {job}");
        assert_eq!(placement.after.hop_weighted, placement.lower_bound);
    }
}

#[test]
fn ranks_that_share_a_node_become_tiles() {
    // A tile of 2x2 keeps half of its messages, and no four ranks keep more.
    let layout = folded("8x6", Machine::FUGAKU, 4);
    assert_eq!(place(&layout, &shuffled(&stencil("16x12"), 192), 0).after.mean_hops, 0.5);
}

#[test]
fn a_stencil_with_one_heavy_axis_is_recovered_too() {
    let mut traffic = stencil("8x8x8");
    for (from, to, _) in traffic.flows().into_iter().filter(|flow| flow.0 / 8 == flow.1 / 8) {
        traffic.add(from, to, 300).unwrap();
    }
    let layout = folded("8x8x8", Machine::FUGAKU, 1);
    assert_eq!(place(&layout, &shuffled(&traffic, 512), 0).after.mean_hops, 1.0);
}

#[test]
fn the_best_placement_is_left_alone() {
    let layout = folded("4x6x4", Machine::FUGAKU, 1);
    let placement = place(&layout, &stencil("4x6x4"), 0);
    assert_eq!(placement.layout, layout);
    assert!(written(|out| placement.write_text(out)).starts_with("No placement is better"));
}

#[test]
fn the_seed_decides_the_placement() {
    let (layout, traffic) = (folded("24", Machine::K, 1), shuffled(&stencil("4x6"), 24));
    let [first, again, other] = [1, 1, 2].map(|seed| place(&layout, &traffic, seed).layout);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn launch_files_give_each_rank_its_node_and_cores() {
    let table = "rank=0 (X,Y)=(1,0) (x,y,z,a,b,c)=(0,0,0,1,0,0)
                 rank=1 (X,Y)=(0,0) (x,y,z,a,b,c)=(0,0,0,0,0,0) hostname=a01
                 rank=2 (X,Y)=(0,0) (x,y,z,a,b,c)=(0,0,0,0,0,0)
                 rank=3 (X,Y)=(1,0) (x,y,z,a,b,c)=(0,0,0,1,0,0)";
    let layout = Layout::import("table", table.as_bytes(), None).unwrap();
    assert_eq!(written(|out| layout.write_rank_map(out)), "(1,0)\n(0,0)\n(0,0)\n(1,0)\n");
    assert_eq!(
        written(|out| layout.write_rankfile(12.try_into().unwrap(), out)),
        "rank 0=+n1 slot=0-11\nrank 1=a01 slot=0-11\nrank 2=a01 slot=12-23\nrank 3=+n1 slot=12-23\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_placement_keeps_the_nodes_and_is_never_worse(
        mesh in Mesh::any(3),
        (count, ranks_per_node, seed) in (1..7usize, 1..4u32, any::<u64>()),
        flows in prop::collection::vec((any::<[Index; 2]>(), 0..58u32), 0..30),
    ) {
        let mut nodes = mesh.nodes();
        fastrand::Rng::with_seed(seed).shuffle(&mut nodes);
        let network = Network::from(mesh.machine()).with_faulty_nodes(nodes.pop())?;
        let layout = Layout::on_nodes(count.to_string().parse()?, nodes[..count].to_vec())?;
        let layout = layout.with_ranks_per_node(ranks_per_node.try_into()?)?.with_network(network)?;
        let mut traffic = Traffic::new(Unit::Bytes);
        for (ends, bits) in flows {
            let [from, to] = ends.map(|end| end.index(layout.rank_count() as usize) as u32);
            traffic.add(from, to, 1 << bits)?;
        }

        let placement = place(&layout, &traffic, seed);
        let before = Load::route(&layout, &traffic)?.hop_weighted();
        let after = Load::route(&placement.layout, &traffic)?.hop_weighted();
        prop_assert_eq!(before, placement.before.hop_weighted);
        prop_assert_eq!(after, placement.after.hop_weighted);
        prop_assert!((placement.lower_bound..=before).contains(&after));
        let [mut old, mut new] = [&layout, &placement.layout].map(nodes_of);
        old.sort();
        new.sort();
        prop_assert_eq!(old, new);
    }
}
