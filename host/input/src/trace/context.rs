//! What every format's parser needs beside its line: the options, the threads and the notes.

use hsc_host::{Batch, ByteAddress, Event, SourceFacts, TransactionType, text};
use hsc_regmap::Metrics;
use rustc_hash::FxHashMap;

use super::error::TraceFault;
use super::options::{Radix, TraceOptions};
use super::outline::Outline;

/// Something that a report mentions once, however often it happens.
#[derive(Clone, Copy)]
pub(super) enum Remark {
    UnreadableTime,
    StrayDigits,
    NoAddress,
    Miscellaneous,
    Processes,
    NoThreadYet,
}

/// What valgrind has said so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Log {
    pub has_accesses: bool,
    /// The process that spoke first.
    pub process: Option<u64>,
    /// The process whose banner has come, and whose summary has not.
    pub unfinished: Option<u64>,
}

#[derive(Clone, Default)]
pub(super) struct Context {
    pub options: TraceOptions,
    pub facts: SourceFacts,
    /// The line being read.
    pub line: u64,
    pub log: Log,
    /// The source of the lines that name none.
    pub running: u16,
    /// How often `log` or `running` has changed.
    pub turns: usize,
    /// Whether a table has a column of source ids.
    pub has_source_column: bool,
    sources: FxHashMap<u64, u16>,
    remarked: u8,
}

impl Context {
    pub fn new(options: &TraceOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// A CPU's fetches are events only on request.
    #[inline]
    pub fn wants(&self, kind: TransactionType) -> bool {
        kind != TransactionType::FETCH || self.options.instructions
    }

    /// Adds an access of a CPU's, if it is wanted.
    #[inline]
    pub fn push(&self, batch: &mut Batch, source: u16, address: u64, kind: TransactionType) {
        if self.wants(kind) {
            batch.push(Event::new(source, 0, ByteAddress::new(address).to_word(), kind), self.line);
        }
    }

    /// Says whether the trace's first lines give sizes.
    pub fn expect_sizes(&mut self, is_sized: bool) {
        self.facts.metrics = if is_sized { Metrics::Bytes } else { Metrics::Count };
    }

    /// Whether every event so far had a size.
    #[inline]
    pub fn is_sized(&self) -> bool {
        self.facts.metrics.has_bytes()
    }

    /// Gives the bytes of the event that was added last. One event without them spoils every sum.
    #[inline]
    pub fn push_size(&mut self, batch: &mut Batch, size: Option<u64>) {
        match size.and_then(|size| u32::try_from(size).ok()) {
            _ if !self.is_sized() => {}
            Some(bytes) => batch.push_bytes(bytes),
            None => {
                self.expect_sizes(false);
                self.facts.notes.push(format!(
                    "Line {} has no size that is a whole number below 4 GiB, so bytes are not known.",
                    self.line
                ));
            }
        }
    }

    /// Like [`push`](Self::push), in a format that can give sizes.
    #[inline]
    pub fn push_sized(
        &mut self,
        batch: &mut Batch,
        source: u16,
        address: u64,
        kind: TransactionType,
        size: Option<u64>,
    ) {
        if self.wants(kind) {
            self.push(batch, source, address, kind);
            self.push_size(batch, size);
        }
    }

    /// A line's size as its outline gives it: not at all, once sizes do not matter.
    pub fn outlined_size<'a>(&self, size: &'a [u8]) -> &'a [u8] {
        if self.is_sized() { size } else { &[] }
    }

    #[inline]
    fn has_remarked(&self, remark: Remark) -> bool {
        self.remarked & 1 << remark as u8 != 0
    }

    #[inline]
    pub fn remark(&mut self, remark: Remark, sentence: impl FnOnce(u64) -> String) {
        if !self.has_remarked(remark) {
            self.remarked |= 1 << remark as u8;
            self.facts.notes.push(sentence(self.line));
        }
    }

    pub fn tells_sources_apart(&self) -> bool {
        let is_mixed =
            self.has_remarked(Remark::Processes) || self.has_remarked(Remark::NoThreadYet);
        (self.has_source_column || !self.facts.threads.is_empty())
            && !(is_mixed || self.options.merge_sources)
    }

    /// The source id of a thread that needs no new one.
    #[inline]
    pub fn known_source(&self, thread: u64) -> Option<u16> {
        if self.options.merge_sources { Some(0) } else { self.sources.get(&thread).copied() }
    }

    /// A thread's source id. They are given out in the order of first appearance.
    #[inline]
    pub fn source_of(&mut self, thread: Option<u64>) -> Result<u16, TraceFault> {
        let Some(thread) = thread else { return Ok(0) };
        if let Some(source) = self.known_source(thread) {
            return Ok(source);
        }
        let known = self.sources.len();
        let source = u16::try_from(known)
            .ok()
            .filter(|_| self.options.thread_limit.is_none_or(|limit| known < limit))
            .ok_or(TraceFault::TooManyThreads { thread, limit: known })?;
        self.sources.insert(thread, source);
        self.facts.threads.push(thread);
        Ok(source)
    }

    /// The outline of a CPU's access, in a format whose addresses are hex.
    pub fn hex_access<'a>(&self, address: &'a [u8], kind: TransactionType) -> Outline<'a> {
        let radix = self.options.radix.or(Some(Radix::Hex));
        let events = [self.wants(kind).then_some(kind), None];
        Outline { address, radix, events, ..Outline::default() }
    }

    /// An address in a format that has a base of its own.
    #[inline]
    pub fn address_in(&self, usual: Radix, digits: &[u8]) -> Result<u64, TraceFault> {
        self.options.radix.unwrap_or(usual).read(digits).ok_or_else(|| not_an_address(digits))
    }

    /// An address in a format that allows `0x` hex and decimal.
    #[inline]
    pub fn address(&self, digits: &[u8]) -> Result<u64, TraceFault> {
        match digits {
            _ if self.options.radix.is_some() => self.address_in(Radix::Decimal, digits),
            [b'0'] | [b'0', b'x' | b'X', ..] => self.address_in(Radix::Hex, digits),
            _ => match text::number(digits).filter(|_| digits[0] != b'0') {
                Some(address) => Ok(address),
                None if text::hex(digits).is_some() => {
                    Err(TraceFault::Radix(text::excerpt(digits)))
                }
                None => Err(not_an_address(digits)),
            },
        }
    }
}

#[cold]
fn not_an_address(digits: &[u8]) -> TraceFault {
    let number = String::from_utf8_lossy(digits).replace(',', ".");
    let has_exponent = number.contains(['e', 'E']) && number.contains(['.', '+']);
    match has_exponent && number.parse::<f64>().is_ok() {
        true => TraceFault::Rounded(text::excerpt(digits)),
        false => TraceFault::Address(text::excerpt(digits)),
    }
}
