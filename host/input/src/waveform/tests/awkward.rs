//! Random dumps of an AXI bus among other nets, with all that writers and accidents do to them.

use std::fmt::Write;

use fastrand::Rng;

/// Each with its width.
const BUS: [(&str, usize); 15] = [
    ("arvalid", 1),
    ("arready", 1),
    ("araddr", 32),
    ("arid", 3),
    ("arlen", 8),
    ("arsize", 3),
    ("rvalid", 1),
    ("rready", 1),
    ("rlast", 1),
    ("rid", 3),
    ("awvalid", 1),
    ("awready", 1),
    ("awaddr", 64),
    ("awlen", 8),
    ("awsize", 3),
];
const OTHERS: usize = 40;

/// They look like times, commands, values or each other, or are too long for a scanner's key.
const CODES: [&str; 22] = [
    "#",
    "#1",
    "#20",
    "$",
    "$end",
    "$dumpoff",
    "b",
    "b1",
    "0",
    "1",
    "1!",
    "!",
    "!!",
    "x",
    "r",
    "é",
    "abcdef",
    "abcdefg",
    "abcdefgh",
    "abcdefgi",
    "abcdefghi",
    "abcdefghj",
];

struct Writer {
    random: Rng,
    /// One word in so many is odd, if any is.
    oddness: Option<u32>,
    line_end: &'static str,
    text: String,
}

impl Writer {
    fn is_odd(&mut self) -> bool {
        self.oddness.is_some_and(|rarity| self.random.u32(..rarity) == 0)
    }

    fn either(&mut self, usual: &'static str, odd: &[&'static str]) -> &'static str {
        if self.is_odd() { odd[self.random.usize(..odd.len())] } else { usual }
    }

    fn line(&mut self, line: &str) {
        let end =
            self.either(self.line_end, &[" ", "\t", " \n", "\n\n", "\n ", "\r", "\n\0", "\r\n"]);
        self.text.extend([line, end]);
    }

    fn change(&mut self, code: &str, width: usize) {
        let digit = |writer: &mut Self| {
            let usual = if writer.random.bool() { "1" } else { "0" };
            writer.either(usual, &["x", "Z", "U", "H", "l", "-"])
        };
        let line = if width == 1 && !self.is_odd() {
            [digit(self), self.either("", &[" ", "\n"]), code].concat()
        } else {
            let length = self.random.usize(1..=width);
            let digits: String = (0..length).map(|_| digit(self)).collect();
            [self.either("b", &["B"]), &digits, self.either(" ", &["  ", "\t", "\n"]), code]
                .concat()
        };
        self.line(&line);
    }

    fn time(&mut self, time: u64) {
        let line = match self.is_odd().then(|| self.random.u8(..5)) {
            Some(0) => format!("#{time}.5"),
            Some(1) => format!("#{time}\n#{time}"),
            Some(2) => format!("#{}", time.saturating_sub(17)),
            Some(3) => format!("#{time:025}"),
            _ => format!("#{time}"),
        };
        self.line(&line);
    }

    /// What stands between the changes, and often looks like them.
    fn interlude(&mut self, [clock, valid, other]: [&str; 3]) {
        let changes = format!("0{clock}\n1{valid}\n1{clock}\n").repeat(self.random.usize(1..40));
        let line = match self.random.u8(..60) {
            0..10 => format!("$comment\n#99999999999\n{changes}$end"),
            10..20 => format!("$dumpoff\nx{clock}\n$end\n{changes}$dumpon\n0{clock}\n$end"),
            20..30 => format!("$dumpall\n{changes}$end"),
            30..40 => format!("r1.5 {other}\nsidle {valid}\np0 6 0 {other}"),
            40..50 => format!("b{} {other}", "10".repeat(self.random.usize(..5000))),
            50..59 => "1undeclared".to_owned(),
            _ => self.random.choice(["?", "#", "#1x", "#18446744073709551616"]).unwrap().to_owned(),
        };
        self.line(&line);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// As a simulator writes it.
    Usual,
    /// With misleading codes, perhaps CRLF, and perhaps one odd word in so many.
    Awkward(Option<u32>),
}

pub fn dump(seed: u64, style: Style, clocks: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    let (mut codes, oddness) = match style {
        Style::Usual => (Vec::new(), None),
        Style::Awkward(oddness) => (Vec::from(CODES.map(String::from)), oddness),
    };
    codes.extend(
        ('A'..)
            .map(String::from)
            .filter(|code| !CODES.contains(&&code[..]))
            .take(1 + BUS.len() + OTHERS - codes.len()),
    );
    random.shuffle(&mut codes);
    let clock = codes.pop().unwrap();
    let others = (0..OTHERS).map(|number| (format!("other{number}"), [1, 1, 9, 200][number % 4]));
    let nets = BUS.iter().map(|&(name, width)| (name.to_owned(), width)).chain(others);
    let nets: Vec<_> = nets.zip(codes).collect();

    let mut text =
        format!("$timescale 1ns $end\n$scope module tb $end\n$var wire 1 {clock} clk $end\n");
    for ((name, width), code) in &nets {
        writeln!(text, "$var wire {width} {code} {name} $end").unwrap();
    }
    text += "$upscope $end\n$enddefinitions $end\n";
    let line_end = if style != Style::Usual && random.u8(..4) == 0 { "\r\n" } else { "\n" };
    // So that the times gain a digit on the way.
    let start = 10_u64.pow(random.u32(..20)).saturating_sub(5 * clocks);
    let mut writer = Writer { random, oddness, line_end, text };
    for time in (0..clocks).map(|clock| start + 10 * clock) {
        writer.time(time);
        writer.line(&format!("0{clock}"));
        writer.time(time + 5);
        let rise = writer.random.usize(..nets.len());
        for (number, ((_, width), code)) in nets.iter().enumerate() {
            if number == rise {
                writer.line(&format!("1{clock}"));
            }
            if time == start || writer.random.u8(..4) == 0 {
                writer.change(code, *width);
            }
        }
        if (0..20).any(|_| writer.is_odd()) {
            writer.interlude([&clock, &nets[0].1, &nets[BUS.len() + 3].1]);
        }
    }
    writer.text.into_bytes()
}
