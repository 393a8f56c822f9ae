//! The value change dump of IEEE 1364, as simulators bend it.
//!
//! This module parses word by word, and takes whatever a file may hold. Most lines never reach it:
//! a [`Scanner`] has read them ahead, on the guess that they stand outside any command.

mod chunks;
mod codes;
mod crew;
mod header;
mod input;
mod lines;
mod scanner;
mod tokens;

use std::sync::Arc;

use chunks::Chunks;
use codes::Codes;
use hsc_host::{SourceFacts, TimeUnit, text};
use scanner::{Scan, Scanner, is_digit};
use tokens::Tokens;

use super::dump::{Dump, DumpFormat, PAUSED_NOTE, Pace, Source};
use super::error::WaveformFault;
use super::run::{Instant, Kind, Run, Slots};

pub const VCD: DumpFormat = DumpFormat {
    recognises,
    open: |source, hierarchy| {
        let mut vcd = Vcd::new(source);
        let codes = vcd.read_header(hierarchy).map_err(|fault| (Some(vcd.tokens.line), fault))?;
        vcd.codes = Arc::new(codes);
        Ok(Box::new(vcd))
    },
};

/// Whether a line near the start opens a declaration. Some tools print a banner first.
fn recognises(head: &[u8]) -> bool {
    const OPENINGS: [&str; 7] =
        ["$date", "$version", "$timescale", "$comment", "$scope", "$var", "$attrbegin"];
    head.split(|&byte| byte == b'\n').any(|line| {
        let word = line.trim_ascii_start().split(u8::is_ascii_whitespace).next();
        OPENINGS.iter().any(|opening| word == Some(opening.as_bytes()))
    })
}

struct Vcd<'a> {
    tokens: Tokens<'a>,
    pace: Pace,
    codes: Arc<Codes>,
    slots: Arc<Slots>,
    femtoseconds: Option<u64>,
    /// Whole ticks, and the bits of the fraction that a few writers add.
    time: (u64, u64),
    /// The latest time so far, which is what events get, so that their times never fall.
    latest: u64,
    digits: Vec<u8>,
    /// That of the instant that is under way.
    kind: Kind,
    cut: bool,
    paused: bool,
    /// Between `$dumpoff` and `$dumpon`.
    is_off: bool,
    went_back: Option<u64>,
    undeclared: Option<u64>,
}

impl<'a> Vcd<'a> {
    fn new(Source { stream, pace, .. }: Source<'a>) -> Self {
        Self {
            tokens: Tokens::new(Chunks::new(stream, pace.chunk_bytes)),
            pace,
            codes: Arc::default(),
            slots: Arc::default(),
            femtoseconds: None,
            time: (0, 0),
            latest: 0,
            digits: Vec::new(),
            kind: Kind::Usual,
            cut: false,
            paused: false,
            is_off: false,
            went_back: None,
            undeclared: None,
        }
    }

    fn skip_command(&mut self) -> Result<(), WaveformFault> {
        while self.tokens.advance()? {
            if self.tokens.word() == b"$end" {
                return Ok(());
            }
        }
        self.cut = true;
        Ok(())
    }

    /// Takes one word of the body, and gives the time that it states, if it does.
    fn take_word(&mut self, run: &mut Run) -> Result<Option<(u64, u64)>, WaveformFault> {
        let word = self.tokens.word();
        match word[0].to_ascii_lowercase() {
            b'#' => return parse_time(&word[1..]).map(Some).ok_or_else(|| syntax("a time", word)),
            digit if is_digit(digit) => {
                self.digits.clear();
                self.digits.push(word[0]);
                let is_apart = word.len() == 1;
                self.assign(run, usize::from(!is_apart))?;
            }
            kind @ (b'b' | b'r' | b's' | b'p') => {
                self.digits.clear();
                self.digits.extend_from_slice(if kind == b'b' { &word[1..] } else { b"x" });
                if kind == b'p' {
                    // A port's value is followed by its two strengths.
                    self.tokens.advance()?;
                    self.tokens.advance()?;
                }
                self.assign(run, 0)?;
            }
            b'$' => match word {
                b"$dumpoff" => (self.paused, self.is_off) = (true, true),
                b"$dumpon" => (self.is_off, self.kind) = (false, Kind::Resumed),
                b"$dumpvars" | b"$dumpall" | b"$end" | b"$enddefinitions" => {}
                _ => self.skip_command()?,
            },
            _ => return Err(syntax("a time or a value", word)),
        }
        Ok(None)
    }

