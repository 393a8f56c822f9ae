//! Reads the lines that nearly all of a VCD consists of: one time, or one change of a declared net.
//!
//! It remembers the [tails](super::lines) of the lines that it has checked and that no watched net
//! is in, and passes over their like with one look-up and no branch. At any other kind of line it
//! stops, and leaves the rest of the chunk to the parser, which alone has notes and faults.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::codes::Codes;
use super::lines::{SEGMENT, Segment, Tails, is_space, is_whole, key};
use crate::waveform::run::{Kind, Run, Slots};
use crate::waveform::value::ones;

/// A net has up to two usual tails, and few of them should have to share a place.
const PLACES_PER_NET: usize = 16;
const FEWEST_PLACES: usize = 1 << 10;
const MOST_PLACES: usize = 1 << 18;
const WATCHED_PLACES: usize = 1 << 10;
/// No tail gives this key.
const NO_KEY: u64 = u64::MAX;

/// What the start of a chunk holds, if no command or value is open there.
#[derive(Default)]
pub struct Scan {
    /// Its first instant lacks its time and its kind.
    pub run: Run,
    /// The first time that the lines state, and the last. They never fall.
    pub times: Option<[u64; 2]>,
    /// How much was read.
    pub bytes: usize,
    pub newlines: u64,
}

#[derive(Clone)]
pub struct Scanner {
    level: Level,
    codes: Arc<Codes>,
    slots: Arc<Slots>,
    /// The keys of tails that change nothing, each in the place that its hash gives.
    idle: Vec<u64>,
    /// Those of watched nets, each with its net.
    watched: Vec<(u64, usize)>,
}

/// Whether a word that starts so is the value of a single bit. VHDL has nine.
pub fn is_digit(byte: u8) -> bool {
    matches!(
        byte.to_ascii_lowercase(),
        b'0' | b'1' | b'x' | b'z' | b'u' | b'w' | b'l' | b'h' | b'-'
    )
}

impl Scanner {
    pub fn new(level: Level, codes: Arc<Codes>, slots: Arc<Slots>) -> Self {
        Self { level, codes, slots, idle: Vec::new(), watched: Vec::new() }
    }

    /// The first `length` bytes of `text` are whole lines, and it is padded.
    pub fn scan(&mut self, text: &[u8], length: usize, scan: &mut Scan) {
        let places = (PLACES_PER_NET * self.codes.count()).next_power_of_two();
        self.idle.resize(places.clamp(FEWEST_PLACES, MOST_PLACES), NO_KEY);
        self.watched.resize(WATCHED_PLACES, (NO_KEY, 0));
        scan.run.clear();
        (scan.times, scan.newlines) = (None, 0);
        scan.bytes = dispatch!(self.level, simd => self.read(simd, text, length, scan));
    }

    /// Gives the bytes that it could read.
    #[inline(always)]
    fn read(&mut self, simd: impl Simd, text: &[u8], length: usize, scan: &mut Scan) -> usize {
        let mut tails = Tails::new();
        for offset in (0..length).step_by(SEGMENT) {
            let segment = text[offset..].first_chunk().expect("the text is padded");
            let Some(starts) = tails.find(simd, segment, SEGMENT.min(length - offset)) else {
                return 0;
            };
            for group in starts.chunks(u64::BITS as usize) {
                for number in ones(sift(&self.idle, segment, group)) {
                    let tail = offset + usize::from(group[number]);
                    let line = scan.newlines + number as u64;
                    if self
                        .take(text, tail, key_at(segment, group[number]), line + 1, scan)
                        .is_none()
                    {
                        scan.newlines = line;
                        return line_start(text, tail);
                    }
                }
                scan.newlines += group.len() as u64;
            }
        }
        length
    }

    /// Takes the line whose tail starts here. With `None` it has taken nothing.
    #[inline(always)]
    fn take(
        &mut self,
        text: &[u8],
        tail: usize,
        key: u64,
        line: u64,
        scan: &mut Scan,
    ) -> Option<()> {
        let first = key as u8;
        if first == b'#' {
            return scan.take_time(&text[tail + 1..], line);
        }
        let (known, net) = self.watched[place(key, WATCHED_PLACES)];
        if known != key {
            return self.learn(text, tail, key, &mut scan.run);
        }
        let digits = if first == b' ' { line_start(text, tail) + 1..tail } else { tail..tail + 1 };
        if scan.run.is_full() {
            return None;
        }
        scan.run.set(self.slots.of(net), &text[digits]);
        Some(())
    }

