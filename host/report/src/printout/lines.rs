//! The C driver's lines, among whatever else a console has logged.

use std::collections::BTreeMap;

use hsc_host::{Bus, BusError, text};
use hsc_regmap::printout::{BASE, MARK, PAUSE, RECORD};
use hsc_regmap::reg::{identity, seen, snapshot};

use super::PrintoutError;

/// What the whole lines say.
#[derive(Default)]
pub struct Lines {
    pub registers: Registers,
    /// Each record's line and words.
    pub records: Vec<(usize, Vec<u32>)>,
    pub pauses: u64,
    /// The line of the totals.
    pub end: Option<usize>,
    /// The lines that fail their checksum.
    pub damaged: Vec<usize>,
}

/// Its place and its words, if its checksum holds.
fn checked(line: &str) -> Option<(u32, Vec<u32>)> {
    let word = |token: &str| u32::try_from(text::hex(token.as_bytes())?).ok();
    // A terminal may put its own codes behind the last space.
    let mut words = Vec::from_iter(line.split_whitespace().map_while(word));
    let crc = words.pop()?;
    let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let (&place, words) = words.split_first()?;
    (crc32fast::hash(&bytes) == crc).then(|| (place, words.to_vec()))
}

impl Lines {
    pub fn read(text: &str) -> Result<Self, PrintoutError> {
        let (mut lines, mut start, mut last_record) = (Self::default(), None, None);
        // A lost line end joins two lines, and leaves both whole.
        let parts = text.lines().zip(1..).flat_map(|(line, number)| {
            line.split(MARK).skip(1).map(move |part| (number, checked(part)))
        });
        for (number, part) in parts {
            let Some((place, words)) = part else {
                lines.damaged.push(number);
                continue;
            };
            match (place, start, lines.end) {
                (identity::OFFSET, None, _) => start = Some(number),
                (identity::OFFSET, Some(first), _) => {
                    return Err(PrintoutError::Several { first, second: number });
                }
                (_, None, _) => return Err(PrintoutError::Headless { line: number }),
                (_, _, Some(end)) => return Err(PrintoutError::AfterTheEnd { line: number, end }),
                _ => {}
            }
            match place {
                PAUSE => lines.pauses += 1,
                RECORD..BASE if last_record.replace(place) == Some(place) => {}
                RECORD..BASE => lines.records.push((number, words)),
                _ => lines.registers.0.extend((u64::from(place)..).step_by(4).zip(words)),
            }
            lines.end = (place == seen::OFFSET).then_some(number);
        }
        match (start, lines.damaged.first()) {
            (None, line) => Err(PrintoutError::Headless { line: line.copied().unwrap_or(1) }),
            _ => Ok(lines),
        }
    }
}

/// The registers that were printed, for the driver to read as it would a device's.
#[derive(Default)]
pub struct Registers(BTreeMap<u64, u32>);

#[derive(Debug, thiserror::Error)]
#[error("the line with the register at {0:#x} is missing or damaged")]
struct Missing(u64);

impl Bus for Registers {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.0.entry(snapshot::OFFSET.into()).or_default();
        for (offset, word) in (u64::from(offset)..).step_by(4).zip(words) {
            *word = *self.0.get(&offset).ok_or_else(|| BusError::new(Missing(offset)))?;
        }
        Ok(())
    }

    /// Only a snapshot is asked for, and the firmware has taken it.
    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.0.extend((u64::from(offset)..).step_by(4).zip(words.iter().copied()));
        Ok(())
    }
}
