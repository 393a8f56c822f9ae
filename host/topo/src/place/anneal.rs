//! Improves a placement by simulated annealing.

use fastrand::Rng;

use super::problem::{Problem, cost_at};
use super::space::{SiteId, Space};
use crate::Rank;

/// The temperatures, of which the last is 0.
const STAGES: u32 = 40;
/// The last temperature above 0, as a part of a typical swap's harm.
const COLDEST: f64 = 0.02;
/// What a swap costs besides its distances.
const SWAP_WORK: u64 = 12;

struct Annealer<'a> {
    problem: &'a Problem,
    space: &'a Space,
    sites: Vec<SiteId>,
    ranks_on: Vec<Vec<Rank>>,
    /// Those with any partner.
    talkers: Vec<Rank>,
    turn: usize,
}

/// Swaps ranks for about `work` distances, and gives the best placement at the end of a stage.
///
/// `heat` is the first temperature, as a part of a typical swap's harm.
pub(super) fn anneal(
    problem: &Problem,
    space: &Space,
    sites: Vec<SiteId>,
    (heat, work): (f64, u64),
    rng: &mut Rng,
) -> Vec<SiteId> {
    let mut ranks_on = vec![Vec::new(); problem.capacity.len()];
    (0..).zip(&sites).for_each(|(rank, &site)| ranks_on[site as usize].push(rank));
    let talks = |&rank: &Rank| !problem.partners[rank as usize].is_empty();
    let talkers = (0..sites.len() as Rank).filter(talks).collect();
    let mut best = (problem.cost(space, &sites), sites.clone());
    let mut annealer = Annealer { problem, space, sites, ranks_on, talkers, turn: 0 };
    let (mut cost, harm, floor) = (best.0, annealer.typical_harm(), problem.floor());
    for stage in 1..=STAGES {
        if best.0 <= floor {
            break;
        }
        let cooled = (COLDEST / heat).powf(f64::from(stage - 1) / f64::from(STAGES - 2));
        let temperature = if stage == STAGES { 0.0 } else { harm * heat * cooled };
        cost += annealer.stage(temperature, work / u64::from(STAGES), rng);
        if cost < best.0 {
            best = (cost, annealer.sites.clone());
        }
    }
    best.1
}

impl Annealer<'_> {
    /// What it costs to move a rank by one hop, if its partners pull in unrelated directions.
    fn typical_harm(&self) -> f64 {
        let pull = |partners: &Vec<(Rank, i64)>| {
            partners.iter().map(|&(_, weight)| (weight as f64).powi(2)).sum::<f64>().sqrt()
        };
        self.problem.partners.iter().map(pull).sum::<f64>() / self.talkers.len().max(1) as f64
    }

    /// Returns the change of cost.
    fn stage(&mut self, temperature: f64, work: u64, rng: &mut Rng) -> i64 {
        let (mut change, mut spent) = (0, 0);
        while spent < work {
            let (one, other) = self.propose(rng);
            spent += SWAP_WORK;
            if self.sites[one as usize] == self.sites[other as usize] {
                continue;
            }
            let partners = |rank: Rank| self.problem.partners[rank as usize].len() as u64;
            spent += 2 * (partners(one) + partners(other));
            let before = self.cost_of(one) + self.cost_of(other);
            self.sites.swap(one as usize, other as usize);
            let harm = self.cost_of(one) + self.cost_of(other) - before;
            let is_hopeless = harm as f64 > 12.0 * temperature;
            if harm <= 0 || !is_hopeless && rng.f64() < (-harm as f64 / temperature).exp() {
                self.reseat(one, other);
                change += harm;
            } else {
                self.sites.swap(one as usize, other as usize);
            }
        }
        change
    }

    /// A rank, and another that sits near one of its partners.
    fn propose(&mut self, rng: &mut Rng) -> (Rank, Rank) {
        let pick = |list: &[u32], rng: &mut Rng| list[rng.u32(..list.len() as u32) as usize];
        // In turn and not by chance, since a large job does not fit the processor's cache.
        self.turn = if self.turn + 1 < self.talkers.len() { self.turn + 1 } else { 0 };
        let rank = self.talkers[self.turn];
        let partners = &self.problem.partners[rank as usize];
        // Twice drawn, so that the heavy partners of a rank with very many get their turn.
        let among = rng.u32(1..=partners.len() as u32).max(8).min(partners.len() as u32);
        let (partner, _) = partners[rng.u32(..among) as usize];
        let site = pick(&self.space.near[self.sites[partner as usize] as usize], rng);
        (rank, pick(&self.ranks_on[site as usize], rng))
    }

    #[inline]
    fn cost_of(&self, rank: Rank) -> i64 {
        let partners = &self.problem.partners[rank as usize];
        cost_at(self.space, self.sites[rank as usize], partners, &self.sites)
    }

    /// Brings `ranks_on` up to date with a swap.
    fn reseat(&mut self, one: Rank, other: Rank) {
        for (arrived, left) in [(one, other), (other, one)] {
            let seats = &mut self.ranks_on[self.sites[arrived as usize] as usize];
            if let Some(seat) = seats.iter_mut().find(|seat| **seat == left) {
                *seat = arrived;
            }
        }
    }
}