    /// Gives `digits` to a net. Its code is this word from `start` on, or for 0 the next word.
    fn assign(&mut self, run: &mut Run, start: usize) -> Result<(), WaveformFault> {
        if start == 0 && !self.tokens.advance()? {
            self.cut = true;
            return Ok(());
        }
        let code = &self.tokens.word()[start..];
        if self.tokens.is_open_ended() && self.codes.any_extends(code) {
            self.cut = true;
            return Ok(());
        }
        match self.codes.net(code) {
            // The x that `$dumpoff` gives every net is no change in the design.
            Some(_) if self.is_off => {}
            Some(net) => run.set(self.slots.of(net), &self.digits),
            None => self.undeclared = self.undeclared.or(Some(self.tokens.line)),
        }
        Ok(())
    }

    /// Parses to the end of a chunk or until the run is full. Tells whether the file goes on.
    fn parse(&mut self, run: &mut Run) -> Result<bool, WaveformFault> {
        while self.tokens.advance()? {
            match self.take_word(run) {
                Ok(Some(time)) if time < self.time && self.tokens.is_open_ended() => {
                    self.cut = true;
                }
                Ok(Some(time)) if time != self.time => {
                    if time < self.time {
                        self.went_back.get_or_insert(self.tokens.line);
                    }
                    self.end_instant(run);
                    (self.time, self.latest) = (time, self.latest.max(time.0));
                }
                Ok(_) => {}
                Err(WaveformFault::Syntax { .. }) if self.tokens.is_open_ended() => self.cut = true,
                Err(fault) => return Err(fault),
            }
            if run.is_full() || self.tokens.is_between_chunks() {
                return Ok(true);
            }
        }
        self.end_instant(run);
        Ok(false)
    }

    fn end_instant(&mut self, run: &mut Run) {
        run.end_instant(self.latest, self.tokens.line, std::mem::take(&mut self.kind));
    }

    /// Takes the scanned start of the next chunk for its run, if parsing would give the same.
    fn take_scan(&mut self, run: &mut Run) -> bool {
        let Some(mut chunk) = self.tokens.chunk_to_come() else { return false };
        let Scan { times, bytes, newlines, .. } = chunk.scan;
        let is_later = times.is_none_or(|[first, _]| first > self.latest);
        if bytes == 0 || self.is_off || !is_later {
            self.tokens.append(chunk, 0);
            return false;
        }
        std::mem::swap(run, &mut chunk.scan.run);
        run.lines_before = Some(self.tokens.newlines);
        if let Some([_, last]) = times {
            // The scanner saw only the end of the first instant.
            let first = &mut run.instants[0];
            *first = Instant { time: self.latest, kind: std::mem::take(&mut self.kind), ..*first };
            (self.time, self.latest) = ((last, 0), last);
        }
        self.tokens.pass_over(&chunk.text()[..bytes], newlines);
        self.tokens.append(chunk, bytes);
        true
    }
}

impl Dump for Vcd<'_> {
    fn watch(&mut self, slots: Slots) {
        self.slots = Arc::new(slots);
        if let Some(level) = self.pace.scan {
            let scanner = Scanner::new(level, Arc::clone(&self.codes), Arc::clone(&self.slots));
            self.tokens.chunks.scan_with(scanner, self.pace.helpers);
        }
    }

    fn fill(&mut self, run: &mut Run) {
        if self.take_scan(run) {
            return;
        }
        run.clear();
        run.lines_before = Some(0);
        let goes_on = self.parse(run);
        run.end_unless(goes_on.map_err(|fault| (Some(self.tokens.line), fault)));
    }

    fn describe(&self, facts: &mut SourceFacts) {
        facts.time_unit = self.femtoseconds.map(TimeUnit::Femtoseconds).or(facts.time_unit);
        let cut = self.cut || self.tokens.broke_off;
        facts.cut_short |= cut || self.went_back.or(self.undeclared).is_some();
        let (line, time) = (self.tokens.line, self.latest);
        let notes = [
            self.paused.then(|| PAUSED_NOTE.to_owned()),
            self.went_back.map(|line| format!("Time runs backwards, first at line {line}.")),
            self.undeclared.map(|line| {
                format!("Values of undeclared signals were skipped, the first at line {line}.")
            }),
            cut.then(|| format!("The waveform is cut off at line {line}, time {time}.")),
        ];
        facts.notes.extend(notes.into_iter().flatten());
    }
}

fn syntax(expected: &'static str, word: &[u8]) -> WaveformFault {
    WaveformFault::Syntax { expected, found: word[..word.len().min(40)].escape_ascii().to_string() }
}

fn parse_time(word: &[u8]) -> Option<(u64, u64)> {
    if let Some(ticks) = text::number(word).filter(|_| !matches!(word, [_, b'x' | b'X', ..])) {
        return Some((ticks, 0));
    }
    let text = str::from_utf8(word).ok()?;
    let time = text.parse().ok().filter(|time| (0.0..u64::MAX as f64).contains(time))?;
    Some((time as u64, f64::fract(time).to_bits()))
}
