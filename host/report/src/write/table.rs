//! Columns that are as wide as their contents.

use std::borrow::Borrow;
use std::fmt;
use std::io::{self, Write};

use hsc_host::text::printable;

/// One column: its heading, and how a row gives its cell.
pub struct Column<'a, Row> {
    heading: String,
    to_the_right: bool,
    cell: Box<dyn Fn(&Row) -> String + 'a>,
}

impl<'a, Row> Column<'a, Row> {
    pub fn number<T: ToString>(heading: impl Into<String>, cell: impl Fn(&Row) -> T + 'a) -> Self {
        Self {
            heading: heading.into(),
            to_the_right: true,
            cell: Box::new(move |row| cell(row).to_string()),
        }
    }

    /// Its cells may come from a user's file.
    pub fn text<T: ToString>(heading: &'static str, cell: impl Fn(&Row) -> T + 'a) -> Self {
        let cell = move |row: &Row| printable(&cell(row).to_string());
        Self { to_the_right: false, ..Self::number(heading, cell) }
    }

    /// The column `src`, whose cells are text if sources have names.
    pub(super) fn source(has_names: bool, label: impl Fn(&Row) -> String + 'a) -> Self {
        Self { to_the_right: !has_names, ..Self::number("src", label) }
    }
}

/// Goes over the rows twice, so that a long table is never in memory as text.
pub fn write_table<Row>(
    out: &mut impl Write,
    columns: &[Column<Row>],
    rows: impl Iterator<Item: Borrow<Row>> + Clone,
) -> io::Result<()> {
    let width_of = |column: &Column<Row>| {
        let cells = rows.clone().map(|row| (column.cell)(row.borrow()).chars().count());
        cells.fold(column.heading.len(), usize::max)
    };
    let widths: Vec<usize> = columns.iter().map(width_of).collect();
    let mut write_row = |cell_of: &dyn Fn(&Column<Row>) -> String| {
        let cells = columns.iter().zip(&widths).map(|(column, &width)| match column.to_the_right {
            true => format!("{:>width$}", cell_of(column)),
            false => format!("{:<width$}", cell_of(column)),
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    write_row(&|column| column.heading.clone())?;
    rows.clone().try_for_each(|row| write_row(&|column| (column.cell)(row.borrow())))
}

/// Shows a value, or nothing.
pub(super) struct Blank<T>(pub Option<T>);

impl<T: fmt::Display> fmt::Display for Blank<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |value| value.fmt(formatter))
    }
}

pub fn plural(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
