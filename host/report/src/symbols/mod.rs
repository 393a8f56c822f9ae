//! Names for addresses, from a program's symbol table.

mod counts;
mod elf;
mod name;

use std::ops;

pub(crate) use counts::{ATTRIBUTION, SymbolCount, per_thousand};
pub use elf::{SymbolError, SymbolFault};

use crate::Range;

/// The variables and functions of one program, at the addresses where it ran.
#[derive(Clone, Debug)]
pub struct Symbols {
    file: String,
    /// By rising address, with no overlap.
    symbols: Vec<Symbol>,
    /// Where a position-independent program was loaded.
    load_address: Option<u64>,
    /// Whether only the exported symbols were left.
    stripped: bool,
}

#[derive(Clone, Debug)]
struct Symbol {
    start: u64,
    /// The byte after the last.
    end: u64,
    /// As the linker saw it. Few are ever shown, so they are demangled late.
    name: String,
}

impl Symbols {
    /// The name of the symbols that these bytes overlap, if there are any.
    pub fn name(&self, address: u64, bytes: u64) -> Option<String> {
        self.name_of(self.overlapping(address, bytes))
    }

    fn overlapping(&self, address: u64, bytes: u64) -> ops::Range<usize> {
        let first = self.symbols.partition_point(|symbol| symbol.end <= address);
        let end = address.saturating_add(bytes);
        first..first + self.symbols[first..].partition_point(|symbol| symbol.start < end)
    }

    fn name_of(&self, indices: ops::Range<usize>) -> Option<String> {
        let readable = |symbol: &Symbol| name::readable(&symbol.name);
        Some(match &self.symbols[indices] {
            [] => return None,
            [only] => readable(only),
            [first, second] => format!("{} + {}", readable(first), readable(second)),
            [first, between @ .., last] => {
                format!("{} + {} more + {}", readable(first), between.len(), readable(last))
            }
        })
    }

    /// What the user should know before trusting these counts, each with its cure.
    pub(crate) fn doubts(&self, ranges: &[Range]) -> Vec<String> {
        let file = &self.file;
        let mut doubts = Vec::new();
        if self.stripped {
            doubts.push(format!(
                "{file} is stripped, so only its exported symbols have names: give --elf the \
                 file as it was before `strip`."
            ));
        }
        if let ([first, ..], [.., last]) = (&self.symbols[..], &self.symbols[..])
            && !ranges.is_empty()
            && ranges.iter().all(|it| self.overlapping(it.address.get(), it.bytes).is_empty())
        {
            let cure = match self.load_address {
                Some(_) => format!("check --load-address ({})", elf::LOAD_ADDRESS_HINT),
                None => "check that this build was traced, with virtual addresses".to_owned(),
            };
            doubts.push(format!(
                "No range touches a symbol of {file}, which lie from {:#x} to {:#x}: {cure}.",
                first.start,
                last.end - 1
            ));
        }
        doubts
    }
}
