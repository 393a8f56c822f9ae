//! Undoes writes that went astray.
//!
//! With no checksum, a write whose address or count is damaged lands on a register that its caller
//! may have verified long ago. So the registers that decide what is counted are looked at again
//! just before each command that puts them to use.

use std::collections::BTreeMap;

use hsc_regmap::Access;
use hsc_regmap::code::{KEY, opcode};
use hsc_regmap::reg::{self, command, generator_command, generator_events, local_node};

use super::confirm::Unchecked;

/// The RESET command leaves these alone.
const LASTING: [u32; 2] = [local_node::OFFSET, generator_events::OFFSET];

/// What each such register held when the caller read its write back, by its offset.
#[derive(Debug, Default)]
pub(super) struct Held(BTreeMap<u32, Option<u32>>);

impl Held {
    pub fn note_write(&mut self, offset: u32, word: u32) {
        if opcode_of(offset, word) == Some(opcode::RESET) {
            self.0.retain(|offset, _| LASTING.contains(offset));
        }
        let is_setting =
            [reg::init::OFFSET, reg::mode::OFFSET, reg::map_mode::OFFSET].contains(&offset);
        if is_setting || is_table(offset) || LASTING.contains(&offset) {
            self.0.insert(offset, None);
        }
    }

    pub fn note_read(&mut self, offset: u32, word: u32) {
        if let Some(held) = self.0.get_mut(&offset) {
            held.get_or_insert(word);
        }
    }

    /// Checks what writing `word` could put to use. If anything has changed, it is written again and
    /// the attempt fails, so that the next one checks the repair.
    pub fn check_before<L: Unchecked>(
        &self,
        line: &mut L,
        (offset, word): (u32, u32),
        most_words: usize,
    ) -> Result<(), L::Error> {
        let with_tables = match opcode_of(offset, word) {
            Some(opcode::INIT) => true,
            // One flipped bit can make an INIT of another command.
            Some(_) => false,
            None if offset == generator_command::OFFSET => false,
            None => return Ok(()),
        };
        let held: Vec<(u32, u32)> = (self.0.iter())
            .filter_map(|(&offset, &word)| Some((offset, word?)))
            .filter(|&(offset, _)| with_tables || !is_table(offset))
            .collect();
        let mut intact = true;
        for run in held.chunk_by(|a, b| a.0 + 4 == b.0).flat_map(|run| run.chunks(most_words)) {
            let found = line.read(run[0].0, run.len())?;
            for (&(offset, word), _) in run.iter().zip(found).filter(|(held, now)| held.1 != *now) {
                let key = if offset == generator_events::OFFSET { KEY } else { 0 };
                line.write(offset, &[word | key])?;
                intact = false;
            }
        }
        if intact { Ok(()) } else { Err(line.damaged()) }
    }
}

fn opcode_of(offset: u32, word: u32) -> Option<u32> {
    (offset == command::OFFSET).then(|| command::OPCODE.get(word))
}

fn is_table(offset: u32) -> bool {
    reg::all().any(|it| it.access == Access::Table && it.index_of(offset).is_some())
}
