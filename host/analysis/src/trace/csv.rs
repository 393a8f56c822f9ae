//! The native trace: a header that names `address`, `type` and optionally `src` and `dst`.

use std::io::{self, Write};

use hsc_host::{Batch, ByteAddress, Event, StatIndex, TransactionType, text};

use super::fields::Fields;
use super::{LineParser, TraceFault, TraceOptions};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// More spellings of a type than a real trace has; further ones are parsed each time.
const REMEMBERED_TYPES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Source,
    Destination,
    Address,
    Type,
}

impl Column {
    const ALL: [Self; 4] = [Self::Source, Self::Destination, Self::Address, Self::Type];

    /// Its own name first. An unknown column is ignored, so the usual others must be known.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Source => &["src", "source"],
            Self::Destination => &["dst", "dest", "destination"],
            Self::Address => &["address", "addr"],
            Self::Type => &["type", "op", "operation"],
        }
    }

    fn named(name: &[u8]) -> Option<Self> {
        let is_name = |known: &&str| known.as_bytes().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(|column| column.names().iter().any(is_name))
    }
}

pub(super) struct Csv {
    separator: u8,
    /// What each of the header's fields holds. Empty until the header has been read.
    columns: Vec<Option<Column>>,
    header_line: u64,
    merge_sources: bool,
    types: Vec<(Box<[u8]>, TransactionType)>,
}

impl Csv {
    /// A parser that skips what stands above `header_line`.
    pub fn new(header_line: u64, options: &TraceOptions) -> Self {
        Self {
            separator: b',',
            columns: Vec::new(),
            header_line,
            merge_sources: options.merge_sources,
            types: Vec::new(),
        }
    }

    /// How many of a line's fields are names of columns.
    pub fn known_columns(line: &[u8]) -> usize {
        known_columns(line, separator_of(line))
    }

    fn read_header(&mut self, line: &[u8]) -> Result<(), TraceFault> {
        self.separator = separator_of(line);
        let names = Fields::new(line, self.separator).map(|name| name.map(Column::named));
        self.columns = names.collect::<Result<_, _>>()?;
        for column in Column::ALL {
            let name = column.names()[0];
            match self.columns.iter().filter(|&&found| found == Some(column)).count() {
                0 if matches!(column, Column::Address | Column::Type) => {
                    let header = text::excerpt(line.trim_ascii());
                    return Err(TraceFault::MissingColumn { header, column: name });
                }
                0 | 1 => {}
                _ => return Err(TraceFault::RepeatedColumn(name)),
            }
        }
        Ok(())
    }

    /// The row's cells in the order of [`Column::ALL`], or `None` for a blank row.
    #[inline]
    fn cells<'a>(&self, line: &'a [u8]) -> Result<Option<[&'a [u8]; 4]>, TraceFault> {
        let mut cells: [&[u8]; 4] = [b""; 4];
        let (mut found, mut filled) = (0, 0);
        for field in Fields::new(line, self.separator) {
            let field = field?;
            if let Some(&Some(column)) = self.columns.get(found) {
                cells[column as usize] = field;
            }
            found += 1;
            if !field.is_empty() {
                filled = found;
            }
        }
        let expected = self.columns.len();
        let cut_short = self.columns.iter().skip(found).any(Option::is_some);
        match filled {
            0 => Ok(None),
            _ if filled <= expected && !cut_short => Ok(Some(cells)),
            _ => Err(TraceFault::FieldCount {
                row: text::excerpt(line.trim_ascii()),
                found,
                expected,
            }),
        }
    }

    #[inline]
    fn source(&self, cell: &[u8]) -> Result<u16, TraceFault> {
        match id(cell) {
            Some(_) if self.merge_sources => Ok(0),
            Some(source) => u16::try_from(source).map_err(|_| TraceFault::WideSource(source)),
            None => Err(not_an_id(Column::Source, cell)),
        }
    }

    #[inline]
    fn transaction(&mut self, cell: &[u8]) -> Result<TransactionType, TraceFault> {
        if let Some(&(_, known)) = self.types.iter().find(|(spelling, _)| **spelling == *cell) {
            return Ok(known);
        }
        let transaction = String::from_utf8_lossy(cell).parse()?;
        if self.types.len() < REMEMBERED_TYPES {
            self.types.push((cell.into(), transaction));
        }
        Ok(transaction)
    }
}

impl LineParser for Csv {
    #[inline]
    fn parse(&mut self, line: &[u8], number: u64, batch: &mut Batch) -> Result<(), TraceFault> {
        if number <= self.header_line {
            return if number == self.header_line { self.read_header(line) } else { Ok(()) };
        }
        let Some([src, dst, address, transaction]) = self.cells(line)? else {
            return Ok(());
        };
        let address =
            text::number(address).ok_or_else(|| TraceFault::Address(text::excerpt(address)))?;
        if transaction.eq_ignore_ascii_case(b"global") {
            batch.push_global(StatIndex::new(address).ok_or(TraceFault::Global(address))?);
            return Ok(());
        }
        let event = Event::new(
            self.source(src)?,
            (id(dst).and_then(|id| id.try_into().ok()))
                .ok_or_else(|| not_an_id(Column::Destination, dst))?,
            ByteAddress::new(address).to_word(),
            self.transaction(transaction)?,
        );
        batch.push(event, number);
        Ok(())
    }
}

/// Writes events as a native trace.
pub fn write_csv(events: &[Event], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{}", Column::ALL.map(|column| column.names()[0]).join(","))?;
    events.iter().try_for_each(|Event { src, dst, address, transaction }| {
        writeln!(out, "{src},{dst},{},{transaction}", address.to_bytes())
    })
}

fn known_columns(line: &[u8], separator: u8) -> usize {
    Fields::new(line, separator).flatten().filter_map(Column::named).count()
}

fn separator_of(header: &[u8]) -> u8 {
    // Reversed, because the last of equals wins and the comma should.
    let candidates = SEPARATORS.into_iter().rev();
    candidates.max_by_key(|&separator| known_columns(header, separator)).unwrap_or(b',')
}

#[inline]
fn id(cell: &[u8]) -> Option<u64> {
    if cell.is_empty() { Some(0) } else { text::number(cell) }
}

fn not_an_id(column: Column, cell: &[u8]) -> TraceFault {
    TraceFault::Id { column: column.names()[0], value: text::excerpt(cell) }
}
