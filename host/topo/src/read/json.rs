//! A layout's JSON.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::rows::{self, Row, Rows};
use super::source::Limits;
use super::{ReadFault, hosts};
use crate::node::{Link, Node};
use crate::shape::Shape;
use crate::traffic::rank;

/// What may be read for one rank, or for all that is no rank. It bounds every string and list.
const ALLOWANCE: u64 = Limits::LIST.line_mib << 20;
/// Enough of the parser's message, which quotes the value that it met.
const LONGEST_MESSAGE: usize = 200;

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
    let left = Cell::new(ALLOWANCE);
    let mut input = Rationed { input: input.take(Limits::LIST.file_mib << 20), left: &left };
    let mut reader = Reader { rows: Rows::default(), left: &left, fault: None };
    let mut json = serde_json::Deserializer::from_reader(&mut input);
    let Err(cause) = json.deserialize_map(&mut reader).and_then(|()| json.end()) else {
        return Ok(reader.rows);
    };
    Err(match reader.fault {
        Some(fault) => fault,
        None if left.get() == 0 => ReadFault::TooMany(Limits::LIST.line_mib, "MiB in one value"),
        None if input.input.limit() == 0 => {
            ReadFault::TooMany(Limits::LIST.file_mib, "MiB of text")
        }
        None => {
            let message: String = cause.to_string().chars().take(LONGEST_MESSAGE).collect();
            ReadFault::Json(hsc_host::text::printable(&message))
        }
    })
}

/// An input that ends when its allowance is spent.
struct Rationed<'a, R> {
    input: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - length as u64);
        Ok(length)
    }
}

/// Checks each rank as it comes, so that no list of them is held.
struct Reader<'a> {
    rows: Rows,
    left: &'a Cell<u64>,
    /// Serde passes on only an error's text.
    fault: Option<ReadFault>,
}

impl Reader<'_> {
    fn apply<E: de::Error>(
        &mut self,
        change: impl FnOnce(&mut Rows) -> Result<(), ReadFault>,
    ) -> Result<(), E> {
        change(&mut self.rows).map_err(|fault| E::custom(self.fault.insert(fault)))
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object with a list of ranks")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut has_ranks = false;
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "shape" => {
                    let Some(lengths) = map.next_value::<Option<Vec<u32>>>()? else { continue };
                    self.apply(|rows| {
                        rows.shape = Some(Shape::new(&lengths)?);
                        Ok(())
                    })?;
                }
                "processes" => self.rows.processes = map.next_value()?,
                "machine" => {
                    let Some(machine) = map.next_value()? else { continue };
                    self.apply(|rows| set_machine(rows, machine))?;
                }
                "ranks" => has_ranks = map.next_value_seed(&mut *self).map(|()| true)?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        if has_ranks { Ok(()) } else { Err(de::Error::missing_field("ranks")) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut ranks: A) -> Result<(), A::Error> {
        while let Some(RankJson { rank: number, logical, tofu, hostname }) = ranks.next_element()? {
            self.apply(|rows| {
                let hostname = hosts::hostname(&hostname.unwrap_or_default())?;
                rows.add(rank(number)?, Row::new(None, &logical, tofu)?, hostname)
            })?;
            self.left.set(ALLOWANCE);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, ranks: D) -> Result<(), D::Error> {
        ranks.deserialize_seq(self)
    }
}

fn set_machine(rows: &mut Rows, machine: MachineJson) -> Result<(), ReadFault> {
    let MachineJson { name, size, wrap, faulty_nodes, faulty_links } = machine;
    let size = size.map(TryInto::try_into).transpose()?;
    rows.machine = Some(rows::machine(name.as_deref(), size, wrap.as_deref())?);
    (rows.faulty_nodes, rows.faulty_links) = (faulty_nodes, faulty_links);
    rows.check_fault_count()
}
