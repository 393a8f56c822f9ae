//! The output of `valgrind --tool=lackey --trace-mem=yes`.

use hsc_host::{Batch, TransactionType, text};

use super::{Context, LineParser, Outline, Radix, TraceFault};

pub(super) struct Lackey;

impl Lackey {
    pub fn recognises(line: &[u8]) -> bool {
        Access::read(line).is_some() || is_commentary(line)
    }
}

impl LineParser for Lackey {
    fn parse(
        &self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        match Access::read(line.trim_ascii()) {
            Some(access) => {
                context.has_accesses = true;
                for transaction in access.events().into_iter().flatten() {
                    context.push(batch, 0, access.address, transaction);
                }
            }
            None if is_commentary(line.trim_ascii()) => {}
            None => return Err(TraceFault::NotLackey(text::excerpt(line.trim_ascii()))),
        }
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let access = Access::read(line.trim_ascii())?;
        Some(Outline {
            address: access.digits,
            radix: Some(Radix::Hex),
            unused: access.size,
            events: access.events().map(|kind| kind.filter(|&kind| context.wants(kind))),
            ..Outline::default()
        })
    }

    fn finish(&self, context: &Context) -> Result<(), TraceFault> {
        if context.has_accesses { Ok(()) } else { Err(TraceFault::NoAccesses) }
    }
}

struct Access<'a> {
    letter: u8,
    address: u64,
    digits: &'a [u8],
    size: &'a [u8],
}

impl<'a> Access<'a> {
    /// Reads `L 0400a000,8`. The size is not used, but shows that the address is whole.
    fn read(line: &'a [u8]) -> Option<Self> {
        let [letter, b' ' | b'\t', rest @ ..] = line else { return None };
        let letter = Some(letter.to_ascii_uppercase()).filter(|letter| b"ILSM".contains(letter))?;
        let comma = memchr::memchr(b',', rest)?;
        let (digits, size) = (rest[..comma].trim_ascii(), rest[comma + 1..].trim_ascii());
        text::number(size)?;
        Some(Self { letter, address: text::hex(digits)?, digits, size })
    }

    fn events(&self) -> [Option<TransactionType>; 2] {
        match self.letter {
            b'L' => [Some(TransactionType::READ), None],
            b'S' => [Some(TransactionType::WRITE), None],
            b'M' => [Some(TransactionType::READ), Some(TransactionType::WRITE)],
            _ => [Some(TransactionType::FETCH), None],
        }
    }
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
