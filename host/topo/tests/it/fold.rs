use std::collections::{BTreeMap, BTreeSet};

use hsc_topo::{Block, Fold, Link, Machine, Network, Node, Shape, Shortfall};
use proptest::prelude::*;
use proptest::sample::Index;

use super::mesh::Mesh;
use super::{node, nodes_of};

const FUGAKU: Mesh = Mesh { size: [24, 23, 24], wrap: [true, false, true] };

fn open(size: [u16; 3]) -> Mesh {
    Mesh { size, wrap: [false; 3] }
}

fn fold(shape: &str, network: &Network) -> Fold {
    Fold::new(shape.parse().unwrap(), network, Block::default()).unwrap()
}

/// The ranks of each pair of logical neighbours.
fn neighbours(shape: Shape) -> Vec<[usize; 2]> {
    let lengths: Vec<usize> = shape.lengths().iter().map(|&length| length as usize).collect();
    let (mut pairs, mut stride) = (Vec::new(), 1);
    for &length in &lengths {
        for rank in (0..lengths.iter().product()).filter(|_| length > 1) {
            let at = rank / stride % length;
            pairs.push([rank, rank - at * stride + (at + 1) % length * stride]);
        }
        stride *= length;
    }
    pairs
}

/// Checks the fold's own verdict too.
fn is_tight(fold: &Fold, mesh: Mesh) -> bool {
    let nodes = nodes_of(&fold.layout);
    assert_eq!(BTreeSet::from_iter(&nodes).len(), nodes.len(), "a node is used twice");
    let mut pairs = neighbours(fold.layout.shape()).into_iter();
    let is_tight = pairs.all(|[one, other]| mesh.are_linked(nodes[one], nodes[other]));
    assert_eq!(is_tight, fold.shortfall.is_none());
    is_tight
}

/// Whether any one-hop fold exists, by trying every node for every rank.
fn exists(shape: Shape, mesh: Mesh, nodes: &[Node]) -> bool {
    fn extend(placed: &mut Vec<Node>, earlier: &[Vec<usize>], mesh: Mesh, nodes: &[Node]) -> bool {
        let Some(ties) = earlier.get(placed.len()) else { return true };
        nodes.iter().any(|&node| {
            ties.iter().all(|&rank| mesh.are_linked(placed[rank], node))
                && !placed.contains(&node)
                && {
                    placed.push(node);
                    (extend(placed, earlier, mesh, nodes), placed.pop()).0
                }
        })
    }
    let mut earlier = vec![Vec::new(); shape.lengths().iter().product::<u32>() as usize];
    neighbours(shape).iter().for_each(|&[one, other]| earlier[one.max(other)].push(one.min(other)));
    extend(&mut Vec::new(), &earlier, mesh, nodes)
}

#[test]
fn usual_and_awkward_shapes_fold_with_one_hop() {
    let cases = [
        (FUGAKU, "1 2 3 7 12 384 1001 4x3 64x64 2x3x2 8x8x8 16x8x16 5x4x6 4x4x9 69x2x2 48x69x48"),
        (open([1, 1, 1]), "12 11 4x3 3x4 6x2 2x5 3x2x2 1x12x1"),
        (open([4, 1, 2]), "96 95 8x12 3x8x4 4x8x3"),
        (Mesh { size: [5, 3, 7], wrap: [true; 3] }, "5x3x7 15x7x12 5x9x28 1259 3x3"),
        (Mesh { size: [4, 1, 1], wrap: [true; 3] }, "6x8 6x4x2"),
    ];
    for (mesh, shapes) in cases {
        for shape in shapes.split(' ') {
            assert!(is_tight(&fold(shape, &mesh.machine().into()), mesh), "{shape} on {mesh:?}");
        }
    }
}

#[test]
fn every_length_of_ring_closes() {
    for mesh in [open([3, 3, 1]), open([2, 3, 3]), Mesh { size: [5, 1, 3], wrap: [true; 3] }] {
        for length in 1..=mesh.nodes().len() {
            let fold = fold(&length.to_string(), &mesh.machine().into());
            assert!(is_tight(&fold, mesh), "{length} on {mesh:?}");
        }
    }
}

#[test]
fn a_fold_is_found_just_when_an_exhaustive_search_finds_one() {
    let shapes =
        ["3x3", "3x4", "4x4", "5x2", "5x3", "3x6", "4x5", "2x2x2", "2x2x4", "3x3x2", "2x5x2"];
    for mesh in [open([2, 1, 1]), Mesh { size: [3, 1, 1], wrap: [true; 3] }] {
        for shape in shapes {
            let fold = fold(shape, &mesh.machine().into());
            let exists = exists(fold.layout.shape(), mesh, &mesh.nodes());
            assert_eq!(is_tight(&fold, mesh), exists, "{shape} on {mesh:?}");
            assert_eq!(fold.shortfall, (!exists).then_some(Shortfall::Impossible));
        }
    }
}

