//! Some of a box's axes, as the grid on which one logical axis lies.

use super::block::Region;
use crate::node::{Axis, Node};

/// A point of a grid, numbered with the first factor running fastest.
pub(super) type Vertex = usize;

/// A line or ring of a box: an axis, or half of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Factor {
    pub axis: Axis,
    pub length: usize,
    pub is_ring: bool,
    /// A ring of four is a square, whose two sides can serve different logical axes. They are the
    /// bits of a Gray code, and this says which.
    side: Option<u16>,
}

impl Factor {
    /// Those within a group come first, so that a short cycle takes few groups.
    pub fn all_of(region: &Region) -> Vec<Self> {
        let mut factors = Vec::new();
        for axis in [Axis::A, Axis::C, Axis::B, Axis::X, Axis::Y, Axis::Z] {
            let whole = region.machine.length(axis);
            let length = region.size.0.get(axis as usize).copied().unwrap_or(whole);
            let is_ring = region.machine.is_ring(axis) && length == whole && length > 2;
            let side = |side| Self { axis, length: 2, is_ring: false, side: Some(side) };
            match (length, is_ring) {
                (1, _) => {}
                (4, true) => factors.extend([side(0), side(1)]),
                _ => factors.push(Self { axis, length: length.into(), is_ring, side: None }),
            }
        }
        factors
    }

    fn value_in(self, local: Node) -> usize {
        let coordinate = local.on(self.axis);
        self.side.map_or(coordinate, |side| (coordinate ^ coordinate >> 1) >> side & 1).into()
    }

    fn add_to(self, local: Node, value: usize) -> Node {
        let bits = value as u16 * if self.side == Some(1) { 0b11 } else { 1 };
        local.with(self.axis, local.on(self.axis) ^ bits)
    }
}

/// How a logical axis lies on a grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    /// On a cycle of its own length.
    Closed,
    /// On a cycle that is longer by one, so that one pair is two hops apart.
    Gapped,
    /// Out and back along a line, so that nearly all pairs are two hops apart.
    Interleaved,
}

/// A product of factors.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid(pub Vec<Factor>);

impl Grid {
    pub fn vertices(&self) -> usize {
        self.0.iter().map(|factor| factor.length).product()
    }

    pub fn fit(&self, length: usize) -> Option<Fit> {
        if self.has_cycle(length) {
            Some(Fit::Closed)
        } else if self.has_cycle(length + 1) {
            Some(Fit::Gapped)
        } else {
            (length <= self.vertices()).then_some(Fit::Interleaved)
        }
    }

    /// A point and an edge count as cycles, since they serve axes of one and two.
    fn has_cycle(&self, length: usize) -> bool {
        // Only going round an odd ring takes an odd number of steps.
        let is_odd_ring = |it: &Factor| it.is_ring && it.length % 2 == 1 && it.length <= length;
        length <= self.vertices()
            && match self.0[..] {
                _ if length <= 2 => true,
                [only] => only.is_ring && only.length == length,
                _ => length.is_multiple_of(2) || self.0.iter().any(is_odd_ring),
            }
    }

    /// The neighbour along a factor, if the grid does not end there.
    pub fn step(&self, vertex: Vertex, factor: usize, down: bool) -> Option<Vertex> {
        let stride: usize = self.0[..factor].iter().map(|factor| factor.length).product();
        let Factor { length, is_ring, .. } = self.0[factor];
        let value = vertex / stride % length;
        let next = (value + if down { length - 1 } else { 1 }) % length;
        let crosses = if down { next > value } else { next < value };
        (is_ring || !crosses).then(|| vertex - value * stride + next * stride)
    }

    /// The vertex at this place on a path that snakes through the whole grid.
    pub fn snake(&self, mut place: usize) -> Vertex {
        let (mut vertex, mut stride) = (0, 1);
        for &Factor { length, .. } in &self.0 {
            let (row, along) = (place / length, place % length);
            vertex += stride * if row % 2 == 0 { along } else { length - 1 - along };
            (place, stride) = (row, stride * length);
        }
        vertex
    }

    /// A node's shadow on the grid.
    pub fn project(&self, local: Node) -> Vertex {
        self.0.iter().rev().fold(0, |vertex, it| vertex * it.length + it.value_in(local))
    }

    /// Sets this grid's part of a node, which must still be 0.
    pub fn add_to(&self, mut local: Node, mut vertex: Vertex) -> Node {
        for factor in &self.0 {
            local = factor.add_to(local, vertex % factor.length);
            vertex /= factor.length;
        }
        local
    }
}
