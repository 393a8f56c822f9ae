//! The native trace: a header that names `address`, `type` and optionally `src`, `dst`, `time`
//! and `size`.

use std::io::{self, Write};
use std::sync::Arc;

use hsc_host::{Batch, ByteAddress, Event, StatIndex, TransactionType, text};

use crate::trace::context::{Context, Remark};
use crate::trace::error::TraceFault;
use crate::trace::fields::Fields;
use crate::trace::header::{Column, Header};
use crate::trace::opening::Opening;
use crate::trace::options::Radix;
use crate::trace::outline::Outline;
use crate::trace::parser::{LineParser, Opened, Parsed, Syntax};
use crate::trace::words::{fixed_point, is_any, operation};

pub const CSV: Syntax =
    Syntax { is_table: true, is_typed: true, ..Syntax::new("csv", "0,1,0x1000,read", open) };
pub const TSV: Syntax = Syntax { name: "tsv", ..CSV };

fn open(opening: &Opening, context: &mut Context) -> Opened {
    let position = opening.header().unwrap_or(0);
    let (header, number) = opening.0[position];
    let csv = Csv::new(header, opening.lines().skip(position + 1), context);
    let csv = csv.map_err(|fault| (Some(number), fault))?;
    if let Some(&(row, line)) = opening.0[..position].iter().find(|(it, _)| csv.is_row(it)) {
        let fault = TraceFault::AboveHeader { row: text::excerpt(row), header: number };
        return Err((Some(line), fault));
    }
    Ok((Arc::new(csv), number))
}

type Cells<'a> = [&'a [u8]; Column::COUNT];

struct Csv {
    header: Header,
    /// The decimal places that are kept of a time.
    places: u32,
}

impl Csv {
    /// The first `rows` show whether the times are numbers, and whether they have fractions.
    fn new<'a>(
        header: &[u8],
        rows: impl Iterator<Item = &'a [u8]>,
        context: &mut Context,
    ) -> Result<Self, TraceFault> {
        let header = Header::read(header, &mut context.facts.notes)?;
        context.has_source_column = header.place(Column::Source).is_some();
        context.expect_sizes(header.place(Column::Size).is_some());
        let mut csv = Self { header, places: 0 };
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

    /// Whether a line has an address and a type in their columns, as no title does.
    fn is_row(&self, line: &[u8]) -> bool {
        let fields: Vec<_> = Fields::new(line, self.header.separator).flatten().collect();
        let cell = |column| self.header.place(column).and_then(|place| fields.get(place));
        let is_type = |cell: &&[u8]| is_any(cell, &["global"]) || transaction_named(cell).is_ok();
        !self.is_comment(line)
            && cell(Column::Address).is_some_and(|cell| text::hex(cell).is_some())
            && cell(Column::Type).is_some_and(is_type)
    }

    /// The row's cells in the order of [`Column`], or `None` for a blank row.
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
        let cut_short = columns.iter().skip(found).flatten().any(|&it| it != Column::Size);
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

    fn read_row(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        let Some([src, dst, address, transaction, time, thread, size]) = self.cells(line)? else {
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
        let transaction = transaction_named(transaction)?;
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
        context.push_size(batch, text::number(whole(size)));
        Ok(())
    }
}

impl LineParser for Csv {
    fn parse(&self, line: &[u8], context: &mut Context, batch: &mut Batch) -> Parsed {
        self.read_row(line, context, batch)
            .or_else(|fault| if self.header.is_repeated_by(line) { Ok(()) } else { Err(fault) })
    }

    fn outline<'a>(&self, line: &'a [u8], context: &Context) -> Option<Outline<'a>> {
        let [src, dst, address, transaction, time, thread, size] = self.cells(line).ok()??;
        // An empty cell is thread 0, which a template cannot say.
        if thread.is_empty() && self.header.place(Column::Thread).is_some() {
            return None;
        }
        let (before, after) = line.split_at(line.element_offset(transaction.first()?)?);
        let (src, unused) =
            if context.options.merge_sources { (&[][..], src) } else { (src, &[][..]) };
        let size = context.outlined_size(size);
        let (size, fraction) = size.split_at(whole(size).len());
        Some(Outline {
            address,
            radix: context.options.radix,
            src,
            dst,
            thread,
            time,
            places: self.places,
            size,
            literal: fraction,
            unused,
            loose: [before, &after[transaction.len()..]],
            events: [Some(transaction_named(transaction).ok()?), None],
        })
    }

    /// `#REF!` is a spreadsheet's broken cell, and `#7` may be a row's label.
    fn is_comment(&self, line: &[u8]) -> bool {
        matches!(line, [b'#'] | [b'#', b' ' | b'#', ..])
    }

    fn ends_in_address(&self, _: &[u8]) -> bool {
        self.header.columns.last() == Some(&Some(Column::Address))
    }
}

fn transaction_named(cell: &[u8]) -> Result<TransactionType, TraceFault> {
    operation(cell).map_or_else(|| Ok(String::from_utf8_lossy(cell).parse()?), Ok)
}

/// Writes events as a native trace.
pub fn write_csv(events: &[Event], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "src,dst,address,type")?;
    events.iter().try_for_each(|Event { src, dst, address, transaction }| {
        writeln!(out, "{src},{dst},{},{transaction}", address.to_bytes())
    })
}

/// A column with an empty cell comes out of pandas as 1.0, 2.0.
fn whole(cell: &[u8]) -> &[u8] {
    cell.strip_suffix(b".0").unwrap_or(cell)
}

fn id(column: Column, cell: &[u8]) -> Result<u64, TraceFault> {
    text::number(whole(cell))
        .or(cell.is_empty().then_some(0))
        .ok_or_else(|| not_an_id(column, cell))
}

fn not_an_id(column: Column, cell: &[u8]) -> TraceFault {
    TraceFault::Id { column: column.names()[0], value: text::excerpt(cell) }
}
