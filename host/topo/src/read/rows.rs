//! From the rows of a rank table, in any order, to a checked layout.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::hosts::check_room;
use super::{ReadError, ReadFault};
use crate::Rank;
use crate::layout::{Layout, Site};
use crate::machine::{Groups, Machine};
use crate::network::Network;
use crate::node::{Link, Node};
use crate::shape::{Point, Shape};
use crate::value::{ValueError, joined};

pub(super) const LOGICAL_COORDINATES: &str = "one to three logical coordinates";
const LOGICAL: &str = "logical coordinates";
/// More than Fugaku has nodes.
const MOST_FAULTS: usize = 1 << 18;

/// It is small, because a job can have millions.
pub(super) struct Row {
    /// JSON has none.
    line: Option<u32>,
    logical: Point,
    dimension: u8,
    node: Node,
}

impl Row {
    pub fn new(line: Option<u64>, logical: &[u32], node: Node) -> Result<Self, ValueError> {
        if !(1..=3).contains(&logical.len()) {
            let given = joined(logical.iter().take(8), ",");
            return Err(ValueError::new(&given, LOGICAL_COORDINATES));
        }
        Ok(Self {
            line: line.and_then(|line| line.try_into().ok()),
            logical: std::array::from_fn(|axis| logical.get(axis).copied().unwrap_or(0)),
            dimension: logical.len() as u8,
            node,
        })
    }

    fn coordinates(&self) -> &[u32] {
        &self.logical[..self.dimension.into()]
    }
}

/// All that a table says.
#[derive(Default)]
pub(super) struct Rows {
    rows: BTreeMap<Rank, Row>,
    /// Each node's name, from the lowest rank that gives one.
    hostnames: FxHashMap<Node, (Rank, String)>,
    pub shape: Option<Shape>,
    pub processes: Option<u32>,
    pub machine: Option<Machine>,
    pub faulty_nodes: Vec<Node>,
    pub faulty_links: Vec<Link>,
}

impl Rows {
    pub fn add(&mut self, rank: Rank, row: Row, hostname: Option<String>) -> Result<(), ReadFault> {
        if let Some(hostname) = hostname {
            match self.hostnames.get(&row.node) {
                Some((lowest, _)) if *lowest < rank => {}
                known => {
                    check_room(self.hostnames.len() - usize::from(known.is_some()))?;
                    self.hostnames.insert(row.node, (rank, hostname));
                }
            }
        }
        match self.rows.insert(rank, row).map(|first| first.line) {
            Some(Some(line)) => Err(ReadFault::RankTwice(rank, format!("on line {line}"))),
            Some(None) => Err(ReadFault::RankTwice(rank, "earlier in the list".to_owned())),
            None => Ok(()),
        }
    }

    pub fn check_fault_count(&self) -> Result<(), ReadFault> {
        match self.faulty_nodes.len() + self.faulty_links.len() > MOST_FAULTS {
            true => Err(ReadFault::TooMany(MOST_FAULTS as u64, "faults")),
            false => Ok(()),
        }
    }

    pub fn into_layout(mut self, name: &str) -> Result<Layout, ReadError> {
        let in_file = |fault| ReadError::new(name, None, fault);
        self.check_ranks().map_err(in_file)?;
        let shape = self.shape().map_err(in_file)?;
        // Each site with its first rank, by its place in the shape.
        let mut sites = BTreeMap::<u32, (Rank, Site)>::new();
        let mut first_on = FxHashMap::<Node, (Rank, u32)>::default();
        let mut places = Vec::new();
        for (&rank, row) in &self.rows {
            let at_row = |fault| Err(ReadError::new(name, row.line.map(u64::from), fault));
            let (logical, given) = (row.logical, row.coordinates());
            if given.len() != shape.dimension || !shape.contains(logical) {
                return at_row(ReadFault::OutsideShape(rank, joined(given, ","), shape));
            }
            let place = shape.index(logical);
            let new = || {
                let hostname = self.hostnames.remove(&row.node).map(|(_, hostname)| hostname);
                (rank, Site { logical, node: row.node, hostname })
            };
            let (first, site) = sites.entry(place).or_insert_with(new);
            if site.node != row.node {
                return at_row(ReadFault::Disagreement(*first, rank, LOGICAL, "node"));
            }
            let (first, its_place) = *first_on.entry(row.node).or_insert((rank, place));
            if its_place != place {
                return at_row(ReadFault::Disagreement(first, rank, "node", LOGICAL));
            }
            places.push(place);
        }
        let used: Vec<u32> = sites.keys().copied().collect();
        let site_of = |place: &u32| used.partition_point(|other| other < place) as u32;
        let site_of_rank = places.iter().map(site_of).collect();
        let sites = sites.into_values().map(|(_, site)| site).collect();
        self.finish(Layout { shape, sites, site_of_rank, network: None }).map_err(in_file)
    }

    fn check_ranks(&self) -> Result<(), ReadFault> {
        let &last = self.rows.keys().next_back().ok_or(ReadFault::NoRanks)?;
        let size = self.processes.unwrap_or(last + 1);
        if last >= size {
            return Err(ReadFault::RankBeyond(last, size));
        }
        let missing = (0..size).find(|rank| !self.rows.contains_key(rank));
        missing.map_or(Ok(()), |rank| Err(ReadFault::RankMissing(rank, size)))
    }

    /// Without a header, the smallest that holds every row.
    fn shape(&self) -> Result<Shape, ReadFault> {
        if let Some(shape) = self.shape {
            return Ok(shape);
        }
        let mut lengths = vec![0; self.rows.values().next().map_or(0, |row| row.dimension.into())];
        for row in self.rows.values() {
            for (length, coordinate) in lengths.iter_mut().zip(row.coordinates()) {
                *length = coordinate.saturating_add(1).max(*length);
            }
        }
        Ok(Shape::new(&lengths)?)
    }

    fn finish(self, layout: Layout) -> Result<Layout, ReadFault> {
        // A table that was cut off looks like a job that leaves nodes idle, so the user must say.
        let most = layout.occupancy().into_iter().max().unwrap_or(0);
        let full = u64::from(most) * layout.shape.nodes() as u64;
        if self.processes.is_none() && u64::from(layout.rank_count()) < full {
            return Err(ReadFault::NotFull(layout.rank_count(), layout.shape, full));
        }
        let Some(machine) = self.machine else {
            let has_faults = !self.faulty_nodes.is_empty() || !self.faulty_links.is_empty();
            return if has_faults { Err(ReadFault::FaultsAlone) } else { Ok(layout) };
        };
        let network = Network::from(machine).with_faulty_nodes(self.faulty_nodes)?;
        Ok(layout.with_network(network.with_faulty_links(self.faulty_links)?)?)
    }
}

/// A machine from the three words that tables and JSON have for it.
pub(super) fn machine(
    name: Option<&str>,
    size: Option<Groups>,
    wrap: Option<&str>,
) -> Result<Machine, ReadFault> {
    let machine = match (name, size) {
        (Some(name), _) => name.parse()?,
        (None, Some(size)) => Machine::new(size),
        (None, None) => return Err(ReadFault::MissingField("size")),
    };
    Ok(wrap.map(str::parse).transpose()?.map_or(machine, |wrap| machine.with_wrap(wrap)))
}
