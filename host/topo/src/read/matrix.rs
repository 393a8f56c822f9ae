//! A traffic matrix as CSV, which any profiler's output can be turned into.

use std::collections::VecDeque;

use super::columns::{Columns, cells, separator};
use super::source::Line;
use super::{ReadFault, uncommented};
use crate::traffic::{Traffic, Unit, rank};
use crate::value::ValueError;

/// Of the lines above the header that might be rows, so many are kept, each up to so long.
const KEPT_LINES: usize = 64;
const LONGEST_KEPT: usize = 64 << 10;
/// The digits of a whole number that a double is sure to keep.
const DOUBLE_DIGITS: i32 = 15;

const REPORT: &str = "a report's CSV does not say whether events were lost, or seen by both ends: \
                      give the captures.";
const UNPLACED: &str = "coarse counts without a destination are left out.";
const ROUNDED: &str = "a number has an exponent in place of its last digits, as when a \
                       spreadsheet rounds it: save the numbers in plain digits.";
const CUT_OFF: &str = "the last row is short and has no line end, as when a file is cut off: copy \
                       it again, or end the line if it is whole.";

/// A file so far.
#[derive(Default)]
pub(super) struct Matrix<'a> {
    name: &'a str,
    /// With its line.
    header: Option<(u64, Columns)>,
    /// Until a row follows, a comment that seemed a header may be a sentence about one.
    is_settled: bool,
    above_header: VecDeque<(u64, String)>,
    /// The longest cells so far, of the source, the destination and the amount.
    widths: [usize; 3],
}

impl<'a> Matrix<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }

    /// The header's line, and what it says that the rows count.
    pub fn header(&self) -> Option<(u64, Unit)> {
        self.header.as_ref().map(|(line, columns)| (*line, columns.unit))
    }

    pub fn has_rows(&self) -> bool {
        self.widths != [0; 3]
    }

    pub fn read_line(&mut self, line: Line, traffic: &mut Traffic) -> Result<(), ReadFault> {
        let text = uncommented(line.text);
        // Files that were joined repeat their header, and NumPy writes one as a comment.
        let might_be_header = line.text.bytes().any(|byte| byte.eq_ignore_ascii_case(&b's'));
        if might_be_header && self.take_header(line, text.is_empty(), traffic)? {
            return Ok(());
        }
        if self.header.is_some() {
            return self.read_row(Line { text, ..line }, traffic);
        }
        let cells = cells(text, separator(text));
        if text.len() <= LONGEST_KEPT && cells.iter().filter(|it| is_number(it)).count() >= 3 {
            self.above_header.truncate(KEPT_LINES);
            self.above_header.push_front((line.number, text.to_owned()));
        }
        Ok(())
    }

    fn take_header(
        &mut self,
        line: Line,
        is_comment: bool,
        traffic: &mut Traffic,
    ) -> Result<bool, ReadFault> {
        let new = match Columns::of_header(line.text.trim_start_matches(['#', ' '])) {
            Ok(Some(new)) => new,
            Err(fault) if !is_comment => return Err(fault),
            _ => return Ok(false),
        };
        if let Some((first, old)) = self.header.as_ref().filter(|_| self.is_settled) {
            if is_comment && (new.separator, new.count) != (old.separator, old.count) {
                return Ok(false);
            }
            if new.unit != old.unit {
                let first = format!("the table on line {first}");
                return Err(ReadFault::Mixed(new.unit.table(), first, old.unit.table()));
            }
        }
        let is_row = |text: &str| {
            let picked = new.pick(text, &cells(text, new.separator));
            picked.is_ok_and(|picked| picked.into_iter().all(is_number))
        };
        if let Some((row, _)) = self.above_header.iter().find(|(_, text)| is_row(text)) {
            return Err(ReadFault::RowAboveHeader(*row));
        }
        if new.is_report {
            traffic.doubt(self.name, REPORT);
        }
        self.is_settled |= !is_comment;
        self.header = Some((line.number, new));
        Ok(true)
    }

    fn read_row(&mut self, line: Line, traffic: &mut Traffic) -> Result<(), ReadFault> {
        let Some((_, columns)) = &self.header else { return Ok(()) };
        let cells = cells(line.text, columns.separator);
        if cells.is_empty() {
            return Ok(());
        }
        let picked @ [from, to, amount] = columns.pick(line.text, &cells)?;
        // A static counter's row starts with empty cells, of which trimming leaves no tabs.
        let is_shifted = columns.separator == Some('\t') && amount.is_empty();
        if columns.is_report && to.is_empty() && (from.is_empty() || is_shifted) {
            return Ok(());
        }
        // So does a last-resort row, after its source: nobody knows where those events went.
        if columns.is_report && cells.get(1..4).is_some_and(|place| place == [""; 3]) {
            traffic.doubt(self.name, UNPLACED);
            return Ok(());
        }
        let mut doubt = |cause| traffic.doubt(format_args!("{}:{}", self.name, line.number), cause);
        let mut number = |cell, what| {
            let (number, is_rounded) = whole(cell, what)?;
            if is_rounded {
                doubt(ROUNDED);
            }
            Ok::<_, ValueError>(number)
        };
        let (from, to) = (rank(number(from, "a rank")?)?, rank(number(to, "a rank")?)?);
        let amount = number(amount, "an amount")?;
        let mut is_short =
            cells.len() < columns.count && line.text.ends_with(cells[cells.len() - 1]);
        for ((cell, width), place) in picked.iter().zip(&mut self.widths).zip(columns.places) {
            is_short |= place + 1 == cells.len() && cell.len() < *width;
            *width = cell.len().max(*width);
        }
        if line.is_open && is_short {
            doubt(CUT_OFF);
        }
        self.is_settled = true;
        Ok(traffic.add(from, to, amount)?)
    }
}

fn is_number(cell: &str) -> bool {
    whole(cell, "").is_ok()
}

/// A number, and whether it may be rounded: `1.23E+11` may, and NumPy's `5.000000e+03` is not.
/// pandas writes `5000.0`, but `5.000` and `5,000` could each be either of two.
fn whole(cell: &str, what: &str) -> Result<(u64, bool), ValueError> {
    let from_float = || {
        let (mantissa, exponent) = cell.split_once(['e', 'E'])?;
        let (number, exponent): (f64, i32) = (cell.parse().ok()?, exponent.parse().ok()?);
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let is_rounded = exponent > decimals as i32 || number >= 10f64.powi(DOUBLE_DIGITS);
        let is_whole = number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number);
        is_whole.then_some((number as u64, is_rounded))
    };
    let plain = cell.strip_suffix(".0").unwrap_or(cell).parse().ok();
    plain.map(|number| (number, false)).or_else(from_float).ok_or_else(|| {
        let advice = "give a whole number in plain digits, with no separator of thousands";
        ValueError::new(cell, format!("{what}: {advice}"))
    })
}
