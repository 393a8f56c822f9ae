//! The samples that `perf script` printed.
//!
//! No field is labelled. After the event come those that were asked for, always in this order:
//! `addr`, `data_src`, `weight`, `ip` and `phys_addr`.

use hsc_host::{Batch, TimeUnit, TransactionType, text};

use crate::trace::context::{Context, Remark};
use crate::trace::error::{Placed, TraceFault};
use crate::trace::options::Format;
use crate::trace::parser::{LineParser, Parsed, Syntax, bare};
use crate::trace::words::{contains, decimal, fixed_point, words};

const NANOSECONDS: TimeUnit = TimeUnit::Femtoseconds(1_000_000);
/// perf sets each number to the right of 16 columns, and gives the instruction pointer one more.
const INSTRUCTION_COLUMNS: usize = 17;
/// A period takes so many columns, and a thread fewer.
const PERIOD_COLUMNS: usize = 10;

pub const PERF_SCRIPT: Syntax = Syntax {
    fits: |line, _| PerfScript::recognises(line),
    is_indented: true,
    ends_in_symbol: true,
    has_unpadded_addresses: true,
    ..Syntax::new("perf-script", "ls 71 7.25: page-faults: 404020 401136", |opening, context| {
        let mut samples = opening.lines().filter_map(PerfScript::read);
        let has_times = samples.any(|(heading, _)| heading.nanoseconds.is_some());
        context.facts.time_unit = has_times.then_some(NANOSECONDS);
        let chosen = context.options.format.is_some();
        if !chosen {
            PerfScript::refuse_weights(&opening.0)?;
        }
        bare(PerfScript { chosen })
    })
};

struct PerfScript {
    /// Whether the user vouches that a lone number is the address.
    chosen: bool,
}

/// What stands up to the event's name.
struct Heading<'a> {
    thread: Option<u64>,
    nanoseconds: Option<u64>,
    event: &'a [u8],
}

#[derive(Clone, Copy)]
struct Field<'a> {
    word: &'a [u8],
    /// The word and its padding, without the one space that follows the field before.
    columns: usize,
}

fn fields(line: &[u8]) -> impl Iterator<Item = Field<'_>> {
    let mut padding = 0;
    line.split(u8::is_ascii_whitespace).filter_map(move |word| {
        let columns = padding + word.len();
        padding = if word.is_empty() { padding + 1 } else { 0 };
        (!word.is_empty()).then_some(Field { word, columns })
    })
}

impl PerfScript {
    /// Reads `[comm] [pid/]tid [[cpu]] [misc] [time:] [period] event:`, and gives the words after it.
    fn read(line: &[u8]) -> Option<(Heading<'_>, impl Iterator<Item = Field<'_>>)> {
        let mut fields = fields(line);
        let (mut thread, mut nanoseconds, mut past_thread) = (None, None, false);
        // The thread if the last number turns out to be a period, which only the event follows.
        let mut before_period = None;
        loop {
            let Field { word, columns } = fields.next()?;
            match word {
                [time @ .., b':'] if time.first().is_some_and(u8::is_ascii_digit) => {
                    nanoseconds = Some(fixed_point(time, 9).filter(|_| time.contains(&b'.'))?);
                    past_thread = true;
                }
                [event @ .., b':'] => {
                    let thread = before_period.filter(|_| !past_thread).unwrap_or(thread);
                    return Some((Heading { thread, nanoseconds, event }, fields));
                }
                _ if past_thread => {}
                [b'[', .., b']'] | [b'K' | b'U' | b'H' | b'G' | b'g'] => {
                    past_thread = thread.is_some();
                }
                ids => {
                    let is_wide = columns >= PERIOD_COLUMNS && decimal(ids).is_some();
                    before_period = is_wide.then_some(thread);
                    thread = ids.rsplit(|&byte| byte == b'/').next().and_then(text::number);
                }
            }
        }
    }

