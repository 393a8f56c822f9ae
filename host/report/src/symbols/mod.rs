//! Names for addresses, from programs' symbol tables.

mod elf;
mod name;

pub use elf::{SymbolError, SymbolFault};

use crate::Range;
use crate::spans::Spans;

/// The variables and functions of one or more programs, at the addresses where they ran.
#[derive(Clone, Debug)]
pub struct Symbols {
    programs: Vec<Program>,
    pub(crate) spans: Spans,
}

#[derive(Clone, Debug)]
struct Program {
    file: String,
    /// The first byte of its first symbol, and the last of its last.
    extent: (u64, u64),
    /// Where a position-independent program was loaded.
    load_address: Option<u64>,
    /// Whether only the exported symbols were left.
    stripped: bool,
    is_64_bit: bool,
}

impl Symbols {
    /// The name of the symbols that these bytes overlap, if there are any.
    pub fn name(&self, address: u64, bytes: u64) -> Option<String> {
        self.spans.name(address, bytes)
    }

    /// Adds another program in the same address space, such as a library.
    pub fn join(mut self, other: Self) -> Result<Self, SymbolError> {
        let all = &mut self.spans.all;
        all.extend(other.spans.all);
        all.sort_by_key(|symbol| symbol.first);
        if let Some([_, second]) = all.array_windows().find(|[one, next]| next.first <= one.last) {
            let file_there = |programs: &[Program]| {
                let there = programs.iter().filter(|it| it.extent.0 <= second.first);
                there.max_by_key(|it| it.extent.1).map(|it| it.file.clone()).unwrap_or_default()
            };
            let fault = SymbolFault::Overlap(file_there(&self.programs), second.first);
            return Err(SymbolError { file: file_there(&other.programs), fault });
        }
        self.programs.extend(other.programs);
        Ok(self)
    }

    /// Refuses a program that cannot have made these accesses, whose addresses have so many bits.
    pub(crate) fn check(
        &self,
        ranges: &[Range],
        bits: u32,
        is_one_program: bool,
    ) -> Result<(), SymbolError> {
        let beyond_32_bits = ranges.iter().find(|it| it.address.get() > u32::MAX.into());
        for program in &self.programs {
            let fault = match beyond_32_bits {
                _ if u128::from(program.extent.0) >> bits > 0 => {
                    SymbolFault::TooWide(program.extent.0, bits)
                }
                Some(range)
                    if !program.is_64_bit
                        && (is_one_program || !self.is_touched(program, ranges)) =>
                {
                    SymbolFault::TooNarrow(range.address.get())
                }
                _ => continue,
            };
            return Err(SymbolError { file: program.file.clone(), fault });
        }
        Ok(())
    }

    fn is_touched(&self, program: &Program, ranges: &[Range]) -> bool {
        self.spans.is_touched(ranges, program.extent.0..=program.extent.1)
    }

    /// What the user should know before trusting these counts, each with its cure.
    pub(crate) fn doubts(&self, ranges: &[Range]) -> Vec<String> {
        let mut doubts = Vec::new();
        for program @ Program { file, extent: (first, last), .. } in &self.programs {
            if program.stripped {
                doubts.push(format!(
                    "{file} is stripped, so only its exported symbols have names: give --elf the \
                     file as it was before `strip`."
                ));
            }
            if !ranges.is_empty() && !self.is_touched(program, ranges) {
                let cure = match program.load_address {
                    Some(_) => format!("check --load-address ({})", elf::LOAD_ADDRESS_HINT),
                    None => "check that this build was traced, with virtual addresses".to_owned(),
                };
                doubts.push(format!(
                    "No range touches a symbol of {file}, which lie from {first:#x} to {last:#x}: \
                     {cure}."
                ));
            }
        }
        doubts
    }
}
