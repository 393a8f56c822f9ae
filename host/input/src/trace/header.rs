//! What the columns of a CSV trace hold.

use hsc_host::{TimeUnit, text};

use super::error::TraceFault;
use super::fields::Fields;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The endings of a time column's name, and their length as a power of ten of femtoseconds.
const TIME_UNITS: [(&str, u32); 5] = [("ps", 3), ("ns", 6), ("us", 9), ("ms", 12), ("s", 15)];
/// The decimal places that are kept of times that have a fraction.
const PLACES: u32 = 6;
/// Beside one of these, `size` may be AXI's: a beat's bytes, or their logarithm.
const BURST_NAMES: [&str; 8] =
    ["len", "length", "axlen", "arlen", "awlen", "burst", "burstlength", "beats"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Source,
    Destination,
    Address,
    Type,
    Time,
    Thread,
    Size,
}

impl Column {
    pub const COUNT: usize = Self::Size as usize + 1;
    /// The columns by which a header is known. A title may well speak of sizes.
    const TELLING: [Self; 6] =
        [Self::Source, Self::Destination, Self::Address, Self::Type, Self::Time, Self::Thread];

    /// Its own name first. An unknown column is ignored, so the usual others must be known.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Source => &["src", "source", "srcid", "sourceid", "srcnode", "sourcenode"],
            Self::Destination => &[
                "dst",
                "dest",
                "destination",
                "dstid",
                "destid",
                "destinationid",
                "dstnode",
                "destnode",
                "destinationnode",
            ],
            Self::Address => &["address", "addr"],
            Self::Type => &["type", "op", "operation"],
            Self::Time => &["time"],
            Self::Thread => &["thread", "tid", "threadid"],
            Self::Size => &["bytes", "nbytes", "numbytes", "bytecount", "sizebytes", "sizeinbytes"],
        }
    }

    /// Names that count only where none of [`names`](Self::names) is there.
    fn loose_names(self) -> &'static [&'static str] {
        match self {
            Self::Source => &["from", "initiator", "master", "cpu", "core"],
            Self::Destination => &["to", "target", "slave"],
            Self::Address => &[
                "adr",
                "vaddr",
                "paddr",
                "memaddr",
                "memoryaddress",
                "byteaddress",
                "virtualaddress",
                "physicaladdress",
            ],
            Self::Type => &[
                "rw",
                "readwrite",
                "kind",
                "access",
                "accesstype",
                "optype",
                "transactiontype",
                "cmd",
                "command",
            ],
            Self::Time => &["timestamp", "cycle", "cycles", "tick", "ticks"],
            Self::Thread => &[],
            Self::Size => &["size", "accesssize", "transfersize", "length"],
        }
    }

    fn is_among(self, name: &str, names: &[&str]) -> bool {
        names.contains(&name)
            || (self == Self::Time
                && time_unit(name).is_some_and(|(stem, _)| names.contains(&stem)))
    }
}

pub(super) struct Header {
    pub separator: u8,
    /// What each field holds.
    pub columns: Vec<Option<Column>>,
    names: Vec<String>,
}

impl Header {
    /// How many of a line's fields are names of columns.
    pub fn known_columns(line: &[u8]) -> usize {
        known_columns(line, separator_of(line))
    }

    pub fn read(line: &[u8], notes: &mut Vec<String>) -> Result<Self, TraceFault> {
        let separator = separator_of(line);
        let names: Vec<_> =
            Fields::new(line, separator).map(|name| name.map(plain)).collect::<Result<_, _>>()?;
        let mut columns = vec![None; names.len()];
        let among = |column: Column, known| -> Vec<usize> {
            (0..names.len()).filter(|&place| column.is_among(&names[place], known)).collect()
        };
        let named = |column: Column| among(column, column.names());
        for column in Column::TELLING {
            let name = column.names()[0];
            let mut places = named(column);
            let is_loose = places.is_empty();
            match column {
                Column::Thread if !named(Column::Source).is_empty() => continue,
                Column::Source if is_loose && !named(Column::Thread).is_empty() => continue,
                _ if is_loose => places = among(column, column.loose_names()),
                _ => {}
            }
            match places[..] {
                [] if matches!(column, Column::Address | Column::Type) => {
                    let header = text::excerpt(line.trim_ascii());
                    return Err(TraceFault::MissingColumn { header, column: name });
                }
                [] => {}
                [_, _, ..] if column != Column::Time => {
                    return Err(TraceFault::RepeatedColumn(name));
                }
                [place, ..] => {
                    columns[place] = Some(column);
                    if is_loose {
                        notes.push(format!("The column `{}` was read as `{name}`.", names[place]));
                    }
                }
            }
        }
        if let Some(place) = size_place(&names, notes) {
            columns[place] = Some(Column::Size);
        }
        Ok(Self { separator, columns, names })
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&found| found == Some(column))
    }

    /// Whether a line is this header again, as in files that were joined.
    pub fn is_repeated_by(&self, line: &[u8]) -> bool {
        Fields::new(line, self.separator).flatten().map(plain).eq(self.names.iter().cloned())
    }

    /// The unit of the time column, and the decimal places of its values that make one.
    pub fn time_scale(&self, has_fractions: bool) -> Option<(TimeUnit, u32)> {
        let places = if has_fractions { PLACES } else { 0 };
        Some(match time_unit(&self.names[self.place(Column::Time)?]) {
            Some((_, power)) => {
                let places = places.min(power);
                (TimeUnit::Femtoseconds(10u64.pow(power - places)), places)
            }
            None => (TimeUnit::Ticks, places),
        })
    }
}

/// Counts do not need sizes, so doubt about them gives a note and no error.
fn size_place(names: &[String], notes: &mut Vec<String>) -> Option<usize> {
    let among = |known: &[&str]| -> Vec<usize> {
        (0..names.len()).filter(|&place| known.contains(&&*names[place])).collect()
    };
    let mut places = among(Column::Size.names());
    if places.is_empty() {
        places = among(Column::Size.loose_names());
        let first = *places.first()?;
        places.extend(among(&BURST_NAMES).into_iter().filter(|&place| place != first));
    }
    let [first, second, ..] = places[..] else { return places.first().copied() };
    notes.push(format!(
        "The columns `{}` and `{}` leave a transfer's bytes in doubt, so they are not known; call just one column `bytes`.",
        names[first], names[second]
    ));
    None
}

/// A name without its case, spaces and punctuation.
fn plain(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name).replace(['µ', 'μ'], "u");
    name.to_ascii_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

fn time_unit(name: &str) -> Option<(&str, u32)> {
    TIME_UNITS.into_iter().find_map(|(unit, power)| {
        name.strip_suffix(unit)
            .filter(|&stem| matches!(stem, "time" | "timestamp"))
            .map(|stem| (stem, power))
    })
}

fn known_columns(line: &[u8], separator: u8) -> usize {
    let is_known = |name: &String| {
        (Column::TELLING.into_iter()).any(|column| {
            column.is_among(name, column.names()) || column.is_among(name, column.loose_names())
        })
    };
    Fields::new(line, separator).flatten().map(plain).filter(is_known).count()
}

fn separator_of(header: &[u8]) -> u8 {
    // Reversed, because the last of equals wins and the comma should.
    let candidates = SEPARATORS.into_iter().rev();
    candidates.max_by_key(|&separator| known_columns(header, separator)).unwrap_or(b',')
}
