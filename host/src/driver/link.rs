//! Register accesses that hold over a link which drops or damages writes.

use hsc_regmap::Register;
use hsc_regmap::code::opcode;
use hsc_regmap::reg::command;

use crate::{Bus, DriverError};

/// How often a write is tried before the link counts as broken.
pub(crate) const ATTEMPTS: usize = 8;

/// Reads a one-word register. None of them can hold all ones.
pub(crate) fn read(bus: &mut impl Bus, register: &Register) -> Result<u32, DriverError> {
    let mut word = [0];
    bus.read(register.offset, &mut word)?;
    match word {
        [u32::MAX] => Err(DriverError::Absent { register: register.name }),
        [word] => Ok(word),
    }
}

/// Writes a register until it reads back. Keys and sequence numbers make a repeat act once.
pub(crate) fn write(bus: &mut impl Bus, register: &Register, word: u32) -> Result<(), DriverError> {
    // A key lets a write in, and need not be stored.
    let key = register.fields.iter().find(|field| field.name == "KEY");
    let stored = register.mask() & !key.map_or(0, |key| key.mask());
    let mut found = 0;
    for _ in 0..ATTEMPTS {
        bus.write(register.offset, &[word])?;
        found = read(bus, register)?;
        if (found ^ word) & stored == 0 {
            return Ok(());
        }
    }
    Err(DriverError::WriteIgnored { register: register.name, written: word, read: found })
}

/// Whether the monitor took a damaged command in place of the one written, and that did no harm.
/// Its sequence number is spent, so the right command has to follow under the next.
pub(super) fn is_harmless_slip(error: &DriverError) -> bool {
    let &DriverError::WriteIgnored { written, read, .. } = error else { return false };
    let changes_counts = matches!(command::OPCODE.get(read), opcode::RESET | opcode::GLOBAL);
    command::SEQUENCE.get(read) == command::SEQUENCE.get(written)
        && (command::OPCODE.get(written) == opcode::RESET || !changes_counts)
}
