//! The stretch of an axis that some nodes cover.

use std::collections::BTreeSet;

use super::machine::Machine;
use super::node::{Axis, Node};

/// On a ring it may cross the seam, and so run 22, 23, 0, 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub first: u32,
    pub length: u32,
    /// The length of the ring. An open axis has one that no coordinate reaches.
    pub period: u32,
}

impl Span {
    /// The shortest stretch that holds the nodes. B is never unrolled.
    pub fn of(nodes: impl Iterator<Item = Node>, axis: Axis, machine: Option<&Machine>) -> Self {
        let ring = machine.filter(|machine| axis != Axis::B && machine.is_ring(axis));
        let period = ring.map_or(1 << 20, |machine| machine.length(axis).into());
        let used: BTreeSet<u32> = nodes.map(|node| node.on(axis).into()).collect();
        // Each candidate starts at one coordinate and ends at the one before, round the ring.
        let lasts = used.last().into_iter().chain(&used);
        let spans = used.iter().zip(lasts).map(|(&first, &last)| {
            let length = (last + period - first) % period + 1;
            Self { first, length, period }
        });
        spans.min_by_key(|span| span.length).unwrap_or(Self { first: 0, length: 0, period })
    }

    /// How far along the stretch a coordinate is.
    pub fn offset(self, coordinate: u16) -> u32 {
        (u32::from(coordinate) + self.period - self.first) % self.period
    }

    pub fn coordinate(self, offset: u32) -> u32 {
        (self.first + offset) % self.period
    }
}
