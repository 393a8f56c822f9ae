//! Finds a cycle of a given length in a grid with holes.
//!
//! A short cycle grows by pushing its edges sideways. Where holes or odd corners stop that, random
//! local changes move the free vertices about until it can go on.

use std::iter;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::grid::{Grid, Vertex};

const ATTEMPTS: usize = 24;
/// The random changes of one attempt are this many for each vertex, up to a limit.
const CHANGES_PER_VERTEX: usize = 150;
const MOST_CHANGES: usize = 200_000;

/// What a cycle must not use: an edge, or with both ends the same, a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Obstacle([Vertex; 2]);

impl Obstacle {
    pub fn new(one: Vertex, other: Vertex) -> Self {
        Self([one.min(other), one.max(other)])
    }

    pub fn is_on(self, cycle: &[Vertex]) -> bool {
        let mut edges = cycle.iter().zip(cycle.iter().cycle().skip(1));
        edges.any(|(&one, &other)| [Self::new(one, one), Self::new(one, other)].contains(&self))
    }
}

/// The search is not exhaustive. It takes what it spends from `work`, and stops when that is gone.
pub(super) fn find(
    grid: &Grid,
    length: usize,
    obstacles: &[Obstacle],
    work: &mut usize,
) -> Option<Vec<Vertex>> {
    let obstacles: FxHashSet<Obstacle> = obstacles.iter().copied().collect();
    let holes = obstacles.iter().filter(|Obstacle([one, other])| one == other).count();
    if grid.vertices() < length + holes {
        return None;
    }
    let rng = &mut Rng::with_seed(0);
    for attempt in 0..ATTEMPTS {
        spend(work, grid.vertices())?;
        let mut cycle = Cycle::empty(grid, &obstacles, length);
        let mut factors: Vec<usize> = (0..grid.0.len()).collect();
        let mut start = cycle.free[0];
        if attempt > 0 {
            rng.shuffle(&mut factors);
            start = cycle.free[rng.usize(..cycle.free.len())];
        }
        if length == 1 {
            return Some(vec![start]);
        }
        if !cycle.sow(start, &factors, attempt) {
            continue;
        }
        while cycle.push_out(&factors) {}
        for _ in 0..MOST_CHANGES.min(CHANGES_PER_VERTEX * grid.vertices()) {
            if cycle.missing() == 0 {
                return Some(cycle.into_vertices());
            }
            spend(work, 1)?;
            cycle.change(rng);
        }
    }
    None
}

/// Gives `None` once the work is used up.
pub(super) fn spend(work: &mut usize, steps: usize) -> Option<()> {
    *work = work.saturating_sub(steps);
    (*work > 0).then_some(())
}

struct Cycle<'a> {
    grid: &'a Grid,
    obstacles: &'a FxHashSet<Obstacle>,
    wanted: usize,
    length: usize,
    /// A vertex on the cycle.
    anchor: Vertex,
    next: Vec<Vertex>,
    /// The vertices that are neither on the cycle nor holes, and the place of each in that list.
    free: Vec<Vertex>,
    place: Vec<Option<u32>>,
}

impl<'a> Cycle<'a> {
    fn empty(grid: &'a Grid, obstacles: &'a FxHashSet<Obstacle>, wanted: usize) -> Self {
        let (next, place) = (vec![0; grid.vertices()], vec![None; grid.vertices()]);
        let mut cycle =
            Self { grid, obstacles, wanted, length: 0, anchor: 0, next, free: Vec::new(), place };
        let is_hole = |&vertex: &Vertex| obstacles.contains(&Obstacle::new(vertex, vertex));
        (0..grid.vertices()).filter(|it| !is_hole(it)).for_each(|vertex| cycle.release(vertex));
        cycle
    }

    fn missing(&self) -> usize {
        self.wanted - self.length
    }

    fn into_vertices(self) -> Vec<Vertex> {
        let around = iter::successors(Some(self.anchor), |&vertex| Some(self.next[vertex]));
        around.take(self.length).collect()
    }

    fn is_free(&self, vertex: Vertex) -> bool {
        self.place[vertex].is_some()
    }

    fn is_on_cycle(&self, vertex: Vertex) -> bool {
        !self.is_free(vertex) && !self.obstacles.contains(&Obstacle::new(vertex, vertex))
    }

    fn release(&mut self, vertex: Vertex) {
        self.place[vertex] = Some(self.free.len() as u32);
        self.free.push(vertex);
    }

