//! Records that were copied out of a ring by other means: a debugger, a test bench, `dd`.

use std::fmt;
use std::io::{self, Read};

use hsc_regmap::Profile;

use crate::run::Run;
use crate::{MapRecord, Record, RecordError, text};

/// A thousand times the largest ring, and little enough to hold in memory.
const LARGEST_MIB: u64 = 64;

/// Why a dump could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DumpError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is no word in it.
    #[error("the dump is empty: check the command that made it")]
    Empty,
    /// There is too much of it.
    #[error("the dump is larger than {LARGEST_MIB} MiB: split it between two records")]
    TooLarge,
    /// It is neither records nor text that can be read.
    #[error("the dump looks like UTF-16 without a byte-order mark: save it as UTF-8")]
    UnmarkedText,
    /// Something in it is wrong.
    #[error("{place}: {fault}")]
    Invalid {
        /// Where.
        place: DumpPlace,
        /// What.
        fault: DumpFault,
    },
}

/// A place in a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DumpPlace {
    /// A line of hex words, counted from 1.
    Line(usize),
    /// An offset in a raw dump.
    Byte(usize),
}

/// What is wrong at a place in a dump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DumpFault {
    /// A piece of text is no word.
    #[error("`{0}` is not a 32-bit hex word: give up to eight digits each, low word first")]
    NotAWord(String),
    /// A hex dump seems to end inside a word.
    #[error(
        "the last word, `{0}`, is shorter than the others and has no line end: the dump seems cut off; if it is whole, end its line"
    )]
    ShortWord(String),
    /// A raw dump ends inside a word.
    #[error("the dump ends inside a 32-bit word: it is cut off, or is not a dump of records")]
    PartialWord,
    /// Some words are no record.
    #[error("{}: {cause}", show(words))]
    NotARecord {
        /// The words.
        words: Vec<u32>,
        /// Why not.
        cause: RecordError,
    },
}

/// Reads every record of a dump: hex words, or raw little-endian words, told apart by content.
///
/// Hex words stand between spaces, commas or semicolons, with or without `0x`. `#` and `//` start
/// a comment.
pub fn read_dump(input: impl Read, profile: &Profile) -> Result<Vec<Record>, DumpError> {
    let mut records = Vec::new();
    read(input, profile, |words| Record::unpack(words, profile).map(|it| records.push(it)))?;
    Ok(records)
}

/// Like [`read_dump`], and gives FRL_map's records too. They need a profile
/// [with the monitor's format](Profile::with_format).
pub fn read_map_dump(
    input: impl Read,
    profile: &Profile,
) -> Result<(Vec<Record>, Vec<MapRecord>), DumpError> {
    let (mut records, mut of_map, mut run) = (Vec::new(), Vec::new(), Run::default());
    read(input, profile, |words| {
        run.unpack(words, profile)?;
        records.append(&mut run.records);
        of_map.append(&mut run.of_map);
        Ok(())
    })?;
    Ok((records, of_map))
}

/// Gives `take` the words of each record.
fn read(
    input: impl Read,
    profile: &Profile,
    take: impl FnMut(&[u32]) -> Result<(), RecordError>,
) -> Result<(), DumpError> {
    let largest = LARGEST_MIB << 20;
    let mut bytes = Vec::new();
    if input.take(largest + 1).read_to_end(&mut bytes)? as u64 > largest {
        return Err(DumpError::TooLarge);
    }
    match as_text(&bytes) {
        Some(text) => assemble(hex_words(&text), profile, take),
        None if is_spaced_text(&bytes) => Err(DumpError::UnmarkedText),
        None => assemble(raw_words(&bytes), profile, take),
    }
}

type PlacedWord = (DumpPlace, Result<u32, DumpFault>);

/// The dump as text, unless it holds bytes that no editor writes.
fn as_text(bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    text::decoded(bytes).read_to_string(&mut text).ok()?;
    let is_typed = |c: char| !c.is_control() || matches!(c, '\t' | '\n' | '\r');
    // A raw record's count can look like a byte-order mark, but its other words are no ASCII.
    let starts_well =
        bytes.ends_with(text.as_bytes()) || text.chars().take(3).all(|c| c.is_ascii());
    (starts_well && text.chars().all(is_typed)).then_some(text)
}

/// Whether letters and zeros take turns, which must not pass for records. It takes a whole hex
/// word to tell, since one raw record can look like a few letters.
fn is_spaced_text(bytes: &[u8]) -> bool {
    let (pairs, _) = bytes.as_chunks();
    let is_letter = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_at = |at: usize| pairs.iter().all(|it: &[u8; 2]| is_letter(it[at]) && it[1 - at] == 0);
    pairs.len() > 8 && (is_at(0) || is_at(1))
}

fn hex_words(text: &str) -> impl Iterator<Item = PlacedWord> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let tokens = lines.zip(1..).flat_map(|(line, number)| {
        let code =
            ["#", "//"].iter().fold(line, |code, mark| code.split(mark).next().unwrap_or(""));
        code.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
            .filter(|token| !token.is_empty())
            .map(move |token| (DumpPlace::Line(number), token))
    });
    let mut narrowest = None;
    tokens.map(move |(place, token)| {
        let digits = token.rsplit(['x', 'X']).next().map_or(0, str::len);
        let is_shortest = narrowest.is_some_and(|narrowest| digits < narrowest);
        narrowest = Some(digits.min(narrowest.unwrap_or(digits)));
        let is_unended = token.as_bytes().as_ptr_range().end == text.as_bytes().as_ptr_range().end;
        let shown = || text::excerpt(token.as_bytes());
        // A zero-padded 64-bit number would fit a word, and shift every word after it.
        let word = match text::hex(token.as_bytes()).filter(|_| digits <= 8) {
            None => Err(DumpFault::NotAWord(shown())),
            Some(_) if is_unended && is_shortest => Err(DumpFault::ShortWord(shown())),
            Some(word) => Ok(word as u32),
        };
        (place, word)
    })
}

fn raw_words(bytes: &[u8]) -> impl Iterator<Item = PlacedWord> {
    bytes.chunks(4).enumerate().map(|(index, chunk)| {
        let word = chunk.try_into().map(u32::from_le_bytes).map_err(|_| DumpFault::PartialWord);
        (DumpPlace::Byte(4 * index), word)
    })
}

fn assemble(
    words: impl Iterator<Item = PlacedWord>,
    profile: &Profile,
    mut take: impl FnMut(&[u32]) -> Result<(), RecordError>,
) -> Result<(), DumpError> {
    let mut words = words.peekable();
    words.peek().ok_or(DumpError::Empty)?;
    while let Some(&(place, _)) = words.peek() {
        let group = words
            .by_ref()
            .take(profile.record.words)
            .map(|(place, word)| word.map_err(|fault| DumpError::Invalid { place, fault }))
            .collect::<Result<Vec<_>, _>>()?;
        take(&group).map_err(|cause| DumpError::Invalid {
            place,
            fault: DumpFault::NotARecord { words: group, cause },
        })?;
    }
    Ok(())
}

fn show(words: &[u32]) -> String {
    words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for DumpPlace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Byte(offset) => write!(formatter, "byte {offset}"),
        }
    }
}
