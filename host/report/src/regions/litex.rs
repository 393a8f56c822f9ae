//! LiteX's `csr.csv`, as `get_csr_csv` in `litex/soc/integration/export.py` writes it.

use super::Entry;
use super::table::{lines, number};
use crate::document::error::Placed;

/// The file does not say how large a bank of registers is. These are LiteX's default and its most.
const USUAL_BANK: u64 = 0x800;
const LARGEST_BANK: u64 = 0x4000;

/// `None` if it is another kind of file.
pub(super) fn read(text: &str) -> Option<Result<Vec<Entry>, Placed>> {
    let has = |kind| rows(text, kind).next().is_some();
    (has("memory_region") || has("csr_base")).then(|| entries(text))
}

/// The cells after the first. A spreadsheet may have quoted them, and chosen another separator.
fn rows<'a>(text: &'a str, kind: &'a str) -> impl Iterator<Item = (Vec<&'a str>, super::Span)> {
    lines(text).filter_map(move |(line, span)| {
        let mut cells = line.split([',', ';', '\t', '|']).map(|it| it.trim_matches([' ', '"']));
        cells.find(|it| !it.is_empty())?.eq_ignore_ascii_case(kind).then(|| (cells.collect(), span))
    })
}

fn entries(text: &str) -> Result<Vec<Entry>, Placed> {
    let mut entries = Vec::new();
    for (cells, span) in rows(text, "memory_region") {
        let first = number(cells.get(1).copied(), "address", &span)?;
        let bytes = number(cells.get(2).copied(), "size", &span)?;
        // Such as the part of a flash that holds the BIOS.
        let is_part = cells.get(3).is_some_and(|kind| kind.to_lowercase().contains("linker"));
        entries.extend(Entry::sized(cells[0], first, bytes, span)?.map(|it| it.nesting(is_part)));
    }
    let banks = rows(text, "csr_base").map(|(cells, span)| {
        Ok((number(cells.get(1).copied(), "address", &span)?, cells[0], span))
    });
    let banks = banks.collect::<Result<Vec<_>, Placed>>()?;
    let bytes = match banks.iter().fold(0, |bits, bank| bits | (bank.0 ^ banks[0].0)) {
        0 => USUAL_BANK,
        differing => LARGEST_BANK.min(1 << differing.trailing_zeros()),
    };
    for (first, name, span) in banks {
        entries.extend(Entry::sized(name, first, bytes, span)?.map(|it| it.nesting(true)));
    }
    Ok(entries)
}
