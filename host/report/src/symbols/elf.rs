//! Reads the symbol table of an ELF file.

use std::cmp::Reverse;

use object::{Architecture, Object, ObjectKind, ObjectSymbol, SymbolKind};

use super::{Program, Symbols, name};
use crate::Region;
use crate::spans::{Grouping, Spans};

pub(super) const LOAD_ADDRESS_HINT: &str =
    "valgrind on x86-64 uses 0x108000; otherwise see the file's first line in /proc/PID/maps";

const LONGEST_MANGLED_NAME: usize = 1024;
/// Symbols can share their names' bytes, so without a bound a small file could fill memory. All
/// names together may be this much longer than the file.
const SHARED_NAME_MIB: usize = 64;

/// A file that gives no symbols.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {fault}")]
#[non_exhaustive]
pub struct SymbolError {
    /// The file's name.
    pub file: String,
    /// What is wrong with it.
    pub fault: SymbolFault,
}

/// Why a file gives no symbols.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolFault {
    /// It lacks ELF's first four bytes.
    #[error("not an ELF file: give --elf the linked program that was traced")]
    NotElf,
    /// Its tables cannot be read.
    #[error("a damaged or cut-off ELF file ({0}): copy or build it again")]
    Damaged(String),
    /// It is an object file or a core dump.
    #[error("not a linked program: give --elf the executable that was traced")]
    NotLinked,
    /// It names no variable or function.
    #[error("no symbols: give --elf the file as it was before `strip`, or link without -s")]
    Stripped,
    /// Its symbols share names as no linker makes them.
    #[error(
        "its names add up to over {SHARED_NAME_MIB} MiB more than the file holds: build it again"
    )]
    TooManyNames,
    /// Its addresses depend on where it was loaded.
    #[error(
        "a position-independent program needs --load-address ({LOAD_ADDRESS_HINT}), \
         or link it with -no-pie"
    )]
    NeedsLoadAddress,
    /// Its addresses do not depend on where it was loaded.
    #[error("this program has fixed addresses: leave out --load-address")]
    FixedAddresses,
    /// The load address pushes a symbol out of the address space.
    #[error("at {0:#x} its symbols pass the end of the address space: check --load-address")]
    LoadedTooHigh(u64),
    /// It has symbols where another program has.
    #[error(
        "its symbols overlap those of {0} at {1:#x}: check each --load-address, or report programs \
         of different address spaces one at a time"
    )]
    Overlap(String, u64),
    /// Its first symbol lies beyond the monitor's addresses, which have so many bits.
    #[error(
        "its symbols start at {0:#x}, but the monitor's addresses have {1} bits: give --elf the \
         build for this system, or check --load-address"
    )]
    TooWide(u64, u32),
    /// It has 32-bit addresses, and this one was accessed.
    #[error(
        "a 32-bit program cannot have made the access at {0:#x}: give --elf the 64-bit build that \
         was traced"
    )]
    TooNarrow(u64),
}

impl Symbols {
    /// Reads the bytes of an ELF file. `file` is its name in messages. A position-independent
    /// program needs the address at which it was loaded.
    pub fn from_elf(
        file: &str,
        bytes: &[u8],
        load_address: Option<u64>,
    ) -> Result<Self, SymbolError> {
        read(file, bytes, load_address)
            .map_err(|fault| SymbolError { file: file.to_owned(), fault })
    }
}

fn read(file: &str, bytes: &[u8], load_address: Option<u64>) -> Result<Symbols, SymbolFault> {
    if !bytes.starts_with(&object::elf::ELFMAG) {
        return Err(SymbolFault::NotElf);
    }
    let damaged = |error: object::Error| SymbolFault::Damaged(error.to_string());
    let elf = object::File::parse(bytes).map_err(damaged)?;
    let stripped = elf.symbols().next().is_none();
    let table = if stripped { elf.dynamic_symbols() } else { elf.symbols() };
    let mut defined: Vec<_> =
        table.filter(|symbol| symbol.is_definition() && symbol.size() > 0).collect();
    let offset = match (elf.kind(), load_address) {
        (ObjectKind::Executable | ObjectKind::Dynamic, _) if defined.is_empty() => {
            return Err(SymbolFault::Stripped);
        }
        (ObjectKind::Executable, None | Some(0)) => 0,
        (ObjectKind::Executable, Some(_)) => return Err(SymbolFault::FixedAddresses),
        (ObjectKind::Dynamic, address) => address.ok_or(SymbolFault::NeedsLoadAddress)?,
        _ => return Err(SymbolFault::NotLinked),
    };

    // Of aliases and nested symbols, the outermost names the bytes; of equals, the public one.
    defined.sort_by_key(|symbol| (symbol.address(), Reverse(symbol.size()), symbol.is_local()));
    let mut all: Vec<Region> = Vec::new();
    let mut room = bytes.len() + (SHARED_NAME_MIB << 20);
    for symbol in defined {
        // The lowest bit of an Arm function's address only marks Thumb code.
        let is_arm_code =
            elf.architecture() == Architecture::Arm && symbol.kind() == SymbolKind::Text;
        let linked = symbol.address() & !u64::from(is_arm_code);
        let linked_end = linked.checked_add(symbol.size()).ok_or_else(|| {
            SymbolFault::Damaged(format!("the symbol at {linked:#x} has an impossible size"))
        })?;
        let end = linked_end.checked_add(offset).filter(|&end| elf.is_64() || end <= 1 << 32);
        let last = end.ok_or(SymbolFault::LoadedTooHigh(offset))? - 1;
        let first = (linked + offset).max(all.last().map_or(0, |previous| previous.last + 1));
        if first <= last {
            let name = symbol.name_bytes().map_err(damaged)?;
            let read = name.len();
            let name = String::from_utf8_lossy(&name[..read.min(LONGEST_MANGLED_NAME)]);
            room = room.checked_sub(read.max(name.len())).ok_or(SymbolFault::TooManyNames)?;
            all.push(Region { name: name.into_owned(), first, last });
        }
    }
    let extent = (all[0].first, all[all.len() - 1].last);
    let (file, is_64_bit) = (file.to_owned(), elf.is_64());
    Ok(Symbols {
        programs: vec![Program { file, extent, load_address, stripped, is_64_bit }],
        spans: Spans { all, grouping: Grouping::Symbol, readable: name::readable },
    })
}
