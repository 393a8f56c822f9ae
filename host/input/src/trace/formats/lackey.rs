//! The output of `valgrind --tool=lackey --trace-mem=yes`.

use hsc_host::{Batch, TransactionType, text};

use crate::trace::context::{Context, Remark};
use crate::trace::error::TraceFault;
use crate::trace::options::Radix;
use crate::trace::outline::Outline;
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{contains, words};

pub const LACKEY: Syntax = Syntax {
    fits: |line, _| Access::read(line).is_some() || is_commentary(line),
    has_banner: true,
    is_indented: true,
    ..Syntax::new("lackey", " L 0400a000,8", |_, context| {
        context.expect_sizes(true);
        bare(Lackey)
    })
};

struct Lackey;

impl LineParser for Lackey {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let before = (context.log, context.running);
        match Access::read(line.trim_ascii()) {
            Some(access) => {
                context.log.has_accesses = true;
                for transaction in access.events().into_iter().flatten() {
                    let size = Some(access.bytes);
                    context.push_sized(batch, context.running, access.address, transaction, size);
                }
            }
            None if is_commentary(line.trim_ascii()) => listen(line.trim_ascii(), context)?,
            None => return Err(TraceFault::NotLackey(text::excerpt(line.trim_ascii()))),
        }
        context.turns += usize::from(before != (context.log, context.running));
        Ok(())
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let access = Access::read(line.trim_ascii())?;
        Some(Outline {
            address: access.digits,
            radix: Some(Radix::Hex),
            size: context.outlined_size(access.size),
            unused: access.size,
            events: access.events().map(|kind| kind.filter(|&kind| context.wants(kind))),
            ..Outline::default()
        })
    }

    fn is_summary(&self, line: &[u8]) -> bool {
        contains(line, "exit code:")
    }

    fn finish(&self, last_line: &[u8], context: &mut Context) -> Result<(), TraceFault> {
        if !context.log.has_accesses {
            return Err(TraceFault::NoAccesses);
        }
        // With `--basic-counts=no`, an empty message is all the summary there is.
        let is_closed = |process| message(last_line) == Some((process, &[]));
        if context.log.unfinished.is_some_and(|process| !is_closed(process)) {
            context.facts.cut_short = true;
            context.facts.notes.push("The trace has valgrind's banner but not its summary, so it is not the whole run: valgrind was killed, the program called exec, or the file is cut off.".into());
        }
        Ok(())
    }
}

struct Access<'a> {
    letter: u8,
    address: u64,
    digits: &'a [u8],
    bytes: u64,
    size: &'a [u8],
}

impl<'a> Access<'a> {
    /// Reads `L 0400a000,8`.
    fn read(line: &'a [u8]) -> Option<Self> {
        let [letter, b' ' | b'\t', rest @ ..] = line else { return None };
        let letter = Some(letter.to_ascii_uppercase()).filter(|letter| b"ILSM".contains(letter))?;
        let comma = memchr::memchr(b',', rest)?;
        let (digits, size) = (rest[..comma].trim_ascii(), rest[comma + 1..].trim_ascii());
        Some(Self { letter, address: text::hex(digits)?, digits, bytes: text::number(size)?, size })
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
        // The one line of `--trace-sched=yes` that has no prefix.
        _ => line.starts_with(b"SCHEDSETJMP("),
    }
}

/// The process and the words of `==12== words`. A time stamp may stand before the process.
fn message(line: &[u8]) -> Option<(u64, &[u8])> {
    let (mark, rest) =
        line.split_at_checked(2).filter(|(mark, _)| matches!(*mark, b"==" | b"--"))?;
    let end = memchr::memmem::find(rest, mark)?;
    Some((text::number(words(&rest[..end]).next_back()?)?, rest[end + 2..].trim_ascii()))
}

/// The thread of `SCHED[2]:  acquired lock (reason)`. Only the lock's holder runs.
fn scheduled_thread(message: &[u8]) -> Option<u64> {
    let mut parts = message.splitn(3, |byte| matches!(byte, b'[' | b']'));
    let (label, thread, action) = (parts.next()?, parts.next()?, parts.next()?);
    text::number(thread)
        .filter(|_| label.eq_ignore_ascii_case(b"sched") && contains(action, "acquired lock"))
}

fn listen(line: &[u8], context: &mut Context) -> Result<(), TraceFault> {
    let Some((process, message)) = message(line) else { return Ok(()) };
    if *context.log.process.get_or_insert(process) != process {
        context.remark(Remark::Processes, |line| {
            format!("A second process speaks on line {line}, and the addresses of all are counted as one memory; valgrind's --log-file=NAME.%p keeps them apart.")
        });
    }
    if let Some(thread) = scheduled_thread(message) {
        let Context { log, facts, options, .. } = &context;
        if log.has_accesses && facts.threads.is_empty() && !options.merge_sources {
            context.source_of(Some(0))?;
            context.remark(Remark::NoThreadYet, |line| {
                format!("No thread is named before line {line}, so the accesses up to there are shown as thread 0's.")
            });
        }
        context.running = context.source_of(Some(thread))?;
    } else if contains(message, "an example valgrind tool") {
        context.log.unfinished.get_or_insert(process);
    } else if contains(message, "exit code:") {
        context.log.unfinished.take_if(|unfinished| *unfinished == process);
    }
    Ok(())
}
