//! A box of groups in a machine.

use std::array;
use std::str::FromStr;

use crate::layout::LayoutError;
use crate::machine::{Groups, Machine};
use crate::network::Network;
use crate::node::{Axis, Node};
use crate::value::{ValueError, numbers};

/// The place of a group. It parses from `x,y,z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(pub [u16; 3]);

impl FromStr for Origin {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let three = numbers(text).and_then(|numbers| numbers.try_into().ok()).map(Self);
        three.ok_or_else(|| ValueError::new(text, "a group: give three coordinates, as x,y,z"))
    }
}

/// The groups that a job may use. On a ring, it may cross the seam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Its first group. The default is the machine's first group of compute nodes.
    pub origin: Option<Origin>,
    /// Its size. The default is all that lies beyond the origin.
    pub size: Option<Groups>,
}

/// A block that is known to be in its machine.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub machine: Machine,
    origin: [u16; 3],
    pub size: Groups,
}

impl Region {
    pub fn new(machine: Machine, block: Block) -> Result<Self, LayoutError> {
        let lowest = [0, 0, machine.first_compute_plane];
        let origin = block.origin.map_or(lowest, |origin| origin.0);
        let mut size = [0; 3];
        for (index, axis) in Axis::BETWEEN_GROUPS.into_iter().enumerate() {
            let (first, lowest, length) = (origin[index], lowest[index], machine.length(axis));
            let may_cross = machine.is_ring(axis) && lowest == 0;
            let room = if may_cross { length } else { length.saturating_sub(first) };
            size[index] = block.size.map_or(room.max(1), |size| size.0[index]);
            if !(lowest..length).contains(&first) || size[index] > room {
                let covered = [first.into(), u32::from(first) + u32::from(size[index]) - 1];
                let allowed = [lowest, length - 1].map(u32::from);
                return Err(LayoutError::BlockOutside { axis: axis.name(), covered, allowed });
            }
        }
        Ok(Self { machine, origin, size: Groups(size) })
    }

    /// Every box at the same origin with at least so many nodes, the small and compact first.
    pub fn parts(self, nodes: usize) -> Vec<Self> {
        let sizes = self.offsets().map(|last| Groups(last.map(|offset| offset + 1)));
        let mut parts: Vec<_> =
            sizes.filter(|size| size.nodes() >= nodes).map(|size| Self { size, ..self }).collect();
        parts.sort_by_key(Self::bulk);
        parts
    }

    /// The groups plus the sides, so that a cube goes before a rod of nearly as many groups.
    pub fn bulk(&self) -> usize {
        let sides = self.size.0.map(usize::from);
        sides.iter().product::<usize>() + sides.iter().sum::<usize>()
    }

    fn offsets(self) -> impl Iterator<Item = [u16; 3]> {
        let [width, depth, height] = self.size.0;
        (0..width)
            .flat_map(move |x| (0..depth).flat_map(move |y| (0..height).map(move |z| [x, y, z])))
    }

    pub fn nodes(self) -> impl Iterator<Item = Node> {
        self.offsets().flat_map(Node::all_in).map(move |local| self.absolute(local))
    }

    pub fn working_nodes(&self, network: &Network) -> usize {
        let faulty = network.faulty_nodes.iter().filter_map(|&node| self.local(node));
        self.size.nodes() - faulty.count()
    }

    /// From coordinates that count from the origin.
    pub fn absolute(&self, Node(local): Node) -> Node {
        let lengths = self.machine.size.0;
        Node(array::from_fn(|axis| match axis {
            ..3 => (self.origin[axis] + local[axis]) % lengths[axis],
            _ => local[axis],
        }))
    }

    /// The reverse, if the node is in the box.
    pub fn local(&self, Node(mut coordinates): Node) -> Option<Node> {
        for (axis, length) in self.machine.size.0.into_iter().enumerate() {
            coordinates[axis] = (coordinates[axis] + length - self.origin[axis]) % length;
            if coordinates[axis] >= self.size.0[axis] {
                return None;
            }
        }
        Some(Node(coordinates))
    }
}
