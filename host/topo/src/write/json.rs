//! The JSON and CSV forms. Programs rely on their keys.

use std::collections::BTreeSet;
use std::io::{self, Write};

use hsc_report::internal::write_line;
use serde::{Serialize, Serializer};

use crate::Rank;
use crate::layout::Layout;
use crate::load::{LinkLoad, Load};
use crate::network::{Network, Route};
use crate::node::{Link, Node, Port};
use crate::place::{Placement, Score};
use crate::time::TimeBound;

#[derive(Serialize)]
struct RouteJson<'a> {
    path: Vec<Node>,
    hops: usize,
    ports: Vec<Port>,
    via: &'a [u16],
    detour: bool,
}

impl Route {
    /// Writes one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let json = RouteJson {
            path: self.path().collect(),
            hops: self.hops.len(),
            ports: self.hops.iter().map(|hop| hop.port).collect(),
            via: &self.via.0[3..],
            detour: self.is_detour(),
        };
        write_line(out, &json)
    }
}

#[derive(Serialize)]
struct MachineJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    size: [u16; 3],
    wrap: String,
    faulty_nodes: &'a BTreeSet<Node>,
    faulty_links: &'a BTreeSet<Link>,
}

impl<'a> From<&'a Network> for MachineJson<'a> {
    fn from(network: &'a Network) -> Self {
        let (machine, Network { faulty_nodes, faulty_links, .. }) = (network.machine(), network);
        let (size, wrap) = (machine.size.0, machine.wrap.to_string());
        Self { name: machine.name(), size, wrap, faulty_nodes, faulty_links }
    }
}

#[derive(Serialize)]
struct LayoutJson<'a> {
    shape: &'a [u32],
    processes: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<MachineJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    neighbours: Option<Vec<NeighboursJson>>,
    #[serde(serialize_with = "serialize_ranks")]
    ranks: &'a Layout,
}

#[derive(Serialize)]
struct NeighboursJson {
    hops: u32,
    pairs: u64,
}

#[derive(Serialize)]
struct RankJson<'a> {
    rank: Rank,
    logical: &'a [u32],
    tofu: Node,
    #[serde(skip_serializing_if = "Option::is_none")]
    hostname: Option<&'a str>,
}

fn serialize_ranks<S: Serializer>(layout: &Layout, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(layout.ranks().map(|(rank, site)| {
        let (logical, hostname) = (layout.logical(site), site.hostname.as_deref());
        RankJson { rank, logical, tofu: site.node, hostname }
    }))
}

impl<'a> From<&'a Layout> for LayoutJson<'a> {
    fn from(layout: &'a Layout) -> Self {
        let row = |(hops, pairs)| NeighboursJson { hops, pairs };
        Self {
            shape: layout.shape.lengths(),
            processes: layout.rank_count(),
            machine: layout.network().map(Into::into),
            neighbours: layout.neighbour_hops().ok().map(|all| all.into_iter().map(row).collect()),
            ranks: layout,
        }
    }
}

impl Layout {
    /// Writes one line of JSON, which [`import`](Self::import) reads.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_line(out, &LayoutJson::from(self))
    }
}

#[derive(Serialize)]
struct LoadJson<'a> {
    unit: &'a str,
    exact: bool,
    notes: &'a [String],
    machine: MachineJson<'a>,
    total: u64,
    #[serde(flatten)]
    score: Score,
    detoured: u64,
    distances: Vec<DistanceJson>,
    busiest_node: Option<BusiestJson>,
    time_bound: Option<TimeBound>,
    links: &'a [LinkLoad],
}

#[derive(Serialize)]
struct DistanceJson {
    hops: u32,
    amount: u64,
}

#[derive(Serialize)]
struct BusiestJson {
    node: Node,
    amount: u64,
}

impl Load<'_> {
    /// Writes one line of JSON, with every link that carries anything.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let distances = self.by_hops.iter().map(|(&hops, &amount)| DistanceJson { hops, amount });
        let json = LoadJson {
            unit: self.unit.name(),
            exact: self.is_exact,
            notes: &self.notes,
            machine: self.network.into(),
            total: self.total,
            score: self.into(),
            detoured: self.detoured,
            distances: distances.collect(),
            busiest_node: self.busiest_node.map(|(node, amount)| BusiestJson { node, amount }),
            time_bound: self.time_bound(),
            links: &self.links,
        };
        write_line(out, &json)
    }

    /// Writes a row for every link that carries anything, the hottest first.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "x,y,z,a,b,c,port,to_x,to_y,to_z,to_a,to_b,to_c,{}", self.unit.name())?;
        self.links.iter().try_for_each(|LinkLoad { hop, load }| {
            writeln!(out, "{},{},{},{load}", hop.from, hop.port, hop.to)
        })
    }
}

#[derive(Serialize)]
struct PlacementJson<'a> {
    unit: &'a str,
    exact: bool,
    notes: &'a [String],
    before: Score,
    after: Score,
    lower_bound: u128,
    moved: usize,
    #[serde(flatten)]
    layout: LayoutJson<'a>,
}

impl Placement {
    /// Writes one line of JSON, which has the new layout's keys too.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let &Self { before, after, lower_bound, moved, is_exact: exact, ref notes, .. } = self;
        let (unit, layout) = (self.unit.name(), LayoutJson::from(&self.layout));
        let json = PlacementJson { unit, exact, notes, before, after, lower_bound, moved, layout };
        write_line(out, &json)
    }
}
