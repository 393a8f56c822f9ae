//! Looks for a placement of ranks that needs fewer hops.

mod anneal;
mod grow;
mod pair;
mod problem;
mod space;

use std::num::NonZeroU16;
use std::{cmp, iter};

use fastrand::Rng;

use super::layout::Layout;
use super::load::{Load, LoadError};
use super::machine::Machine;
use super::traffic::{Traffic, Unit};
use anneal::anneal;
use grow::{grow, grow_tiles};
use problem::Problem;
use space::{SiteId, Space};

/// The work of one round, counted in distances between nodes so that no clock decides anything.
const WORK: u64 = 100_000_000;
/// A small job needs no more than this for each pair of its ranks.
const WORK_PER_PAIR: u64 = 10_000;
/// With less work than this for each rank, a melted placement never sets again.
const MELTING_WORK: u64 = 10_000;
/// The tries at tiling ranks that share nodes.
const TILINGS: usize = 12;
/// First temperatures: one that mends a good placement, and one that melts any.
const WARM: f64 = 0.2;
const HOT: f64 = 1.5;

/// How to search. The same options and input always give the same placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// Starts the random choices.
    pub seed: u64,
    /// Multiplies the work.
    pub effort: NonZeroU16,
}

impl Default for Search {
    fn default() -> Self {
        Self { seed: 0, effort: NonZeroU16::MIN }
    }
}

/// How good a placement is, in the traffic's unit.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The sum of each amount times its hops, which the search lowers.
    pub hop_weighted: u128,
    /// That sum over all traffic.
    pub mean_hops: f64,
    /// The load of the hottest link.
    pub hottest_link: u64,
}

impl From<&Load<'_>> for Score {
    fn from(load: &Load) -> Self {
        let (hop_weighted, mean_hops) = (load.hop_weighted(), load.mean_hops());
        Self { hop_weighted, mean_hops, hottest_link: load.hottest() }
    }
}

/// The same ranks on the same nodes, in the best order that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// Where the ranks go. It is the given layout, unless another is better.
    pub layout: Layout,
    /// Of the given layout.
    pub before: Score,
    /// Of the new one.
    pub after: Score,
    /// A hop-weighted total that no placement beats, and that may be out of reach.
    pub lower_bound: u128,
    /// What a reader should know about the input.
    pub notes: Vec<String>,
    pub(super) unit: Unit,
    pub(super) is_exact: bool,
    pub(super) moved: usize,
}

impl Placement {
    /// Searches for the order of ranks with the least hop-weighted total. Each node keeps its
    /// number of ranks.
    pub fn search(given: &Layout, traffic: &Traffic, search: Search) -> Result<Self, LoadError> {
        let load = Load::route(given, traffic)?;
        let problem = Problem::new(given, traffic);
        let before = Score::from(&load);
        let (mut layout, mut after) = (given.clone(), before);
        // Real routes judge the candidates, because faults may lengthen or block some.
        for site_of_rank in candidates(given, load.network.machine(), &problem, search) {
            let candidate = Layout { site_of_rank, ..given.clone() };
            let score = Load::route(&candidate, traffic).map(|load| Score::from(&load));
            if let Some(score) = score.ok().filter(|it| it.hop_weighted < after.hop_weighted) {
                (layout, after) = (candidate, score);
            }
        }
        let stays = given.site_of_rank.iter().zip(&layout.site_of_rank);
        let moved = stays.filter(|(old, new)| old != new).count();
        let lower_bound = problem.unscaled(problem.floor());
        let Load { notes, unit, is_exact, .. } = load;
        Ok(Self { layout, before, after, lower_bound, notes, unit, is_exact, moved })
    }
}

/// Placements by several methods, since each suits another kind of traffic.
fn candidates(
    given: &Layout,
    machine: &Machine,
    problem: &Problem,
    search: Search,
) -> Vec<Vec<SiteId>> {
    let rng = &mut Rng::with_seed(search.seed);
    let pairs = (problem.ranks() as u64).pow(2);
    let work = WORK.min(pairs * WORK_PER_PAIR) * u64::from(search.effort.get());
    let (space, floor) = (Space::of(given, machine), problem.floor());
    let cost = |sites: &Vec<SiteId>| problem.cost(&space, sites);

    let mut best = given.site_of_rank.clone();
    // The logical torus has fewer false turns than the machine, if the traffic has its shape.
    let logical = Space::logical(given);
    // Tiles lie along axes chosen by chance, so it takes several tries to match the job's shape.
    let tries = if problem.holds_pairs() { TILINGS } else { 1 };
    let guided =
        logical.iter().flat_map(|guide| iter::repeat_n((guide, work / tries.min(4) as u64), tries));
    for (guide, work) in guided.chain([(&space, work); 2]) {
        if cost(&best) <= floor {
            return vec![best];
        }
        best = cmp::min_by_key(best, grow_tiles(problem, guide, work, rng), cost);
    }
    best = cmp::min_by_key(best, grow(problem, &space, work, rng), cost);
    let mended = anneal(problem, &space, best, (WARM, 2 * work), rng);
    if cost(&mended) <= floor || work < MELTING_WORK * problem.ranks() as u64 {
        return vec![mended];
    }
    vec![mended, anneal(problem, &space, given.site_of_rank.clone(), (HOT, 4 * work), rng)]
}
