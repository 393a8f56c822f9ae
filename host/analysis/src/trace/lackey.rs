//! The output of `valgrind --tool=lackey --trace-mem=yes`.

use hsc_host::{Batch, ByteAddress, Event, TransactionType, text};

use super::{LineParser, TraceFault, TraceOptions};

pub(super) struct Lackey {
    instructions: bool,
    has_accesses: bool,
}

impl Lackey {
    pub fn new(options: &TraceOptions) -> Self {
        Self { instructions: options.instructions, has_accesses: false }
    }

    pub fn recognises(line: &[u8]) -> bool {
        access(line).is_some() || is_commentary(line)
    }
}

impl LineParser for Lackey {
    #[inline]
    fn parse(&mut self, line: &[u8], number: u64, batch: &mut Batch) -> Result<(), TraceFault> {
        let line = line.trim_ascii();
        let Some((letter, address)) = access(line) else {
            return match line.is_empty() || is_commentary(line) {
                true => Ok(()),
                false => Err(TraceFault::NotLackey(text::excerpt(line))),
            };
        };
        self.has_accesses = true;
        let mut push = |transaction| {
            batch.push(Event::new(0, 0, address.to_word(), transaction), number);
        };
        match letter {
            b'L' => push(TransactionType::READ),
            b'S' => push(TransactionType::WRITE),
            b'M' => {
                push(TransactionType::READ);
                push(TransactionType::WRITE);
            }
            _ if self.instructions => push(TransactionType::FETCH),
            _ => {}
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), TraceFault> {
        if self.has_accesses { Ok(()) } else { Err(TraceFault::NoAccesses) }
    }
}

/// Reads `L 0400a000,8`. The size is not used, but shows that the address is whole.
#[inline]
fn access(line: &[u8]) -> Option<(u8, ByteAddress)> {
    let [letter @ (b'I' | b'L' | b'S' | b'M'), b' ' | b'\t', rest @ ..] = line else {
        return None;
    };
    let comma = rest.iter().rposition(|byte| !byte.is_ascii_digit())?;
    let (address, [b',', _, ..]) = rest.split_at(comma) else {
        return None;
    };
    Some((*letter, ByteAddress::new(text::hex(address.trim_ascii_start())?)))
}

/// Whether valgrind itself speaks (`==12==`, `--12--`, `**12**`), or lackey marks a superblock.
fn is_commentary(line: &[u8]) -> bool {
    match line {
        [b'=', b'=', next, ..] | [b'-', b'-', next, ..] | [b'*', b'*', next, ..] => {
            next.is_ascii_digit()
        }
        [b'S', b'B', b' ', address @ ..] => text::hex(address).is_some(),
        _ => false,
    }
}
