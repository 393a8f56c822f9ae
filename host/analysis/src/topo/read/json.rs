//! A layout's JSON.

use std::io::Read;

use serde::Deserialize;

use super::ReadFault;
use super::rows::{self, Row, Rows};
use crate::topo::node::{Link, Node};
use crate::topo::shape::Shape;
use crate::topo::traffic::rank;

/// More than the JSON of the largest job.
const LONGEST: u64 = 1 << 30;

#[derive(Deserialize)]
struct LayoutJson {
    shape: Option<Vec<u32>>,
    processes: Option<u32>,
    machine: Option<MachineJson>,
    ranks: Vec<RankJson>,
}

#[derive(Deserialize)]
struct MachineJson {
    name: Option<String>,
    size: Option<[u32; 3]>,
    wrap: Option<String>,
    #[serde(default)]
    faulty_nodes: Vec<Node>,
    #[serde(default)]
    faulty_links: Vec<Link>,
}

#[derive(Deserialize)]
struct RankJson {
    rank: u64,
    logical: Vec<u32>,
    tofu: Node,
    hostname: Option<String>,
}

pub(super) fn read(input: impl Read) -> Result<Rows, ReadFault> {
    let json: LayoutJson = serde_json::from_reader(input.take(LONGEST))
        .map_err(|cause| ReadFault::Json(crate::printable(&cause.to_string())))?;
    let mut rows = Rows::default();
    rows.shape = json.shape.as_deref().map(Shape::new).transpose()?;
    rows.processes = json.processes;
    if let Some(MachineJson { name, size, wrap, faulty_nodes, faulty_links }) = json.machine {
        let size = size.map(TryInto::try_into).transpose()?;
        rows.machine = Some(rows::machine(name.as_deref(), size, wrap.as_deref())?);
        (rows.faulty_nodes, rows.faulty_links) = (faulty_nodes, faulty_links);
    }
    for RankJson { rank: number, logical, tofu, hostname } in json.ranks {
        let hostname = rows::hostname(&hostname.unwrap_or_default())?;
        rows.add(rank(number)?, Row { line: None, logical, node: tofu, hostname })?;
    }
    Ok(rows)
}
