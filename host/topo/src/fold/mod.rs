//! Folds a logical torus into a block of the machine.

mod block;
mod cycle;
mod grid;
mod pack;
mod plan;

use std::collections::BTreeSet;

use block::Region;
pub use block::{Block, Origin};
use pack::pack;
use plan::Plan;

use super::layout::{Layout, LayoutError};
use super::network::Network;
use super::node::Node;
use super::shape::Shape;

/// The steps of the search for cycles, which faults can make long: a fixed part, and a part for
/// each node of the shape.
const WORK: usize = 4_000_000;
const WORK_PER_NODE: usize = 40;

/// A shape folded into a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fold {
    /// One rank on each node.
    pub layout: Layout,
    /// Why some neighbours are more than one hop apart, if they are.
    pub shortfall: Option<Shortfall>,
}

/// Why a fold has neighbours that are more than one hop apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortfall {
    /// The block has no one-hop fold, even without faults.
    #[error("no fold of this shape in this block has all neighbours one hop apart")]
    Impossible,
    /// The block has one, but none was found that misses the faults.
    #[error("no fold was found that misses the faults with all neighbours one hop apart")]
    Faults,
}

impl Fold {
    /// Lays the shape in a small part of the block, with all logical neighbours one hop apart where
    /// that is possible, and otherwise close together.
    pub fn new(shape: Shape, network: &Network, block: Block) -> Result<Self, LayoutError> {
        let region = Region::new(*network.machine(), block)?;
        let working = region.working_nodes(network);
        if working < shape.nodes() {
            return Err(LayoutError::NoRoom(shape, region.size, working));
        }
        let excess = Plan::all(shape, region).map(|plan| plan.excess()).min();
        let fold = |network| lay(shape, region, excess?, network);
        let sound = Network::from(*network.machine());
        let nodes = fold(network)
            .or_else(|| replace_faulty(fold(&sound)?, region, network))
            .unwrap_or_else(|| pack(shape, region, network));
        let layout = Layout::in_order(shape, nodes).with_network(network.clone())?;
        let is_tight =
            layout.neighbour_hops().is_ok_and(|pairs| pairs.keys().all(|&hops| hops == 1));
        let cause = if excess == Some(0) { Shortfall::Faults } else { Shortfall::Impossible };
        Ok(Self { layout, shortfall: (!is_tight).then_some(cause) })
    }
}

/// The first plan with this excess that gets round the faults, from ever larger parts.
fn lay(shape: Shape, region: Region, excess: usize, network: &Network) -> Option<Vec<Node>> {
    let allowance = WORK + WORK_PER_NODE * shape.nodes();
    let lay_in = |parts: &[Region], work: &mut usize| {
        let plans = parts.iter().flat_map(|&part| Plan::all(shape, part));
        let mut plans: Vec<Plan> = plans.filter(|plan| plan.excess() == excess).collect();
        plans.sort_by_key(Plan::oddity);
        plans.iter().find_map(|plan| plan.lay(network, work))
    };
    let (parts, mut work) = (region.parts(shape.nodes()), allowance);
    for equals in parts.chunk_by(|one, other| one.bulk() == other.bulk()) {
        if let Some(nodes) = lay_in(equals, &mut work) {
            return Some(nodes);
        }
        if work == 0 {
            // The whole block has the most room.
            return lay_in(&[region], &mut allowance.clone());
        }
    }
    None
}

/// Puts the nearest spare node in the place of each faulty one.
fn replace_faulty(mut nodes: Vec<Node>, region: Region, network: &Network) -> Option<Vec<Node>> {
    let taken: BTreeSet<Node> = nodes.iter().chain(&network.faulty_nodes).copied().collect();
    let mut spares: Vec<Node> = region.nodes().filter(|node| !taken.contains(node)).collect();
    for node in nodes.iter_mut().filter(|node| network.faulty_nodes.contains(node)) {
        let nearest =
            (0..spares.len()).min_by_key(|&at| region.machine.distance(*node, spares[at]))?;
        *node = spares.swap_remove(nearest);
    }
    Some(nodes)
}
