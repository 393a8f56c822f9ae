//! The traffic in the form that the searches want.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::space::{SiteId, Space};
use crate::{Layout, Rank, Traffic};

/// Weights are scaled to sum to so many bits at most, so that no cost overflows.
const WEIGHT_BITS: u32 = 44;
/// Ties within this factor of a rank's heaviest count alike in the order of placing.
const ALIKE: i64 = 8;

/// The traffic as an undirected graph, and the room on each site.
pub(super) struct Problem {
    /// For each rank, its partners and what they exchange, the heaviest first.
    pub partners: Vec<Vec<(Rank, i64)>>,
    pub capacity: Vec<u32>,
    /// How far the amounts were shifted right to make the weights.
    shift: u32,
}

impl Problem {
    /// The traffic's ranks must be in the layout.
    pub fn new(layout: &Layout, traffic: &Traffic) -> Self {
        let shift = (traffic.total.max(1).ilog2() + 1).saturating_sub(WEIGHT_BITS);
        let scaled = |(from, to, amount): (_, _, u64)| (from, to, (amount >> shift) as i64);
        Self::of_edges(traffic.flows().into_iter().map(scaled), layout.occupancy(), shift)
    }

    pub fn holds_pairs(&self) -> bool {
        self.capacity.iter().all(|room| room % 2 == 0)
    }

    /// The same problem with each pair of ranks as one.
    pub fn of_pairs(&self, pair_of: &[Rank]) -> Self {
        let edges = (0..).zip(&self.partners).flat_map(|(rank, partners)| {
            let once = partners.iter().filter(move |&&(partner, _)| (partner as usize) < rank);
            once.map(move |&(partner, weight)| (pair_of[rank], pair_of[partner as usize], weight))
        });
        Self::of_edges(edges, self.capacity.iter().map(|room| room / 2).collect(), self.shift)
    }

    fn of_edges(
        edges: impl Iterator<Item = (Rank, Rank, i64)>,
        capacity: Vec<u32>,
        shift: u32,
    ) -> Self {
        let undirected = edges.map(|(from, to, weight)| ([from.min(to), from.max(to)], weight));
        let mut edges: Vec<_> = undirected.filter(|([low, high], _)| low != high).collect();
        edges.sort_unstable();
        let mut partners = vec![Vec::new(); capacity.iter().sum::<u32>() as usize];
        for parallel in edges.chunk_by(|one, other| one.0 == other.0) {
            let ([low, high], weight) = (parallel[0].0, parallel.iter().map(|edge| edge.1).sum());
            partners[low as usize].push((high, weight));
            partners[high as usize].push((low, weight));
        }
        partners
            .iter_mut()
            .for_each(|list| list.sort_by_key(|&(_, weight): &(_, i64)| Reverse(weight)));
        Self { partners, capacity, shift }
    }

    /// The ranks, each the most tied to those before it; of equals, the longest waiting.
    pub fn order(&self, rng: &mut Rng) -> Vec<Rank> {
        let mut starts: Vec<Rank> = (0..self.ranks() as Rank).collect();
        rng.shuffle(&mut starts);
        // The edge of an open mesh is a better start than its middle, and silent ranks come last.
        starts.sort_by_key(|&rank| self.partners[rank as usize].len().wrapping_sub(1));
        let mut ties = vec![Some(0); starts.len()];
        let (mut order, mut waiting) = (Vec::new(), BinaryHeap::new());
        for start in starts {
            waiting.push((0, Reverse(0), start));
            while let Some((_, _, rank)) = waiting.pop() {
                if ties[rank as usize].take().is_none() {
                    continue;
                }
                order.push(rank);
                for &(partner, weight) in &self.partners[rank as usize] {
                    if let Some(tie) = &mut ties[partner as usize] {
                        // Else a stencil with one heavy axis would be laid as a long line first,
                        // with nothing beside it to keep it straight.
                        *tie += weight.min(1 + self.partners[partner as usize][0].1 / ALIKE);
                        waiting.push((*tie, Reverse(order.len()), partner));
                    }
                }
            }
        }
        order
    }

    pub fn ranks(&self) -> usize {
        self.partners.len()
    }

    pub fn cost(&self, space: &Space, sites: &[SiteId]) -> i64 {
        let of_rank = |(partners, &site): (&Vec<_>, _)| cost_at(space, site, partners, sites);
        self.partners.iter().zip(sites).map(of_rank).sum::<i64>() / 2
    }

    /// The cost if every rank shared its node with its heaviest partners, and had all others one
    /// hop away.
    pub fn floor(&self) -> i64 {
        let beside = self.capacity.iter().max().map_or(0, |&most| most as usize - 1);
        let apart = self.partners.iter().flat_map(|partners| partners.iter().skip(beside));
        (apart.map(|&(_, weight)| weight).sum::<i64>() + 1) / 2
    }

    /// A cost in the traffic's own unit, rounded down.
    pub fn unscaled(&self, cost: i64) -> u128 {
        u128::from(cost.unsigned_abs()) << self.shift
    }
}

/// What a rank with these partners would cost on a site.
#[inline]
pub(super) fn cost_at(
    space: &Space,
    site: SiteId,
    partners: &[(Rank, i64)],
    sites: &[SiteId],
) -> i64 {
    let cost = |&(rank, weight): &(Rank, i64)| weight * space.distance(site, sites[rank as usize]);
    partners.iter().map(cost).sum()
}