    fn occupy(&mut self, vertex: Vertex) {
        let Some(place) = self.place[vertex].take() else { return };
        self.free.swap_remove(place as usize);
        if let Some(&moved) = self.free.get(place as usize) {
            self.place[moved] = Some(place);
        }
    }

    fn step(&self, vertex: Vertex, factor: usize, down: bool) -> Option<Vertex> {
        let is_open = |&other: &Vertex| !self.obstacles.contains(&Obstacle::new(vertex, other));
        self.grid.step(vertex, factor, down).filter(is_open)
    }

    fn are_joined(&self, one: Vertex, other: Vertex) -> bool {
        let leads =
            |factor| [false, true].iter().any(|&down| self.step(one, factor, down) == Some(other));
        (0..self.grid.0.len()).any(leads)
    }

    /// Starts with an edge, or with a whole ring: growth never changes how often a cycle goes
    /// round one, other than a ring of three.
    fn sow(&mut self, start: Vertex, factors: &[usize], attempt: usize) -> bool {
        let onward =
            |vertex, factor, down| self.step(vertex, factor, down).filter(|&it| self.is_free(it));
        let ring = factors.iter().find_map(|&factor| {
            let length = self.grid.0[factor].length;
            let around = iter::successors(Some(start), |&vertex| onward(vertex, factor, false));
            let mut ring: Vec<Vertex> = around.take(length + 1).collect();
            let suits = length <= self.wanted && length % 2 == self.wanted % 2;
            (suits && ring.len() > length && ring.pop().is_some()).then_some(ring)
        });
        let edge = factors.iter().find_map(|&factor| {
            Some(vec![start, onward(start, factor, false).or(onward(start, factor, true))?])
        });
        let needs_ring = self.wanted % 2 == 1 || factors.len() == 1;
        let prefers_ring = if needs_ring { attempt % 4 != 3 } else { attempt % 4 == 3 };
        let Some(seed) = (if prefers_ring { ring.or(edge) } else { edge }) else { return false };
        self.occupy(start);
        (self.anchor, self.next[start], self.length) = (start, start, 1);
        self.splice(start, 0, &seed[1..]);
        true
    }

    /// Replaces the `removed` vertices that follow `after`.
    fn splice(&mut self, after: Vertex, removed: usize, added: &[Vertex]) {
        let mut end = self.next[after];
        for _ in 0..removed {
            self.release(end);
            if self.anchor == end {
                self.anchor = after;
            }
            end = self.next[end];
        }
        let mut last = after;
        for &vertex in added {
            self.occupy(vertex);
            self.next[last] = vertex;
            last = vertex;
        }
        self.next[last] = end;
        self.length = self.length + added.len() - removed;
    }

    /// Goes round once for each direction, and takes in what lies beside each edge.
    fn push_out(&mut self, factors: &[usize]) -> bool {
        let before = self.length;
        for (&factor, down) in factors.iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut at = self.anchor;
            while self.missing() > 0 {
                let beside =
                    |vertex| self.step(vertex, factor, down).filter(|&it| self.is_free(it));
                let next = self.next[at];
                match (beside(at), beside(next)) {
                    (Some(one), Some(other))
                        if self.missing() > 1 && self.are_joined(one, other) =>
                    {
                        self.splice(at, 0, &[one, other]);
                    }
                    (Some(corner), _) if self.are_joined(corner, next) => {
                        self.splice(at, 0, &[corner])
                    }
                    _ => {}
                }
                at = self.next[at];
                if at == self.anchor {
                    break;
                }
            }
        }
        self.length > before
    }

    /// Tries to replace up to two vertices with a free one, or with two.
    fn change(&mut self, rng: &mut Rng) -> Option<()> {
        let first = self.free[rng.usize(..self.free.len())];
        let mut beside = |vertex| self.step(vertex, rng.usize(..self.grid.0.len()), rng.bool());
        let after = beside(first).filter(|&vertex| self.is_on_cycle(vertex))?;
        let second = beside(first).filter(|&vertex| self.is_free(vertex));
        let added = [first, second.unwrap_or(first)];
        let added = &added[..=usize::from(second.is_some() && rng.bool())];
        let mut end = after;
        let removed = (0..4.min(self.length - 1)).find(|&removed| {
            end = self.next[end];
            // Shrinking now and then frees a cycle that has grown into a corner.
            let suits = match added.len().checked_sub(removed) {
                Some(growth) => growth <= self.missing(),
                None => rng.u8(..8) == 0,
            };
            suits && self.are_joined(added[added.len() - 1], end)
        })?;
        self.splice(after, removed, added);
        Some(())
    }
}
