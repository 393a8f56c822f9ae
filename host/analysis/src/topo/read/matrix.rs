//! A traffic matrix as CSV, which any profiler's output can be turned into.

use super::{MOST_FIELDS, ReadFault};
use crate::topo::traffic::{Traffic, Unit, rank};
use crate::topo::value::ValueError;

/// What a header says.
pub(super) struct Columns {
    pub unit: Unit,
    /// `None` stands for any white space.
    separator: Option<char>,
    count: usize,
    /// Of the source, the destination and the amount.
    places: [usize; 3],
}

impl Columns {
    /// If the line names `src`, `dst`, and `bytes` or `transactions`, in any order among others.
    pub fn of_header(line: &str) -> Option<Self> {
        let separator = [';', '\t', ',', '|'].into_iter().find(|&it| line.contains(it));
        let names = cells(line, separator);
        let place = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let mut units = [Unit::Bytes, Unit::Transactions].into_iter();
        let (unit, amount) = units.find_map(|unit| Some((unit, place(unit.name())?)))?;
        let places = [place("src")?, place("dst")?, amount];
        Some(Self { unit, separator, count: names.len(), places })
    }

    pub fn read_row(&self, line: &str, traffic: &mut Traffic) -> Result<(), ReadFault> {
        let cells = cells(line, self.separator);
        if cells.is_empty() {
            return Ok(());
        }
        // An unquoted `1,000` would otherwise be read as 1.
        if cells.len() > self.count || self.places.iter().any(|&place| place >= cells.len()) {
            let wanted = format!("a row of {} cells, as the header has", self.count);
            return Err(ValueError::new(line, wanted).into());
        }
        let [from, to, amount] = self.places.map(|place| cells[place]);
        let amount = match whole(amount, "an amount") {
            Ok(amount) => amount,
            // Files that were joined repeat their header.
            Err(_) if Self::of_header(line).is_some_and(|it| it.matches(self)) => return Ok(()),
            Err(cause) => return Err(cause.into()),
        };
        Ok(traffic.add(rank(whole(from, "a rank")?)?, rank(whole(to, "a rank")?)?, amount)?)
    }

    fn matches(&self, other: &Self) -> bool {
        (self.unit, self.places) == (other.unit, other.places)
    }
}

/// Also as NumPy and pandas write one: `5e+03` or `5000.0`. But `5.000` could be either of two.
fn whole(cell: &str, what: &str) -> Result<u64, ValueError> {
    let from_float = || {
        let number: f64 = cell.parse().ok().filter(|_| cell.contains(['e', 'E']))?;
        (number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number)).then_some(number as u64)
    };
    let number = cell.strip_suffix(".0").unwrap_or(cell).parse().ok().or_else(from_float);
    number.ok_or_else(|| {
        ValueError::new(cell, format!("{what}: give a whole number in plain digits"))
    })
}

/// Without the empty ones at the end, which spreadsheets add.
fn cells(line: &str, separator: Option<char>) -> Vec<&str> {
    let mut is_quoted = false;
    let splits = |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && separator.map_or(letter.is_whitespace(), |separator| letter == separator)
    };
    let cells =
        line.splitn(MOST_FIELDS, splits).map(|cell| cell.trim().trim_matches(['"', '\'']).trim());
    let mut cells: Vec<&str> =
        cells.filter(|cell| separator.is_some() || !cell.is_empty()).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
