//! The size of a 6D mesh/torus, and which of its axes are rings.

use std::fmt;
use std::str::FromStr;

use super::node::{Axis, GROUP, GROUP_NODES, Hop, Node, Port};
use super::value::{ValueError, joined, lengths};

/// A size in groups of twelve nodes, along X, Y and Z. It parses from `24x23x24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups(pub(super) [u16; 3]);

impl Groups {
    const LONGEST: u32 = 1024;
    /// Eighty times Fugaku. It bounds the memory and time of a fold.
    const MOST: u32 = 1 << 20;

    pub(super) fn nodes(self) -> usize {
        self.0.iter().map(|&length| usize::from(length)).product::<usize>() * GROUP_NODES
    }
}

impl TryFrom<[u32; 3]> for Groups {
    type Error = ValueError;

    fn try_from(lengths: [u32; 3]) -> Result<Self, ValueError> {
        let fits = lengths.iter().all(|length| (1..=Self::LONGEST).contains(length))
            && lengths.iter().product::<u32>() <= Self::MOST;
        if !fits {
            let (longest, most) = (Self::LONGEST, Self::MOST);
            let wanted =
                format!("a size: give 1 to {longest} groups an axis, {most} at most in all");
            return Err(ValueError::new(&joined(lengths, "x"), wanted));
        }
        Ok(Self(lengths.map(|length| length as u16)))
    }
}

impl FromStr for Groups {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let three = lengths(text).and_then(|lengths| <[u32; 3]>::try_from(lengths).ok());
        let wanted = "a size: count groups along X, Y and Z, as 4x3x4";
        three.ok_or_else(|| ValueError::new(text, wanted))?.try_into()
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&joined(self.0, "x"))
    }
}

/// Which of X, Y and Z are rings. It parses from their letters, as `xz`, or from `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wrap([bool; 3]);

impl FromStr for Wrap {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let letters = text.to_ascii_lowercase();
        if letters != "none" && !letters.chars().all(|letter| "xyz,".contains(letter)) {
            return Err(ValueError::new(text, "a wrap: name the rings among x, y and z, or none"));
        }
        Ok(Self(Axis::BETWEEN_GROUPS.map(|axis| letters.contains(axis.name()))))
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rings = Axis::BETWEEN_GROUPS.into_iter().filter(|&axis| self.0[axis as usize]);
        let letters: String = rings.map(Axis::name).collect();
        out.write_str(if letters.is_empty() { "none" } else { &letters })
    }
}

/// A Tofu interconnect. It parses from the name of a preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    name: Option<&'static str>,
    pub(super) size: Groups,
    pub(super) wrap: Wrap,
    /// The planes of Z below this one hold I/O nodes, which route but run no ranks.
    pub(super) first_compute_plane: u16,
    /// Bytes a second, each way.
    pub(super) link_rate: u64,
    pub(super) dma_engines: u32,
}

/// A node is not in the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("node {node} is outside the machine, where {} goes from 0 to {last}", axis.name())]
pub struct OutsideMachine {
    node: Node,
    axis: Axis,
    last: u16,
}

impl Machine {
    /// The K computer: 88,128 nodes, of which those at z = 0 are for I/O. Its wrap is unverified.
    pub const K: Self = Self {
        name: Some("k"),
        size: Groups([24, 18, 17]),
        wrap: Wrap([true, false, true]),
        first_compute_plane: 1,
        link_rate: 5_000_000_000,
        dma_engines: 4,
    };

    /// Fugaku: 158,976 nodes. Its link rate is unverified.
    pub const FUGAKU: Self = Self {
        name: Some("fugaku"),
        size: Groups([24, 23, 24]),
        wrap: Wrap([true, false, true]),
        first_compute_plane: 0,
        link_rate: 6_800_000_000,
        dma_engines: 6,
    };

    /// The machines that have a name.
    pub const PRESETS: &[Self] = &[Self::K, Self::FUGAKU];

    /// An open mesh of compute nodes, with the link rate and DMA engines of K.
    pub fn new(size: Groups) -> Self {
        Self { name: None, size, wrap: Wrap::default(), first_compute_plane: 0, ..Self::K }
    }

    /// The same with other rings.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The name of a preset.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// Checks that the machine has this node.
    pub fn check(&self, node: Node) -> Result<(), OutsideMachine> {
        match Axis::ALL.into_iter().find(|&axis| node.on(axis) >= self.length(axis)) {
            Some(axis) => Err(OutsideMachine { node, axis, last: self.length(axis) - 1 }),
            None => Ok(()),
        }
    }

    pub(super) fn length(&self, axis: Axis) -> u16 {
        [self.size.0, GROUP].as_flattened()[axis as usize]
    }

    pub(super) fn is_ring(&self, axis: Axis) -> bool {
        [self.wrap.0, [false, true, false]].as_flattened()[axis as usize]
    }

    /// The hops along one axis, and whether they go down. Half-way round a ring, they go up.
    fn way(&self, axis: Axis, from: u16, to: u16) -> (u16, bool) {
        if !self.is_ring(axis) {
            return (from.abs_diff(to), to < from);
        }
        let length = self.length(axis);
        let up = (to + length - from) % length;
        if 2 * up <= length { (up, false) } else { (length - up, true) }
    }

    /// The hops between two of its nodes when nothing is faulty.
    pub(super) fn distance(&self, from: Node, to: Node) -> u32 {
        let hops = Axis::ALL.map(|axis| self.way(axis, from.on(axis), to.on(axis)).0);
        hops.into_iter().map(u32::from).sum()
    }

    /// Adds the hops that bring `at` to the coordinates of `target` on these axes, in their order.
    pub(super) fn walk(&self, at: &mut Node, axes: &[Axis], target: Node, hops: &mut Vec<Hop>) {
        for &axis in axes {
            let (count, down) = self.way(axis, at.on(axis), target.on(axis));
            let port = Port { axis, down: down && !matches!(axis, Axis::A | Axis::C) };
            for _ in 0..count {
                let to = self.beyond(*at, port);
                hops.push(Hop { from: *at, port, to });
                *at = to;
            }
        }
    }

    /// The node at the other end of a port that has a link.
    pub(super) fn beyond(&self, node: Node, Port { axis, down }: Port) -> Node {
        let length = self.length(axis);
        node.with(axis, (node.on(axis) + if down { length - 1 } else { 1 }) % length)
    }
}

impl FromStr for Machine {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(text);
        let preset = Self::PRESETS.iter().find(|preset| preset.name.is_some_and(is_named));
        preset.copied().ok_or_else(|| {
            let names = joined(Self::PRESETS.iter().filter_map(Self::name), " or ");
            ValueError::new(text, format!("a known machine: give {names}"))
        })
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { size, wrap, .. } = self;
        match self.name {
            Some(name) => write!(out, "{name} ({size} groups, wrap {wrap})"),
            None => write!(out, "{size} groups, wrap {wrap}"),
        }
    }
}
