//! Which rank runs on which node.

use std::collections::BTreeMap;
use std::iter;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::machine::{Groups, Machine, OutsideMachine};
use super::network::{Network, RouteError};
use super::node::Node;
use super::shape::{Point, Shape};
use super::{MAX_RANKS, Rank};

/// A node of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub logical: Point,
    pub node: Node,
    pub hostname: Option<String>,
}

/// A job: its shape, its nodes and the ranks on each, and the network if that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(super) shape: Shape,
    /// By rising [`Shape::index`]. Each has a rank, but a point of the shape may have no site.
    pub(super) sites: Vec<Site>,
    /// For each rank, an index into `sites`.
    pub(super) site_of_rank: Vec<u32>,
    pub(super) network: Option<Network>,
}

/// Ranks cannot be laid out as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// The list has more or fewer nodes than the shape.
    #[error("the shape {0} needs {needed} nodes, but the list has {1}", needed = .0.nodes())]
    NodeCount(Shape, usize),
    /// The list has a node twice.
    #[error("node {0} is given twice")]
    NodeTwice(Node),
    /// The block has fewer working nodes than the shape.
    #[error(
        "the shape {0} does not fit: it needs {needed} nodes, and {1} groups have {2} that work",
        needed = .0.nodes()
    )]
    NoRoom(Shape, Groups, usize),
    /// The block is not among the machine's compute nodes.
    #[error(
        "the block covers {axis} = {} to {}, but compute nodes have {axis} = {} to {}",
        covered[0], covered[1], allowed[0], allowed[1]
    )]
    BlockOutside {
        /// `x`, `y` or `z`.
        axis: &'static str,
        /// The block's first and last coordinate.
        covered: [u32; 2],
        /// Those of the compute nodes.
        allowed: [u32; 2],
    },
    /// A rank's node is not in the machine.
    #[error("rank {0}: {1}")]
    Outside(Rank, OutsideMachine),
    /// A rank's node is faulty.
    #[error("rank {0} is on the faulty node {1}: lay the ranks out without that node")]
    Faulty(Rank, Node),
    /// There would be too many ranks.
    #[error("that makes {0} ranks, and a job has at most {MAX_RANKS}")]
    TooManyRanks(u64),
}

impl Layout {
    /// Lays a shape on scattered nodes as the Fujitsu manual's samples are: the nodes, in rising
    /// order, take the logical coordinates with the last axis fastest.
    pub fn on_nodes(shape: Shape, mut nodes: Vec<Node>) -> Result<Self, LayoutError> {
        nodes.sort_unstable();
        if let Some(pair) = nodes.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(LayoutError::NodeTwice(pair[0]));
        }
        if nodes.len() != shape.nodes() {
            return Err(LayoutError::NodeCount(shape, nodes.len()));
        }
        let [_, depth, height] = shape.padded;
        let node_at = |[x, y, z]: Point| nodes[((x * depth + y) * height + z) as usize];
        Ok(Self::in_order(shape, shape.points().map(node_at)))
    }

    /// One rank on each node. The nodes come in the order of [`Shape::points`].
    pub(super) fn in_order(shape: Shape, nodes: impl IntoIterator<Item = Node>) -> Self {
        let site = |(logical, node)| Site { logical, node, hostname: None };
        let sites: Vec<Site> = shape.points().zip(nodes).map(site).collect();
        Self { shape, site_of_rank: (0..sites.len() as u32).collect(), sites, network: None }
    }

    /// Numbers the ranks anew: so many in a row on each node, with logical X running fastest.
    pub fn with_ranks_per_node(self, count: NonZeroU32) -> Result<Self, LayoutError> {
        let ranks = self.sites.len() as u64 * u64::from(count.get());
        if ranks > MAX_RANKS.into() {
            return Err(LayoutError::TooManyRanks(ranks));
        }
        let repeated = |site| iter::repeat_n(site, count.get() as usize);
        let site_of_rank = (0..self.sites.len() as u32).flat_map(repeated).collect();
        Ok(Self { site_of_rank, ..self })
    }

    /// Says which network the nodes are in.
    pub fn with_network(self, network: Network) -> Result<Self, LayoutError> {
        for (rank, &Site { node, .. }) in self.ranks() {
            network.machine().check(node).map_err(|cause| LayoutError::Outside(rank, cause))?;
            if network.faulty_nodes.contains(&node) {
                return Err(LayoutError::Faulty(rank, node));
            }
        }
        Ok(Self { network: Some(network), ..self })
    }

    /// The shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The network, if one was named.
    pub fn network(&self) -> Option<&Network> {
        self.network.as_ref()
    }

    /// The number of ranks.
    pub fn rank_count(&self) -> u32 {
        self.site_of_rank.len() as u32
    }

    /// The node of a rank, if the job has that rank.
    pub fn node(&self, rank: Rank) -> Option<Node> {
        (rank < self.rank_count()).then(|| self.site(rank).node)
    }

    /// The number of pairs of logical neighbours that are so many hops apart, wrap-around
    /// included. Without a network, X, Y and Z are taken to be open.
    pub fn neighbour_hops(&self) -> Result<BTreeMap<u32, u64>, RouteError> {
        let mut pairs = BTreeMap::new();
        for ends in self.shape.neighbours() {
            let [Some(from), Some(to)] = ends.map(|end| self.site_at(end)) else { continue };
            let hops = match &self.network {
                Some(network) => network.route(from.node, to.node)?.hops.len() as u32,
                // An open mesh's distances do not depend on its size.
                None => Machine::new(Groups([1; 3])).distance(from.node, to.node),
            };
            *pairs.entry(hops).or_default() += 1;
        }
        Ok(pairs)
    }

    pub(super) fn site(&self, rank: Rank) -> &Site {
        &self.sites[self.site_of_rank[rank as usize] as usize]
    }

    pub(super) fn ranks(&self) -> impl Iterator<Item = (Rank, &Site)> + Clone {
        (0..self.rank_count()).map(|rank| (rank, self.site(rank)))
    }

    /// The number of ranks on each site.
    pub(super) fn occupancy(&self) -> Vec<u32> {
        let mut counts = vec![0; self.sites.len()];
        self.site_of_rank.iter().for_each(|&site| counts[site as usize] += 1);
        counts
    }

    /// Which of these ranks are on each node, by their places among them.
    pub(super) fn by_node(
        &self,
        members: impl Iterator<Item = Rank>,
    ) -> FxHashMap<Node, Vec<Rank>> {
        let mut ranks_on = FxHashMap::<Node, Vec<Rank>>::default();
        for (rank, member) in (0..).zip(members) {
            ranks_on.entry(self.site(member).node).or_default().push(rank);
        }
        ranks_on
    }

    pub(super) fn site_at(&self, point: Point) -> Option<&Site> {
        let index = self.shape.contains(point).then(|| self.shape.index(point))?;
        let found = self.sites.binary_search_by_key(&index, |site| self.shape.index(site.logical));
        found.ok().map(|found| &self.sites[found])
    }

    pub(super) fn logical<'a>(&self, site: &'a Site) -> &'a [u32] {
        &site.logical[..self.shape.dimension]
    }
}
