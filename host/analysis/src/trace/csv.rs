//! The native trace: a header that names `address`, `type` and optionally `src`, `dst` and `time`.

use std::io::{self, Write};

use hsc_host::{Batch, ByteAddress, Event, StatIndex, TransactionType, text};

use super::context::Remark;
use super::fields::Fields;
use super::header::{Column, Header};
use super::words::{fixed_point, is_any, operation};
use super::{Context, LineParser, Radix, TraceFault};

/// More spellings of a type than a real trace has; further ones are parsed each time.
const REMEMBERED_TYPES: usize = 32;

type Cells<'a> = [&'a [u8]; Column::ALL.len()];

pub(super) struct Csv {
    header: Header,
    /// The decimal places that are kept of a time.
    places: u32,
    types: Vec<Spelling>,
}

/// A type as the trace writes it. Its first eight bytes are compared as one word.
struct Spelling {
    head: u64,
    mask: u64,
    text: Box<[u8]>,
    transaction: TransactionType,
}

impl Csv {
    /// The first `rows` show whether the times are numbers, and whether they have fractions.
    pub fn new<'a>(
        header: &[u8],
        rows: impl Iterator<Item = &'a [u8]>,
        context: &mut Context,
    ) -> Result<Self, TraceFault> {
        let header = Header::read(header, &mut context.facts.notes)?;
        let mut csv = Self { header, places: 0, types: Vec::new() };
        let Some(place) = csv.header.place(Column::Time) else { return Ok(csv) };
        let times: Vec<_> = rows
            .filter_map(|row| Some(csv.cells(row).ok()??[Column::Time as usize]))
            .filter(|time| fixed_point(time, 0).is_some())
            .collect();
        let has_fractions = times.iter().any(|time| text::number(time).is_none());
        match csv.header.time_scale(has_fractions).filter(|_| !times.is_empty()) {
            Some((unit, places)) => {
                if unit == hsc_host::TimeUnit::Ticks && has_fractions {
                    context.facts.notes.push("The times have fractions and no unit, so a tick is a millionth; a name such as time_s gives them one.".into());
                }
                (context.facts.time_unit, csv.places) = (Some(unit), places);
            }
            None => {
                context
                    .facts
                    .notes
                    .push("The time column holds no plain numbers, and was left out.".into());
                csv.header.columns[place] = None;
            }
        }
        Ok(csv)
    }

    /// The row's cells in the order of [`Column::ALL`], or `None` for a blank row.
    fn cells<'a>(&self, line: &'a [u8]) -> Result<Option<Cells<'a>>, TraceFault> {
        let columns = &self.header.columns;
        let mut cells = Cells::default();
        let (mut found, mut filled) = (0, 0);
        for field in Fields::new(line, self.header.separator) {
            let field = field?;
            if let Some(&Some(column)) = columns.get(found) {
                cells[column as usize] = field;
            }
            found += 1;
            if !field.is_empty() {
                filled = found;
            }
        }
        let expected = columns.len();
        let cut_short = columns.iter().skip(found).any(Option::is_some);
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

    fn transaction(&mut self, cell: &[u8]) -> Result<TransactionType, TraceFault> {
        if let Some(known) = self.types.iter().find(|known| *known.text == *cell) {
            return Ok(known.transaction);
        }
        let transaction = match operation(cell) {
            Some(transaction) => transaction,
            None => String::from_utf8_lossy(cell).parse()?,
        };
        // A separator in it was between quotes, and means something else without them.
        if self.types.len() < REMEMBERED_TYPES && !cell.contains(&self.header.separator) {
            let word = |bytes: &[u8]| {
                bytes.iter().take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
            };
            let (head, mask) = (word(cell), word(&[0xff; 8][..cell.len().min(8)]));
            self.types.push(Spelling { head, mask, text: cell.into(), transaction });
        }
        Ok(transaction)
    }

    #[inline]
    fn leading_type<'a>(&self, text: &'a [u8]) -> Option<(TransactionType, &'a [u8])> {
        let head = u64::from_le_bytes(*text.first_chunk()?);
        self.types.iter().filter(|known| head & known.mask == known.head).find_map(|known| {
            let (cell, rest) = text.split_at_checked(known.text.len())?;
            let is_whole =
                self.ends_cell(*rest.first()?) && (cell.len() <= 8 || *cell == *known.text);
            is_whole.then_some((known.transaction, rest))
        })
    }

    #[inline]
    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.header.separator || byte == b'\n' || byte == b'\r'
    }

    fn read_row(
        &mut self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        let Some([src, dst, address, transaction, time, thread]) = self.cells(line)? else {
            return Ok(());
        };
        match fixed_point(time, self.places) {
            Some(time) => batch.set_time(time),
            None if time.is_empty() => {}
            None => context.remark(Remark::UnreadableTime, |line| {
                format!("Rows whose time is no plain number, first on line {line}, got the time of the row before.")
            }),
        }
        if is_any(transaction, &["global"]) {
            let number = context.address_in(Radix::Decimal, address)?;
            batch.push_global(StatIndex::new(number).ok_or(TraceFault::Global(number))?);
            return Ok(());
        }
        let address = ByteAddress::new(context.address(address)?).to_word();
        let transaction = self.transaction(transaction)?;
        let source = match id(Column::Source, src)? {
            _ if self.header.place(Column::Thread).is_some() => {
                context.source_of(Some(id(Column::Thread, thread)?))?
            }
            _ if context.options.merge_sources => 0,
            source => u16::try_from(source).map_err(|_| TraceFault::WideSource(source))?,
        };
        let destination = id(Column::Destination, dst)?
            .try_into()
            .map_err(|_| not_an_id(Column::Destination, dst))?;
        batch.push(Event::new(source, destination, address, transaction), context.line);
        Ok(())
    }
}

