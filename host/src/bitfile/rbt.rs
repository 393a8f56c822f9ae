//! `.rbt`: lines of header, then rows of `0` and `1`.

use super::header::{Header, field, printable};
use super::{Bitfile, Fault, Format, Place, Refusal, length_count};
use crate::text::{excerpt, whole};

const DOS_END: char = '\x1a';
/// Fewer bits than this, with no header to vouch for them, are just a number in some text.
const FEWEST_BARE_BITS: u64 = 32;

/// So many bytes tell text from a binary file.
pub const START: usize = 2048;

/// Whether the file starts as text. Damage further on is then reported with its line.
pub fn is_text(bytes: &[u8]) -> bool {
    if bytes.starts_with(b"\xff") && !bytes.starts_with(b"\xff\xfe") {
        return false;
    }
    let text = whole(&bytes[..bytes.len().min(START)]);
    let start = || text.chars().take(256);
    let no_controls = start().all(|c| !c.is_control() || c.is_whitespace() || c == DOS_END);
    let mostly_ascii = 2 * start().filter(char::is_ascii).count() >= start().count();
    let is_utf8 =
        !matches!(bytes, [0xfe | 0xff, ..]) && start().all(|c| c != char::REPLACEMENT_CHARACTER);
    text.starts_with("Xilinx") || no_controls && (mostly_ascii || is_utf8)
}

pub fn parse(bytes: &[u8]) -> Result<Bitfile, Refusal> {
    let text = whole(bytes);
    // DOS tools may fill the last block after the end mark.
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || c == DOS_END || c == '\0');
    let not_a_bitstream = || {
        let start = text.trim_start().lines().next().unwrap_or_default();
        Refusal::from(Fault::NotABitstream { start: excerpt(start.as_bytes()) })
    };
    if text.is_empty() {
        return Err(Fault::Empty.into());
    }
    // IceStorm's and Trellis's text forms have rows of bits too, but of tiles.
    if text.starts_with(".comment") || text.starts_with(".device") {
        return Err(not_a_bitstream());
    }

    let (mut preface, mut rows) = (Preface::default(), Rows::default());
    let mut place = Place::Line(1);
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (line, number) in lines.zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        place = Place::Line(number);
        let taken = match rows.bits > 0 || is_row(line.trim()) {
            true => rows.push(line),
            false => preface.note(line.trim(), place),
        };
        taken.map_err(|fault| fault.at(place))?;
    }

    if let Some((declared, place)) = preface.bits {
        Fault::unless_equal("`Bits:`", declared, rows.bits).map_err(|fault| fault.at(place))?;
    } else if preface.style.is_none() && rows.bits < FEWEST_BARE_BITS {
        return Err(not_a_bitstream());
    } else {
        rows.check_end(preface.style).map_err(|fault| fault.at(place))?;
    }
    if rows.bits == 0 {
        return Err(Fault::Unfinished { place: "before its data" }.at(place));
    }
    Ok(Bitfile { format: Format::Rbt, header: preface.header, bytes: rows.bytes, bits: rows.bits })
}

/// A first row with a stray character must not pass for a line of the header, and be left out.
fn is_row(line: &str) -> bool {
    let bits = line.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count();
    let characters = line.chars().filter(|c| !c.is_whitespace()).count();
    bits == characters || bits >= 6 && 4 * bits >= 3 * characters
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// XACT and makebits.
    Old,
    /// ISE and Vivado.
    New,
}

/// The lines before the data.
#[derive(Default)]
struct Preface {
    header: Header,
    style: Option<Style>,
    bits: Option<(u64, Place)>,
}

impl Preface {
    fn note(&mut self, line: &str, place: Place) -> Result<(), Fault> {
        let mask = || Fault::Mask {
            sign: format!(
                "`{}`",
                excerpt(line.split_whitespace().take(16).collect::<Vec<_>>().join(" ").as_bytes())
            ),
        };
        let is_for_verifying = |text: &str| {
            let text = text.to_ascii_lowercase();
            ["mask", "readback", "essential"].iter().any(|word| text.contains(word))
        };
        if let Some(names) = line.strip_prefix("Xilinx LCA") {
            self.style = Some(Style::Old);
            let (design, part) =
                names.trim().rsplit_once(char::is_whitespace).unwrap_or((names, ""));
            (self.header.design, self.header.part) = (printable(design), printable(part));
        } else if let Some(kind) = line.strip_prefix("Xilinx ASCII") {
            if is_for_verifying(kind) {
                return Err(mask());
            }
            self.style = Some(Style::New);
        } else if self.style == Some(Style::Old) && starts_with_weekday(line) {
            self.header.date = printable(line);
        }
        match field(line) {
            Some((key, value)) if key == "type" && is_for_verifying(value) => return Err(mask()),
            Some((key, value)) if key == "bits" => {
                let not_a_count = |_| Fault::NotACount { value: excerpt(value.as_bytes()) };
                self.bits = Some((value.parse().map_err(not_a_count)?, place));
            }
            _ => self.header.note(line),
        }
        Ok(())
    }
}

fn starts_with_weekday(line: &str) -> bool {
    ["Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "].iter().any(|day| line.starts_with(day))
}

/// The data so far.
#[derive(Default)]
struct Rows<'a> {
    bytes: Vec<u8>,
    bits: u64,
    /// The latest rows, the last one last.
    latest: [&'a str; 3],
}

impl<'a> Rows<'a> {
    fn push(&mut self, line: &'a str) -> Result<(), Fault> {
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        for (character, column) in line.trim().chars().zip(indent + 1..) {
            if self.bits.is_multiple_of(8) {
                self.bytes.push(0xff);
            }
            match character {
                '0' => self.bytes[(self.bits / 8) as usize] ^= 0x80 >> (self.bits % 8),
                '1' => {}
                _ => {
                    let character = excerpt(character.to_string().as_bytes());
                    return Err(Fault::Stray { character, column });
                }
            }
            self.bits += 1;
        }
        self.latest = [self.latest[1], self.latest[2], line.trim()];
        Ok(())
    }

    /// Looks for signs of a cut in a file that has no `Bits:`.
    fn check_end(&self, style: Option<Style>) -> Result<(), Fault> {
        length_count::check(&self.bytes, self.bits)?;
        let [earlier, previous, last] = self.latest;
        let is_short = last.len() < previous.len();
        let is_closing = is_short && last.ends_with("1111");
        let is_cut = match length_count::read(&self.bytes) {
            // The few bits by which tools differ are all closing ones. A cut frame can end in
            // ones as well, but it starts with a zero.
            Some(count) => self.bits < count && (!is_closing || last.contains('0')),
            None if style != Some(Style::Old) => false,
            // An old stream's first row alone has 40 bits.
            None => {
                (1..40).contains(&self.bits)
                    || is_short && !is_closing && earlier.len() == previous.len()
            }
        };
        if is_cut { Err(Fault::Unfinished { place: "before its closing ones" }) } else { Ok(()) }
    }
}
