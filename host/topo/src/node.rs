//! Nodes, their ports and the links between them.

use std::str::FromStr;
use std::{array, fmt};

use serde::{Deserialize, Serialize};

use super::value::{ValueError, joined, numbers};

/// The lengths of A, B and C.
pub(super) const GROUP: [u16; 3] = [2, 3, 2];
pub(super) const GROUP_NODES: usize = 12;

/// One of the six axes, in the order of a node's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Axis {
    X,
    Y,
    Z,
    A,
    B,
    C,
}

impl Axis {
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::A, Self::B, Self::C];
    pub const BETWEEN_GROUPS: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn name(self) -> &'static str {
        ["x", "y", "z", "a", "b", "c"][self as usize]
    }
}

/// A node's place: its group `x,y,z`, and its position `a,b,c` in the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[u16; 6]")]
pub struct Node(pub(super) [u16; 6]);

impl Node {
    /// `[x, y, z, a, b, c]`.
    pub fn coordinates(self) -> [u16; 6] {
        self.0
    }

    /// The twelve nodes of a group, in rising order.
    pub(super) fn all_in([x, y, z]: [u16; 3]) -> [Self; GROUP_NODES] {
        array::from_fn(|index| {
            let index = index as u16;
            Self([x, y, z, index / 6, index / 2 % 3, index % 2])
        })
    }

    pub(super) fn group(self) -> [u16; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    pub(super) fn on(self, axis: Axis) -> u16 {
        self.0[axis as usize]
    }

    pub(super) fn with(mut self, axis: Axis, coordinate: u16) -> Self {
        self.0[axis as usize] = coordinate;
        self
    }
}

impl TryFrom<[u16; 6]> for Node {
    type Error = ValueError;

    fn try_from(coordinates: [u16; 6]) -> Result<Self, ValueError> {
        let node = Self(coordinates);
        for (axis, length) in [Axis::A, Axis::B, Axis::C].into_iter().zip(GROUP) {
            if node.on(axis) >= length {
                let wanted = format!("a node: {} goes from 0 to {}", axis.name(), length - 1);
                return Err(ValueError::new(&node.to_string(), wanted));
            }
        }
        Ok(node)
    }
}

impl FromStr for Node {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let six = numbers(text).and_then(|numbers| <[u16; 6]>::try_from(numbers).ok());
        six.ok_or_else(|| ValueError::new(text, "a node: give six coordinates, as x,y,z,a,b,c"))?
            .try_into()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z, a, b, c] = self.0;
        write!(out, "{x},{y},{z},{a},{b},{c}")
    }
}

/// One of a node's ten ports: two on each of X, Y, Z and B, and one on each of A and C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port {
    pub(super) axis: Axis,
    /// Towards lower coordinates. The single ports of A and C are not.
    pub(super) down: bool,
}

impl fmt::Display for Port {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = match (self.axis, self.down) {
            (Axis::A | Axis::C, _) => "",
            (_, true) => "-",
            (_, false) => "+",
        };
        write!(out, "{}{sign}", self.axis.name())
    }
}

impl Serialize for Port {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One direction of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Hop {
    /// The sender.
    pub from: Node,
    /// The sender's port.
    pub port: Port,
    /// The receiver.
    pub to: Node,
}

/// Both directions between two nodes. It parses from the nodes with a colon between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[Node; 2]")]
pub struct Link(pub(super) [Node; 2]);

impl From<[Node; 2]> for Link {
    fn from([one, other]: [Node; 2]) -> Self {
        Self([one.min(other), one.max(other)])
    }
}

impl FromStr for Link {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let wanted = "a link: give its two ends, as x,y,z,a,b,c:x,y,z,a,b,c";
        let (one, other) = text.split_once(':').ok_or_else(|| ValueError::new(text, wanted))?;
        Ok([one.parse()?, other.parse()?].into())
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&joined(self.0, ":"))
    }
}
