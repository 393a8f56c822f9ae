//! Routes through a machine that may have faults.

use std::collections::BTreeSet;
use std::iter;

use super::machine::{Machine, OutsideMachine};
use super::node::Axis::{A, B, C, X, Y, Z};
use super::node::{Hop, Link, Node};

/// A machine and its faults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    machine: Machine,
    pub(super) faulty_nodes: BTreeSet<Node>,
    pub(super) faulty_links: BTreeSet<Link>,
}

/// A fault cannot be where it is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultError {
    /// It is not in the machine.
    #[error(transparent)]
    Outside(#[from] OutsideMachine),
    /// The two nodes have no link.
    #[error("{0} is no link: its ends are {1} hops apart, and must be neighbours")]
    NoLink(Link, u32),
}

/// There is no route between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// An end is not in the machine.
    #[error(transparent)]
    Outside(#[from] OutsideMachine),
    /// An end is faulty.
    #[error("no route starts or ends at {0}, because that node is faulty")]
    FaultyEnd(Node),
    /// Every way from the first node to the second meets a fault.
    #[error("no route is left from {0} to {1}: all 12 ways meet a faulty node or link")]
    Blocked(Node, Node),
}

/// The way of a packet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub(super) from: Node,
    /// Where it leaves its first group.
    pub(super) via: Node,
    pub(super) hops: Vec<Hop>,
}

impl Route {
    /// The links that it takes.
    pub fn hops(&self) -> &[Hop] {
        &self.hops
    }

    /// The nodes that it passes, both ends included.
    pub fn path(&self) -> impl Iterator<Item = Node> {
        iter::once(self.from).chain(self.hops.iter().map(|hop| hop.to))
    }

    /// Whether a fault made it take the extended order.
    pub fn is_detour(&self) -> bool {
        self.via != self.from
    }
}

impl From<Machine> for Network {
    fn from(machine: Machine) -> Self {
        Self { machine, faulty_nodes: BTreeSet::new(), faulty_links: BTreeSet::new() }
    }
}

impl Network {
    /// Adds nodes that neither run ranks nor pass packets on.
    pub fn with_faulty_nodes(
        mut self,
        nodes: impl IntoIterator<Item = Node>,
    ) -> Result<Self, FaultError> {
        for node in nodes {
            self.machine.check(node)?;
            self.faulty_nodes.insert(node);
        }
        Ok(self)
    }

    /// Adds links that carry nothing, in either direction.
    pub fn with_faulty_links(
        mut self,
        links: impl IntoIterator<Item = Link>,
    ) -> Result<Self, FaultError> {
        for link @ Link([one, other]) in links {
            self.machine.check(one).and(self.machine.check(other))?;
            match self.machine.distance(one, other) {
                1 => self.faulty_links.insert(link),
                hops => return Err(FaultError::NoLink(link, hops)),
            };
        }
        Ok(self)
    }

    /// The same faults in another machine.
    pub fn with_machine(&self, machine: Machine) -> Result<Self, FaultError> {
        Self::from(machine)
            .with_faulty_nodes(self.faulty_nodes.iter().copied())?
            .with_faulty_links(self.faulty_links.iter().copied())
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The route in the order X, Y, Z, A, C, B. If that meets a fault, the route that first goes
    /// along B, C and A to another node of its group: the shortest that is clear, and of equals
    /// the one through the lowest `a,b,c`.
    pub fn route(&self, from: Node, to: Node) -> Result<Route, RouteError> {
        for end in [from, to] {
            self.machine.check(end)?;
            if self.faulty_nodes.contains(&end) {
                return Err(RouteError::FaultyEnd(end));
            }
        }
        let clear = |via| Some(self.through(from, via, to)).filter(|route| self.is_clear(route));
        let detour = || {
            let mut vias = Node::all_in(from.group());
            let distance = |one, other| self.machine.distance(one, other);
            vias.sort_by_key(|&via| distance(from, via) + distance(via, to));
            vias.into_iter().find_map(clear)
        };
        clear(from).or_else(detour).ok_or(RouteError::Blocked(from, to))
    }

    fn through(&self, from: Node, via: Node, to: Node) -> Route {
        let (mut at, mut hops) = (from, Vec::new());
        self.machine.walk(&mut at, &[B, C, A], via, &mut hops);
        self.machine.walk(&mut at, &[X, Y, Z, A, C, B], to, &mut hops);
        Route { from, via, hops }
    }

    fn is_clear(&self, route: &Route) -> bool {
        route.hops.iter().all(|hop| {
            !self.faulty_nodes.contains(&hop.to)
                && !self.faulty_links.contains(&[hop.from, hop.to].into())
        })
    }
}