#[test]
fn a_fold_round_a_fault_is_found_just_when_an_exhaustive_search_finds_one() {
    let mesh = open([2, 1, 1]);
    for fault in ["0,0,0,0,0,0", "1,0,0,1,1,0"].map(node) {
        let network = Network::from(mesh.machine()).with_faulty_nodes([fault]).unwrap();
        let working: Vec<Node> = mesh.nodes().into_iter().filter(|&it| it != fault).collect();
        for shape in ["3x4", "4x4", "5x3", "3x6", "4x5", "10x2", "11x2", "2x2x4", "2x3x3", "2x5x2"]
        {
            let fold = fold(shape, &network);
            let exists = exists(fold.layout.shape(), mesh, &working);
            assert_eq!(is_tight(&fold, mesh), exists, "{shape} round {fault}");
        }
    }
}

#[test]
fn all_of_k_folds_without_its_io_nodes() {
    let mesh = Mesh { size: [24, 18, 17], ..FUGAKU };
    for shape in ["48x54x32", "82944", "288x288"] {
        let fold = fold(shape, &Machine::K.into());
        assert!(is_tight(&fold, mesh), "{shape}");
        assert!(nodes_of(&fold.layout).iter().all(|node| node.coordinates()[2] > 0));
    }
}

#[test]
fn a_block_may_cross_the_seam_of_a_ring() {
    let block = |origin: &str| Block { origin: origin.parse().ok(), size: "4x3x4".parse().ok() };
    let fold = |origin| Fold::new("8x9x8".parse().unwrap(), &Machine::FUGAKU.into(), block(origin));
    let across = fold("22,5,23").unwrap();
    assert!(is_tight(&across, FUGAKU));
    let along_x = nodes_of(&across.layout).into_iter().map(|node| node.coordinates()[0]);
    assert_eq!(BTreeSet::from_iter(along_x), [0, 1, 22, 23].into());
    assert_eq!(
        fold("0,21,0").unwrap_err().to_string(),
        "the block covers y = 21 to 23, but compute nodes have y = 0 to 22"
    );
}

#[test]
fn one_spare_row_gets_round_a_fault_anywhere() {
    let mesh = open([2, 3, 2]);
    for fault in mesh.nodes() {
        let network = Network::from(mesh.machine()).with_faulty_nodes([fault]).unwrap();
        for shape in ["4x8x4", "8x4x4", "143", "16x8"] {
            let fold = fold(shape, &network);
            assert!(is_tight(&fold, mesh), "{shape} round {fault}");
            assert!(!nodes_of(&fold.layout).contains(&fault));
        }
    }
}

#[test]
fn a_fold_does_without_a_faulty_link() {
    let mesh = open([2, 2, 2]);
    let sound = nodes_of(&fold("4x6x4", &mesh.machine().into()).layout);
    for pair in neighbours("4x6x4".parse().unwrap()).into_iter().step_by(7) {
        let link = Link::from(pair.map(|rank| sound[rank]));
        let network = Network::from(open([3, 2, 2]).machine()).with_faulty_links([link]).unwrap();
        assert_eq!(fold("4x6x4", &network).layout.neighbour_hops().unwrap(), [(1, 288)].into());
    }
}

#[test]
fn an_imperfect_fold_is_close_and_says_why() {
    let two_odd_axes = fold("5x5", &Machine::FUGAKU.into());
    assert_eq!(two_odd_axes.shortfall, Some(Shortfall::Impossible));
    assert_eq!(two_odd_axes.layout.neighbour_hops().unwrap(), BTreeMap::from([(1, 45), (2, 5)]));

    // No sharing of three groups' axes has room for five by seven.
    let packed = fold("5x7", &open([3, 1, 1]).machine().into());
    assert!(!is_tight(&packed, open([3, 1, 1])));
    let hops = packed.layout.neighbour_hops().unwrap();
    assert!(hops.iter().map(|(&hops, pairs)| u64::from(hops) * pairs).sum::<u64>() < 70 * 3 / 2);

    // The only axis with room is X, and a fault in its middle cuts it.
    let network = Network::from(open([5, 1, 1]).machine()).with_faulty_nodes([node("2,0,0,0,0,0")]);
    let cut = fold("8x3x2", &network.unwrap());
    assert_eq!(cut.shortfall, Some(Shortfall::Faults));
    assert!(!nodes_of(&cut.layout).contains(&node("2,0,0,0,0,0")));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_shape_is_laid_out_if_enough_nodes_work(
        mesh in Mesh::any(3),
        lengths in prop::collection::vec(1..7u32, 1..=3),
        faults in prop::collection::vec(any::<Index>(), 0..3),
    ) {
        let nodes = mesh.nodes();
        let faults: BTreeSet<Node> = faults.iter().map(|fault| *fault.get(&nodes)).collect();
        let network = Network::from(mesh.machine()).with_faulty_nodes(faults.clone())?;
        let fold = Fold::new(Shape::new(&lengths)?, &network, Block::default());
        let needed = lengths.iter().product::<u32>() as usize;
        prop_assert_eq!(fold.is_ok(), needed + faults.len() <= nodes.len());
        if let Ok(fold) = fold {
            is_tight(&fold, mesh);
            let used = nodes_of(&fold.layout);
            prop_assert_eq!(used.len(), needed);
            prop_assert!(used.iter().all(|node| nodes.contains(node) && !faults.contains(node)));
        }
    }
}
