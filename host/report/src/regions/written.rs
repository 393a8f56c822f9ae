//! The memory map that people write: TOML.

use toml::de::DeTable;

use super::Entry;
use crate::ConfigFault;
use crate::document::error::Placed;
use crate::document::section::{Section, check_keys};

pub(super) fn read(text: &str) -> Result<Vec<Entry>, Placed> {
    let root = DeTable::parse(text).map_err(|error| {
        ConfigFault::NotAMap(error.message().to_owned()).at(error.span().unwrap_or_default())
    })?;
    check_keys(root.get_ref(), &["region"])?;
    let sections = Section::all(root.get_ref(), "region", &["name", "from", "to", "size"])?;
    sections.iter().map(entry).collect()
}

fn entry(section: &Section) -> Result<Entry, Placed> {
    let name = section.required("name")?;
    let first = section.required("from")?.bytes()?;
    match (section.optional("size"), section.optional("to")) {
        (Some(size), None) => Entry::sized(name.name()?, first, size.bytes()?, name.span())?
            .ok_or_else(|| size.must_be("above 0")),
        (Some(size), Some(_)) => Err(size.must_be("left out beside `to`")),
        (None, _) => Entry::new(name.name()?, first, section.required("to")?.bytes()?, name.span()),
    }
}
