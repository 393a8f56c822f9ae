//! A traffic matrix, routed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Rank;
use super::layout::Layout;
use super::network::{Network, RouteError};
use super::node::{Hop, Node, Port};
use super::time::{Rates, TimeBound};
use super::traffic::{Traffic, Unit};

const MAYBE_MORE_RANKS: &str = "NOT exact: no file lists MPI_COMM_WORLD, so those of the last \
                                ranks may be missing.";

/// Traffic cannot be routed on a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The layout is in no network.
    #[error("the layout names no machine")]
    NoNetwork,
    /// The traffic has a rank that a layout of this size lacks.
    #[error(
        "rank {0} of the traffic is missing from the layout, which has ranks 0 to {last}: give the \
         layout of the job that was measured",
        last = .1 - 1
    )]
    MissingRank(Rank, u32),
    /// The first rank cannot reach the second.
    #[error("rank {0} sends to rank {1}, but {2}")]
    Unreachable(Rank, Rank, RouteError),
}

/// What one direction of a link carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LinkLoad {
    /// The link and the direction.
    #[serde(flatten)]
    pub hop: Hop,
    /// The amount, in the traffic's unit.
    pub load: u64,
}

/// What a job's traffic does to the network.
#[derive(Clone, Debug)]
pub struct Load<'a> {
    pub(super) layout: &'a Layout,
    pub(super) network: &'a Network,
    rates: Rates,
    pub(super) unit: Unit,
    pub(super) is_exact: bool,
    pub(super) notes: Vec<String>,
    pub(super) total: u64,
    /// The amount that went so many hops.
    pub(super) by_hops: BTreeMap<u32, u64>,
    /// The amount that went round a fault.
    pub(super) detoured: u64,
    pub(super) links: Vec<LinkLoad>,
    /// The node with the most to send, or else to receive, and that amount.
    pub(super) busiest_node: Option<(Node, u64)>,
}

impl<'a> Load<'a> {
    /// Sends every flow along its [route](Network::route).
    pub fn route(layout: &'a Layout, traffic: &Traffic) -> Result<Self, LoadError> {
        let network = layout.network().ok_or(LoadError::NoNetwork)?;
        let node =
            |rank| layout.node(rank).ok_or(LoadError::MissingRank(rank, layout.rank_count()));
        let (mut notes, mut is_exact) = (traffic.notes.clone(), traffic.is_exact);
        if let Some(ranks) = traffic.stated_ranks.filter(|&ranks| ranks != layout.rank_count()) {
            node(ranks.min(layout.rank_count() + 1) - 1)?;
            let all = layout.rank_count();
            notes.push(format!("The traffic is from {ranks} ranks; the layout has {all}."));
            if traffic.ranks_are_guessed {
                is_exact = false;
                notes.push(MAYBE_MORE_RANKS.to_owned());
            }
        }

        let mut links = FxHashMap::<(Node, Port), u64>::default();
        let mut sent_and_received = vec![[0; 2]; layout.sites.len()];
        let (mut by_hops, mut detoured) = (BTreeMap::new(), 0);
        for (from, to, amount) in traffic.flows() {
            let route = network.route(node(from)?, node(to)?);
            let route = route.map_err(|cause| LoadError::Unreachable(from, to, cause))?;
            *by_hops.entry(route.hops.len() as u32).or_default() += amount;
            detoured += if route.is_detour() { amount } else { 0 };
            for hop in &route.hops {
                *links.entry((hop.from, hop.port)).or_default() += amount;
            }
            if !route.hops.is_empty() {
                sent_and_received[layout.site_of_rank[from as usize] as usize][0] += amount;
                sent_and_received[layout.site_of_rank[to as usize] as usize][1] += amount;
            }
        }

        let link_load = |((from, port), load)| LinkLoad {
            hop: Hop { from, port, to: network.machine().beyond(from, port) },
            load,
        };
        let mut links: Vec<LinkLoad> = links.into_iter().map(link_load).collect();
        links.sort_unstable_by_key(|link| (Reverse(link.load), link.hop));
        let busiest_node = (layout.sites.iter().zip(sent_and_received))
            .map(|(site, [sent, received])| (site.node, u64::max(sent, received)))
            .filter(|&(_, amount)| amount > 0)
            .min_by_key(|&(node, amount)| (Reverse(amount), node));
        let &Traffic { unit, total, .. } = traffic;
        Ok(Self {
            layout,
            network,
            rates: Rates::default(),
            unit,
            is_exact,
            notes,
            total,
            by_hops,
            detoured,
            links,
            busiest_node,
        })
    }

    /// The sum of each amount times its hops, which is also the sum of all links' loads.
    pub fn hop_weighted(&self) -> u128 {
        self.links.iter().map(|link| u128::from(link.load)).sum()
    }

    /// Every direction of a link that carries anything, the hottest first.
    pub fn links(&self) -> &[LinkLoad] {
        &self.links
    }

    /// What a reader should know about the input, such as that captures were not exact.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Sets what [`time_bound`](Self::time_bound) and the reports reckon with.
    #[must_use]
    pub fn with_rates(self, rates: Rates) -> Self {
        Self { rates, ..self }
    }

    /// The lower bound on time, unless the load is in transactions of no given size.
    pub fn time_bound(&self) -> Option<TimeBound> {
        let machine = self.network.machine();
        let link_rate = self.rates.link_rate.map_or(machine.link_rate, |rate| rate.0.get());
        let dma_engines = self.rates.dma_engines.map_or(machine.dma_engines, NonZeroU32::get);
        let bytes = match self.unit {
            Unit::Bytes => 1,
            Unit::Transactions => self.rates.transaction_bytes?.get(),
        };
        let on_one_link = |amount: u64| amount as f64 * bytes as f64 / link_rate as f64;
        let link_seconds = on_one_link(self.hottest());
        let busiest = self.busiest_node.map_or(0, |(_, amount)| amount);
        let dma_seconds = on_one_link(busiest) / f64::from(dma_engines);
        let seconds = link_seconds.max(dma_seconds);
        Some(TimeBound { seconds, link_seconds, dma_seconds, link_rate, dma_engines })
    }

    /// Over all traffic, that within a node included.
    pub(super) fn mean_hops(&self) -> f64 {
        self.hop_weighted() as f64 / self.total.max(1) as f64
    }

    pub(super) fn hottest(&self) -> u64 {
        self.links.first().map_or(0, |link| link.load)
    }
}
