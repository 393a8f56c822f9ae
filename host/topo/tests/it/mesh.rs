//! An obvious model of the network, which shares no code with the real one.

use std::collections::{BTreeMap, VecDeque};

use hsc_topo::{Machine, Node};
use proptest::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Mesh {
    pub size: [u16; 3],
    pub wrap: [bool; 3],
}

impl Mesh {
    pub fn any(longest: u16) -> impl Strategy<Value = Self> {
        ([1..=longest, 1..=longest, 1..=longest], any::<[bool; 3]>())
            .prop_map(|(size, wrap)| Self { size, wrap })
    }

    pub fn machine(self) -> Machine {
        let [x, y, z] = self.size;
        let rings = "xyz".chars().zip(self.wrap).filter(|(_, wraps)| *wraps);
        super::machine(&format!("{x}x{y}x{z}"), &rings.map(|(axis, _)| axis).collect::<String>())
    }

    pub fn lengths(self) -> [u16; 6] {
        [self.size[0], self.size[1], self.size[2], 2, 3, 2]
    }

    pub fn nodes(self) -> Vec<Node> {
        let count: u16 = self.lengths().iter().product();
        let node = |mut index: u16| {
            let digit = |length| (index % length, index /= length).0;
            Node::try_from(self.lengths().map(digit)).unwrap()
        };
        (0..count).map(node).collect()
    }

    pub fn are_linked(self, one: Node, other: Node) -> bool {
        let (one, other) = (one.coordinates(), other.coordinates());
        let differing: Vec<usize> = (0..6).filter(|&axis| one[axis] != other[axis]).collect();
        let [axis] = differing[..] else { return false };
        let gap = one[axis].abs_diff(other[axis]);
        gap == 1 || gap == self.lengths()[axis] - 1 && (axis >= 3 || self.wrap[axis])
    }

    /// By breadth-first search.
    pub fn distance(self, from: Node, to: Node) -> usize {
        let nodes = self.nodes();
        let (mut distances, mut queue) = (BTreeMap::from([(from, 0)]), VecDeque::from([from]));
        while let Some(at) = queue.pop_front() {
            for &next in nodes.iter().filter(|&&next| self.are_linked(at, next)) {
                if !distances.contains_key(&next) {
                    distances.insert(next, distances[&at] + 1);
                    queue.push_back(next);
                }
            }
        }
        distances[&to]
    }

    /// Tries both ways along each axis, upwards first, and keeps the shorter.
    pub fn path(self, from: Node, via: Node, to: Node) -> Vec<Node> {
        let mut path = vec![from];
        let legs = [4, 5, 3].map(|axis| (axis, via)).into_iter();
        for (axis, target) in legs.chain([0, 1, 2, 3, 5, 4].map(|axis| (axis, to))) {
            let length = self.lengths()[axis];
            let walk = |step: u16| {
                let (mut at, mut leg) = (*path.last().unwrap(), Vec::new());
                while at.coordinates()[axis] != target.coordinates()[axis] {
                    let mut next = at.coordinates();
                    next[axis] = (next[axis] + step) % length;
                    at =
                        Some(next.try_into().unwrap()).filter(|&next| self.are_linked(at, next))?;
                    leg.push(at);
                }
                Some(leg)
            };
            let leg = [1, length - 1].into_iter().filter_map(walk).min_by_key(Vec::len).unwrap();
            path.extend(leg);
        }
        path
    }
}
