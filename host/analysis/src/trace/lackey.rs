//! The output of `valgrind --tool=lackey --trace-mem=yes`.

use hsc_host::{Batch, TransactionType, text};

use super::{Context, LineParser, TraceFault};

#[derive(Default)]
pub(super) struct Lackey {
    has_accesses: bool,
}

impl Lackey {
    pub fn recognises(line: &[u8]) -> bool {
        access(line).is_some() || is_commentary(line)
    }

    #[inline]
    fn push(&mut self, letter: u8, address: u64, context: &Context, batch: &mut Batch) {
        self.has_accesses = true;
        let mut push = |transaction| context.push(batch, 0, address, transaction);
        match letter {
            b'L' => push(TransactionType::READ),
            b'S' => push(TransactionType::WRITE),
            b'M' => {
                push(TransactionType::READ);
                push(TransactionType::WRITE);
            }
            _ => push(TransactionType::FETCH),
        }
    }
}

impl LineParser for Lackey {
    #[inline]
    fn parse_clean(
        &mut self,
        unread: &[u8],
        context: &Context,
        batch: &mut Batch,
    ) -> Option<usize> {
        let ([letter @ b'I', b' ', b' ', rest @ ..]
        | [b' ', letter @ (b'L' | b'S' | b'M'), b' ', rest @ ..]) = unread
        else {
            return None;
        };
        let (address, rest) = text::leading_hex(rest)?;
        let ([b',', b'0'..=b'9', b'\n', rest @ ..]
        | [b',', b'0'..=b'9', b'0'..=b'9', b'\n', rest @ ..]) = rest
        else {
            return None;
        };
        self.push(*letter, address, context, batch);
        Some(unread.len() - rest.len())
    }

    fn parse(
        &mut self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        match access(line.trim_ascii()) {
            Some((letter, address)) => self.push(letter, address, context, batch),
            None if is_commentary(line.trim_ascii()) => {}
            None => return Err(TraceFault::NotLackey(text::excerpt(line.trim_ascii()))),
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), TraceFault> {
        if self.has_accesses { Ok(()) } else { Err(TraceFault::NoAccesses) }
    }
}

/// Reads `L 0400a000,8`. The size is not used, but shows that the address is whole.
fn access(line: &[u8]) -> Option<(u8, u64)> {
    let [letter, b' ' | b'\t', rest @ ..] = line else { return None };
    let letter = Some(letter.to_ascii_uppercase()).filter(|letter| b"ILSM".contains(letter))?;
    let comma = memchr::memchr(b',', rest)?;
    text::number(rest[comma + 1..].trim_ascii())?;
    Some((letter, text::hex(rest[..comma].trim_ascii())?))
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