    /// For a tail that it does not remember.
    #[inline(never)]
    fn learn(&mut self, text: &[u8], tail: usize, key: u64, run: &mut Run) -> Option<()> {
        let start = line_start(text, tail);
        let mut line = &text[start..tail + text[tail..].iter().position(|&byte| byte == b'\n')?];
        while let [rest @ .., last] = line
            && is_space(*last)
        {
            line = rest;
        }
        let (digits, code, is_usual) = match line {
            [] => return Some(()),
            [digit, code @ ..] if is_digit(*digit) => (&line[..1], code, true),
            [kind @ (b'b' | b'B' | b'r' | b'R' | b's' | b'S'), rest @ ..] => {
                let (digits, rest) = rest.split_at(rest.iter().position(|&byte| is_space(byte))?);
                let digits = if kind.eq_ignore_ascii_case(&b'b') { digits } else { b"x" };
                (digits, rest.strip_prefix(b" ")?, *kind == b'b')
            }
            _ => return None,
        };
        // No declared code is empty or holds a space, so the line has nothing else.
        let net = self.codes.net(code)?;
        let slots = self.slots.of(net);
        if !slots.is_empty() && run.is_full() {
            return None;
        }
        run.set(slots, digits);
        if is_usual && is_whole(key) {
            let places = self.idle.len();
            match slots {
                [] => self.idle[place(key, places)] = key,
                _ => self.watched[place(key, WATCHED_PLACES)] = (key, net),
            }
        }
        Some(())
    }
}

impl Scan {
    /// `text` follows a line's `#`.
    #[inline(always)]
    fn take_time(&mut self, text: &[u8], line: u64) -> Option<()> {
        let (time, [b'\n', ..] | [b'\r', b'\n', ..]) = decimal(text)? else { return None };
        match &mut self.times {
            Some([_, last]) if time <= *last => return (time == *last).then_some(()),
            Some([_, last]) => {
                self.run.end_instant(std::mem::replace(last, time), line, Kind::Usual)
            }
            None => {
                self.times = Some([time; 2]);
                self.run.end_instant(0, line, Kind::Usual);
            }
        }
        Some(())
    }
}

/// A bit for each of up to 64 tails that is not known to be idle.
#[inline(always)]
fn sift(idle: &[u64], segment: &Segment, starts: &[u16]) -> u64 {
    starts.iter().rfold(
        0,
        #[inline(always)]
        |others, &start| {
            let key = key_at(segment, start);
            2 * others + u64::from(idle[place(key, idle.len())] != key)
        },
    )
}

#[inline(always)]
fn key_at(segment: &Segment, start: u16) -> u64 {
    // The remainder changes nothing, and spares a check.
    key(*segment[usize::from(start) % SEGMENT..].first_chunk().expect("a segment is padded"))
}

/// `places` is a power of two.
#[inline(always)]
fn place(key: u64, places: usize) -> usize {
    let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - MOST_PLACES.ilog2());
    hash as usize & (places - 1)
}

fn line_start(text: &[u8], tail: usize) -> usize {
    memchr::memrchr(b'\n', &text[..tail]).map_or(0, |end| end + 1)
}

/// The number at the start of a padded text, and what follows it.
#[inline(always)]
fn decimal(mut text: &[u8]) -> Option<(u64, &[u8])> {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let each = |byte| u64::from_le_bytes([byte; 8]);
    let mut number: Option<u64> = None;
    // Up to eight digits at once.
    loop {
        let digits = u64::from_le_bytes(*text.first_chunk()?) ^ each(b'0');
        let others = (digits | digits.wrapping_add(each(0x80 - 10))) & each(0x80);
        let count = others.trailing_zeros() as usize / 8;
        if count > 0 {
            let digits = digits << (8 * (8 - count));
            let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
            let eight = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
            number = Some(number.unwrap_or(0).checked_mul(POWERS[count])?.checked_add(eight)?);
            text = &text[count..];
        }
        if count < 8 {
            return Some((number?, text));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::lines::PADDING;
    use super::*;
    use crate::waveform::hierarchy::Hierarchy;
    use crate::waveform::run::Slot;

    /// `!` is watched and `ab` is not. Gives what is left for the parser, and the sets.
    fn scan(text: &str) -> (&str, usize) {
        let (mut codes, mut slots, mut scan) =
            (Codes::default(), Slots::default(), Scan::default());
        let [net, _] =
            ["!", "ab"].map(|code| codes.declare(code.as_bytes(), &mut Hierarchy::default()));
        slots.add(net.unwrap(), Slot { number: 0, skip: 0, is_wire: false });
        let padded = [text.as_bytes(), &[b'\n'; PADDING]].concat();
        Scanner::new(Level::new(), codes.into(), slots.into()).scan(&padded, text.len(), &mut scan);
        (&text[scan.bytes..], scan.run.sets.len())
    }

    #[test]
    fn what_simulators_write_never_falls_to_the_parser() {
        let wide = "01".repeat(SEGMENT);
        let lines = format!("#5\n1!\nUab\n\nb1x !\nb{wide} ab\nr1.5 ab\nsidle ab\n").repeat(3);
        for text in [lines.replace('\n', "\r\n"), lines] {
            assert_eq!(scan(&text), ("", 6));
        }
    }

    #[test]
    fn it_stops_at_the_first_line_that_it_cannot_vouch_for() {
        for odd in ["1zz", "b1 zz", "b1", "1ab 1ab", "b1 ab ab", "$end", "#4", "#6.5", "#", "\t1ab"]
        {
            let rest = format!("{odd}\n1ab\n0!\n");
            assert_eq!(scan(&format!("#5\n1ab\nb1 ab\n1!\n{rest}")), (&rest[..], 1));
        }
    }
}