    /// Refuses first samples whose first numbers are all decimal, and some too small for addresses.
    fn refuse_weights(opening: &[(&[u8], u64)]) -> Result<(), Placed> {
        let firsts = || {
            opening
                .iter()
                .filter_map(|&(line, number)| Some((Self::read(line)?.1.next()?.word, number)))
        };
        match firsts().find(|(word, _)| matches!(decimal(word), Some(1..1000))) {
            Some((word, number)) if firsts().all(|(word, _)| decimal(word).is_some()) => {
                Err((Some(number), TraceFault::Weight(text::excerpt(word))))
            }
            _ => Ok(()),
        }
    }

    /// The first of the fields after the event, unless something shows that it is not `addr`.
    fn address<'a>(
        &self,
        line: &[u8],
        fields: impl Iterator<Item = Field<'a>>,
    ) -> Result<u64, TraceFault> {
        let mut fields = fields.peekable();
        let first = fields.next().ok_or(TraceFault::NoDataAddress)?;
        let address = text::hex(first.word).ok_or(TraceFault::NoDataAddress)?;
        // `data_src` is a number, and then its meaning.
        if fields.peek().is_some_and(|next| next.word.starts_with(b"|")) {
            return Err(TraceFault::NoDataAddress);
        }
        let mut pointers = fields.filter(|field| is_pointer(field.word)).peekable();
        let is_lone = pointers.peek().is_none();
        let is_instruction = |field: Field| field.columns == INSTRUCTION_COLUMNS;
        let has_library = line.trim_ascii_end().ends_with(b")");
        if is_instruction(first) && !pointers.any(is_instruction)
            || is_lone && has_library && first.columns != INSTRUCTION_COLUMNS - 1
        {
            Err(TraceFault::NoDataAddress)
        } else if is_lone && !self.chosen {
            Err(TraceFault::LoneNumber(address))
        } else {
            Ok(address)
        }
    }

    fn recognises(line: &[u8]) -> bool {
        Self::read(line).is_some_and(|(heading, mut rest)| {
            heading.nanoseconds.is_some() || rest.next().is_some_and(|it| is_pointer(it.word))
        })
    }
}

/// Whether a word is an address in hex, and not a symbol such as `add`.
fn is_pointer(word: &[u8]) -> bool {
    word.len() > 3 && word.iter().any(u8::is_ascii_digit) && text::hex(word).is_some()
}

impl LineParser for PerfScript {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        if line.starts_with(b"\t") && words(line).next().and_then(text::hex).is_some() {
            // A frame of the call chain.
            return Ok(());
        }
        let (heading, rest) =
            Self::read(line).ok_or_else(|| TraceFault::line(Format::PerfScript, line))?;
        let address = self.address(line, rest)?;
        let says = |name, source| contains(heading.event, name) || contains(line, source);
        let kind = kind(says("load", "|OP LOAD"), says("store", "|OP STORE"));
        if let Some(time) = heading.nanoseconds {
            batch.set_time(time);
        }
        push(heading.thread, address, kind, context, batch)
    }

    fn ends_in_address(&self, line: &[u8]) -> bool {
        Self::read(line).is_some_and(|(_, rest)| rest.count() == 1)
    }
}

pub(super) fn kind(load: bool, store: bool) -> TransactionType {
    match (load, store) {
        (_, true) => TransactionType::WRITE,
        (true, false) => TransactionType::READ,
        (false, false) => TransactionType::UNKNOWN,
    }
}

pub(super) fn push(
    thread: Option<u64>,
    address: u64,
    kind: TransactionType,
    context: &mut Context,
    batch: &mut Batch,
) -> Parsed {
    if address == 0 {
        context.remark(Remark::NoAddress, |line| {
            format!("Samples without an address, first on line {line}, count as lost; perf record needs -d and an event that has addresses.")
        });
        batch.push_lost();
    } else {
        let source = context.source_of(thread)?;
        context.push(batch, source, address, kind);
    }
    Ok(())
}