impl LineParser for Csv {
    #[inline]
    fn parse_clean(
        &mut self,
        unread: &[u8],
        context: &Context,
        batch: &mut Batch,
    ) -> Option<usize> {
        let (mut src, mut dst, mut address, mut time, mut transaction) = (0, 0, 0, None, None);
        let mut rest = unread;
        for (place, column) in self.header.columns.iter().enumerate() {
            if place > 0 {
                rest = rest.strip_prefix(&[self.header.separator])?;
            }
            match column {
                Some(Column::Source) => (src, rest) = text::leading_decimal(rest)?,
                Some(Column::Destination) => (dst, rest) = text::leading_decimal(rest)?,
                Some(Column::Address) => (address, rest) = leading_address(rest, context)?,
                Some(Column::Type) => {
                    (transaction, rest) =
                        self.leading_type(rest).map(|(found, rest)| (Some(found), rest))?
                }
                Some(Column::Time) if self.places == 0 => {
                    (time, rest) =
                        text::leading_decimal(rest).map(|(found, rest)| (Some(found), rest))?
                }
                Some(Column::Time | Column::Thread) => return None,
                None => {
                    rest = &rest[rest
                        .iter()
                        .position(|&byte| self.ends_cell(byte) || b"\"#".contains(&byte))?..]
                }
            }
        }
        let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = rest else { return None };
        let src = if context.options.merge_sources { 0 } else { src.try_into().ok()? };
        let event = Event::new(
            src,
            dst.try_into().ok()?,
            ByteAddress::new(address).to_word(),
            transaction?,
        );
        if let Some(time) = time {
            batch.set_time(time);
        }
        batch.push(event, context.line);
        Some(unread.len() - rest.len())
    }

    fn parse(
        &mut self,
        line: &[u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> Result<(), TraceFault> {
        self.read_row(line, context, batch)
            .or_else(|fault| if self.header.is_repeated_by(line) { Ok(()) } else { Err(fault) })
    }

    /// `#REF!` is a spreadsheet's broken cell, and `#7` may be a row's label.
    fn is_comment(&self, line: &[u8]) -> bool {
        matches!(line, [b'#'] | [b'#', b' ' | b'#', ..])
    }

    fn ends_in_address(&self, _: &[u8]) -> bool {
        self.header.columns.last() == Some(&Some(Column::Address))
    }
}

#[inline]
fn leading_address<'a>(text: &'a [u8], context: &Context) -> Option<(u64, &'a [u8])> {
    match (text, context.options.radix) {
        ([b'0', b'x', digits @ ..], _) | (digits, Some(Radix::Hex)) => text::leading_hex(digits),
        (_, Some(Radix::Decimal)) => text::leading_decimal(text),
        ([b'1'..=b'9', ..], None) => text::leading_decimal(text),
        _ => None,
    }
}

/// Writes events as a native trace.
pub fn write_csv(events: &[Event], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "src,dst,address,type")?;
    events.iter().try_for_each(|Event { src, dst, address, transaction }| {
        writeln!(out, "{src},{dst},{},{transaction}", address.to_bytes())
    })
}

fn id(column: Column, cell: &[u8]) -> Result<u64, TraceFault> {
    // A column with an empty cell comes out of pandas as 1.0, 2.0.
    let digits = cell.strip_suffix(b".0").unwrap_or(cell);
    if cell.is_empty() {
        Ok(0)
    } else {
        text::number(digits).ok_or_else(|| not_an_id(column, cell))
    }
}

fn not_an_id(column: Column, cell: &[u8]) -> TraceFault {
    TraceFault::Id { column: column.names()[0], value: text::excerpt(cell) }
}
