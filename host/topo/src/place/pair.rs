//! Pairs off the ranks that should share a node, which halves the problem.
//!
//! A pair that lies alongside an earlier one goes first. On a stencil that makes tiles in rows, and
//! not like bricks, so that the pairs form a stencil again.

use std::collections::VecDeque;

use fastrand::Rng;

use super::problem::Problem;
use crate::Rank;

/// The heaviest partners of a rank, which alone are looked at.
const PARTNERS: usize = 8;

struct Pairing<'a> {
    problem: &'a Problem,
    pair_of: Vec<Option<Rank>>,
    pairs: Rank,
    alongside: VecDeque<[Rank; 2]>,
}

/// The problem of placing pairs, and each rank's pair; if every site has room for whole pairs.
pub(super) fn pair_off(problem: &Problem, rng: &mut Rng) -> Option<(Problem, Vec<Rank>)> {
    if !problem.holds_pairs() {
        return None;
    }
    let pair_of = vec![None; problem.ranks()];
    let mut pairing = Pairing { problem, pair_of, pairs: 0, alongside: VecDeque::new() };
    let mut lonely = Vec::new();
    for rank in problem.order(rng) {
        if pairing.is_single(rank) {
            // Away from the pairs so far and not along them, so as to start a new row.
            let mate =
                pairing.suitors(rank).min_by_key(|&it| (pairing.squares(rank, it), rng.u32(..)));
            match mate {
                Some(mate) => pairing.join_all([rank, mate]),
                None => lonely.push(rank),
            }
        }
    }
    lonely.retain(|&rank| pairing.is_single(rank));
    lonely.as_chunks().0.iter().for_each(|&pair| pairing.join(pair));
    let pair_of: Vec<Rank> = pairing.pair_of.into_iter().collect::<Option<_>>()?;
    Some((problem.of_pairs(&pair_of), pair_of))
}

impl Pairing<'_> {
    fn is_single(&self, rank: Rank) -> bool {
        self.pair_of[rank as usize].is_none()
    }

    fn singles_near(&self, rank: Rank) -> impl Iterator<Item = (Rank, i64)> + Clone {
        let partners = self.problem.partners[rank as usize].iter().copied();
        partners.filter(|&(partner, _)| self.is_single(partner)).take(PARTNERS)
    }

    /// The single partners that are nearly as heavy as the heaviest.
    fn suitors(&self, rank: Rank) -> impl Iterator<Item = Rank> {
        let heaviest = self.singles_near(rank).next().map_or(0, |(_, weight)| weight);
        let heavy = self.singles_near(rank).filter(move |&(_, weight)| 3 * weight >= 2 * heaviest);
        heavy.map(|(partner, _)| partner)
    }

    /// The squares that two ranks make with two that are in pairs already.
    fn squares(&self, one: Rank, other: Rank) -> usize {
        let paired_near = |rank: Rank| {
            let partners = self.problem.partners[rank as usize].iter().take(PARTNERS);
            partners.map(|&(partner, _)| partner).filter(|&partner| !self.is_single(partner))
        };
        let closes = |&corner: &Rank| paired_near(other).any(|partner| partner == corner);
        paired_near(one).flat_map(paired_near).filter(closes).count()
    }

    fn join(&mut self, pair: [Rank; 2]) {
        pair.iter().for_each(|&rank| self.pair_of[rank as usize] = Some(self.pairs));
        self.pairs += 1;
    }

    /// Joins a pair, those alongside it, those alongside them, and so on.
    fn join_all(&mut self, first: [Rank; 2]) {
        self.alongside.push_back(first);
        while let Some([one, other]) = self.alongside.pop_front() {
            if !self.is_single(one) || !self.is_single(other) {
                continue;
            }
            self.join([one, other]);
            let near_other: Vec<Rank> = self.singles_near(other).map(|(rank, _)| rank).collect();
            let parallel =
                |(rank, _)| Some([rank, self.suitors(rank).find(|it| near_other.contains(it))?]);
            let found: Vec<_> = self.singles_near(one).filter_map(parallel).collect();
            self.alongside.extend(found);
        }
    }
}
