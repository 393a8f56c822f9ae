//! The value change dump of IEEE 1364, as simulators bend it.

mod codes;
mod tokens;

use std::io::Read;

use codes::Codes;
use hsc_host::{SourceFacts, TimeUnit, text};
use tokens::Tokens;

use super::dump::{Dump, DumpFormat, PAUSED_NOTE};
use super::error::WaveformFault;
use super::hierarchy::{Hierarchy, limit};
use super::nets::Nets;
use super::paths::plain;

const LONGEST_DECLARATION: usize = 64 << 10;

pub const VCD: DumpFormat = DumpFormat {
    recognises,
    open: |input, hierarchy| {
        let mut vcd = Vcd::new(input);
        vcd.read_header(hierarchy).map_err(|fault| (vcd.line(), fault))?;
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

struct Vcd<R> {
    tokens: Tokens<R>,
    codes: Codes,
    femtoseconds: Option<u64>,
    /// Whole ticks, and the bits of the fraction that a few writers add.
    time: (u64, u64),
    /// The latest time so far, which is what events get, so that their times never fall.
    latest: u64,
    digits: Vec<u8>,
    ended: bool,
    cut: bool,
    paused: bool,
    /// Between `$dumpoff` and `$dumpon`.
    is_off: bool,
    went_back: Option<u64>,
    undeclared: Option<u64>,
}

impl<R: Read> Vcd<R> {
    fn new(input: R) -> Self {
        Self {
            tokens: Tokens::new(input),
            codes: Codes::default(),
            femtoseconds: None,
            time: (0, 0),
            latest: 0,
            digits: Vec::new(),
            ended: false,
            cut: false,
            paused: false,
            is_off: false,
            went_back: None,
            undeclared: None,
        }
    }

    fn read_header(&mut self, hierarchy: &mut Hierarchy) -> Result<(), WaveformFault> {
        while self.tokens.advance()? {
            match self.tokens.word() {
                b"$scope" => {
                    hierarchy.enter(&self.arguments(0)?.get(1..).unwrap_or(&[]).concat())?
                }
                b"$upscope" => hierarchy.leave(),
                b"$var" => self.declare(hierarchy)?,
                b"$timescale" => self.femtoseconds = femtoseconds(&self.arguments(0)?.concat()),
                b"$enddefinitions" | b"$dumpvars" => return Ok(()),
                b"$comment" => self.read_comment(hierarchy)?,
                b"$end" => {}
                [b'$', ..] => self.skip_command()?,
                _ => {}
            }
        }
        Err(WaveformFault::CutHeader)
    }

    /// The words up to `$end`, which the first `least` words are never taken for.
    fn arguments(&mut self, least: usize) -> Result<Vec<String>, WaveformFault> {
        let (mut words, mut bytes) = (Vec::new(), 0);
        while self.tokens.advance()? {
            let word = self.tokens.word();
            if word == b"$end" && words.len() >= least {
                return Ok(words);
            }
            bytes += word.len();
            limit(bytes, LONGEST_DECLARATION, "bytes in a declaration")?;
            words.push(String::from_utf8_lossy(word).into_owned());
        }
        Err(WaveformFault::CutHeader)
    }

    /// GHDL writes `NAME is not handled` for a signal that it leaves out.
    fn read_comment(&mut self, hierarchy: &mut Hierarchy) -> Result<(), WaveformFault> {
        let mut words = Vec::new();
        while self.tokens.advance()? && self.tokens.word() != b"$end" {
            let word = self.tokens.word();
            if words.len() <= 4 {
                words.push(String::from_utf8_lossy(&word[..word.len().min(80)]).into_owned());
            }
        }
        if words.get(1..).is_some_and(|rest| rest == ["is", "not", "handled"]) {
            hierarchy.omission.get_or_insert(WaveformFault::RecordsLeftOut(plain(&words[0])));
        }
        Ok(())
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

    fn declare(&mut self, hierarchy: &mut Hierarchy) -> Result<(), WaveformFault> {
        let words = self.arguments(3)?;
        let (kind, width, code, name) = (&words[0], &words[1], &words[2], words[3..].join(" "));
        let net = self.codes.declare(code.as_bytes(), hierarchy)?;
        if kind == "port" {
            hierarchy.omission = Some(WaveformFault::ExtendedVcd);
        }
        if kind.contains("real") || kind == "string" || kind == "port" {
            return Ok(());
        }
        let width = width.parse().map_err(|_| syntax("a variable's width", width.as_bytes()))?;
        hierarchy.declare(&name, net, width)
    }

    /// Takes one word of the body, and gives the time that it states, if it does.
    fn take_word(&mut self, nets: &mut Nets) -> Result<Option<(u64, u64)>, WaveformFault> {
        let word = self.tokens.word();
        match word[0].to_ascii_lowercase() {
            b'#' => return parse_time(&word[1..]).map(Some).ok_or_else(|| syntax("a time", word)),
            b'0' | b'1' | b'x' | b'z' | b'u' | b'w' | b'l' | b'h' | b'-' => {
                self.digits.clear();
                self.digits.push(word[0]);
                let is_apart = word.len() == 1;
                self.assign(nets, usize::from(!is_apart))?;
            }
            kind @ (b'b' | b'r' | b's' | b'p') => {
                self.digits.clear();
                self.digits.extend_from_slice(if kind == b'b' { &word[1..] } else { b"x" });
                if kind == b'p' {
                    // A port's value is followed by its two strengths.
                    self.tokens.advance()?;
                    self.tokens.advance()?;
                }
                self.assign(nets, 0)?;
            }
            b'$' => match word {
                b"$dumpoff" => (self.paused, self.is_off) = (true, true),
                b"$dumpon" => {
                    self.is_off = false;
                    nets.forget_before();
                }
                b"$dumpvars" | b"$dumpall" | b"$end" | b"$enddefinitions" => {}
                _ => self.skip_command()?,
            },
            _ => return Err(syntax("a time or a value", word)),
        }
        Ok(None)
    }

    /// Gives `digits` to a net. Its code is this word from `start` on, or for 0 the next word.
    fn assign(&mut self, nets: &mut Nets, start: usize) -> Result<(), WaveformFault> {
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
            Some(net) => nets.set(net, &self.digits),
            None => self.undeclared = self.undeclared.or(Some(self.tokens.line)),
        }
        Ok(())
    }
}

impl<R: Read + Send> Dump for Vcd<R> {
    fn advance(&mut self, nets: &mut Nets) -> Result<Option<u64>, WaveformFault> {
        if self.ended {
            return Ok(None);
        }
        let now = self.latest;
        while self.tokens.advance()? {
            match self.take_word(nets) {
                Ok(Some(time)) if time < self.time && self.tokens.is_open_ended() => {
                    self.cut = true;
                }
                Ok(Some(time)) if time != self.time => {
                    if time < self.time {
                        self.went_back.get_or_insert(self.tokens.line);
                    }
                    (self.time, self.latest) = (time, now.max(time.0));
                    return Ok(Some(now));
                }
                Ok(_) => {}
                Err(WaveformFault::Syntax { .. }) if self.tokens.is_open_ended() => self.cut = true,
                Err(fault) => return Err(fault),
            }
        }
        self.ended = true;
        Ok(Some(now))
    }

    fn line(&self) -> Option<u64> {
        Some(self.tokens.line)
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

/// Reads a timescale such as `1ps`, `244ns` or `0.5NS`.
fn femtoseconds(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic())?);
    let units = ["fs", "ps", "ns", "us", "ms", "s"];
    let thousands = units.iter().position(|known| known.eq_ignore_ascii_case(unit))?;
    let length = number.parse::<f64>().ok()? * 1000_f64.powi(thousands as i32);
    (length >= 1.0).then_some(length.round() as u64)
}
