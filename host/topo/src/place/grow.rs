//! Builds a placement from nothing, as a crystal grows.
//!
//! Ranks are placed one by one, always the one that is most tied to those already placed, and a
//! beam search keeps the cheapest partial placements. It recovers regular structure, which
//! annealing freezes into domains that do not match.

use fastrand::Rng;

use super::pair::pair_off;
use super::problem::{Problem, cost_at};
use super::space::{SiteId, Space};
use crate::Rank;

const WIDEST_BEAM: u64 = 4096;
/// The bytes that are copied in the time of one distance.
const BYTES_PER_WORK: u64 = 32;
/// How far in the list of sites a free one is sought, when no near one is left.
const REACH: SiteId = 256;

#[derive(Default)]
struct Partial {
    /// For each step so far.
    sites: Vec<SiteId>,
    room: Vec<u32>,
    /// All sites before this one are full.
    first_free: SiteId,
    cost: i64,
}

/// A partial placement with one more rank. The best sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child {
    cost: i64,
    exits: u8,
    lot: u32,
    parent: u32,
    site: SiteId,
}

/// As [`grow`], but with the ranks that are to share a node chosen first, as far as pairs go.
pub(super) fn grow_tiles(
    problem: &Problem,
    space: &Space,
    work: u64,
    rng: &mut Rng,
) -> Vec<SiteId> {
    let Some((pairs, pair_of)) = pair_off(problem, rng) else {
        return grow(problem, space, work, rng);
    };
    let sites = grow_tiles(&pairs, space, work, rng);
    pair_of.iter().map(|&pair| sites[pair as usize]).collect()
}

/// The site of each rank, for about `work` distances.
pub(super) fn grow(problem: &Problem, space: &Space, work: u64, rng: &mut Rng) -> Vec<SiteId> {
    let order = problem.order(rng);
    let mut step_of = vec![0; order.len()];
    (0..).zip(&order).for_each(|(step, &rank)| step_of[rank as usize] = step);

    let mut beam = vec![Partial { room: problem.capacity.clone(), ..Partial::default() }];
    let (mut children, mut spare, mut spent) = (Vec::new(), Vec::new(), 0);
    let mut first_guess = 0;
    for (step, &rank) in (0..).zip(&order) {
        let by_step = |&(partner, weight): &(Rank, i64)| (step_of[partner as usize], weight);
        let partners = problem.partners[rank as usize].iter().map(by_step);
        let placed: Vec<_> = partners.filter(|&(partner, _)| partner < step).collect();
        let is_chain = problem.partners[rank as usize].len() <= 2;
        children.clear();
        for (parent, partial) in (0..).zip(&beam) {
            // A rank with no ties yet starts beside the last one, and the very first anywhere.
            let anchor = placed.first().map(|&(partner, _)| &partial.sites[partner as usize]);
            let anchor = anchor.or(partial.sites.last()).copied();
            let anchor = anchor.unwrap_or_else(|| rng.u32(..partial.room.len() as u32));
            spent += partial.offer(space, anchor, |site| {
                let cost = partial.cost + cost_at(space, site, &placed, &partial.sites);
                // A chain leaves no node stranded if it takes the most hemmed-in one first.
                let exits = if is_chain { partial.free_near(space, site).count() } else { 0 };
                children.push(Child { cost, exits: exits as u8, lot: rng.u32(..), parent, site });
            });
        }
        spent += (children.len() * (placed.len() + 4)) as u64;
        if step == 0 {
            let copy = 4 * (order.len() + problem.capacity.len()) as u64 / BYTES_PER_WORK;
            first_guess = 64 + copy / 4;
        }
        // Early steps decide the most, so they get a larger share of the work that is left.
        let steps_left = (order.len() - step as usize) as u64;
        let share = 2 * work.saturating_sub(spent) / (steps_left + 1);
        let each = first_guess + (16 * (placed.len() as u64 + 4));
        let width = (share / each).clamp(1, WIDEST_BEAM) as usize;
        if children.len() > width {
            children.select_nth_unstable(width);
            children.truncate(width);
        }
        // One that has fallen far behind never catches up, and copying it is the main expense.
        let best = children.iter().map(|child| child.cost).min().unwrap_or(0);
        let slack = 4 * problem.partners[rank as usize].first().map_or(0, |&(_, weight)| weight);
        children.retain(|child| child.cost <= best + slack);
        children.sort_unstable_by_key(|child| (child.parent, child.site));
        spent += advance(&mut beam, &children, &mut spare);
    }
    let best = beam.into_iter().min_by_key(|partial| partial.cost).unwrap_or_default();
    step_of.iter().map(|&step| best.sites[step as usize]).collect()
}

impl Partial {
    fn free_near(&self, space: &Space, site: SiteId) -> impl Iterator<Item = SiteId> {
        space.near[site as usize].iter().copied().filter(|&near| self.room[near as usize] > 0)
    }

    /// Gives `try_site` some free sites, near the anchor if there are any. Returns the work.
    fn offer(&self, space: &Space, anchor: SiteId, mut try_site: impl FnMut(SiteId)) -> u64 {
        let is_free = |site: &SiteId| self.room[*site as usize] > 0;
        let near = &space.near[anchor as usize];
        if near.iter().any(is_free) {
            near.iter().copied().filter(is_free).for_each(try_site);
            return near.len() as u64;
        }
        let mut further: Vec<SiteId> = near
            .iter()
            .flat_map(|&site| &space.near[site as usize])
            .copied()
            .filter(is_free)
            .collect();
        let mut work = near.len() * near.len();
        if further.is_empty() {
            // Sites are in logical order, so those with close numbers tend to be close.
            let around =
                anchor.saturating_sub(REACH)..(anchor + REACH).min(self.room.len() as SiteId);
            work += around.len();
            further.extend(around.filter(is_free).chain([self.first_free]));
        }
        further.sort_by_cached_key(|&site| (space.distance(anchor, site), site));
        further.dedup();
        further.iter().take(near.len()).for_each(|&site| try_site(site));
        (work + 8 * further.len()) as u64
    }
}

/// Replaces the beam with its children, which come by parent. Returns the work of copying.
fn advance(beam: &mut Vec<Partial>, children: &[Child], spare: &mut Vec<Partial>) -> u64 {
    let mut parents = std::mem::take(beam);
    let mut copied = 0;
    for (index, child) in children.iter().enumerate() {
        let parent = &mut parents[child.parent as usize];
        let is_last = children.get(index + 1).is_none_or(|next| next.parent != child.parent);
        let mut partial = if is_last {
            std::mem::take(parent)
        } else {
            let mut copy = spare.pop().unwrap_or_default();
            copy.sites.clone_from(&parent.sites);
            copy.room.clone_from(&parent.room);
            copy.first_free = parent.first_free;
            copied += 4 * (copy.sites.len() + copy.room.len()) as u64;
            copy
        };
        partial.sites.push(child.site);
        partial.room[child.site as usize] -= 1;
        while partial.room.get(partial.first_free as usize) == Some(&0) {
            partial.first_free += 1;
        }
        partial.cost = child.cost;
        beam.push(partial);
    }
    spare.extend(parents.into_iter().filter(|parent| !parent.room.is_empty()));
    copied / BYTES_PER_WORK
}
