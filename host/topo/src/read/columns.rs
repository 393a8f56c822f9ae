//! The header of a traffic matrix, and the cells of its rows.

use super::{MOST_FIELDS, ReadFault};
use crate::traffic::Unit;
use crate::value::ValueError;

/// What a header says.
pub(super) struct Columns {
    pub unit: Unit,
    /// The table is a report of ours, in which `bytes` is the size of a range.
    pub is_report: bool,
    /// `None` stands for any white space.
    pub separator: Option<char>,
    pub count: usize,
    /// Of the source, the destination and the amount.
    pub places: [usize; 3],
}

impl Columns {
    /// If the line names `src`, `dst`, and `bytes` or `transactions`, in any order among others.
    pub fn of_header(line: &str) -> Result<Option<Self>, ReadFault> {
        let separator = separator(line);
        let names = cells(line, separator);
        let place = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let has = |wanted| place(wanted).is_some();
        let (Some(src), Some(dst)) = (place("src"), place("dst")) else { return Ok(None) };
        let is_report = has("count") && (has("address") || has("locks") || has("records"));
        let amount = if !is_report {
            let mut units = [Unit::Bytes, Unit::Transactions].into_iter();
            units.find_map(|unit| Some((unit, place(unit.name())?)))
        } else if has("bytes") && !has("share") {
            place("count").map(|count| (Unit::Transactions, count))
        } else {
            // Text shows only the first ranges, and records have twice what both ends saw.
            return Err(ReadFault::NotTraffic("a table of records, of changes or of top ranges"));
        };
        let count = names.len();
        Ok(amount.map(|(unit, amount)| Self {
            unit,
            is_report,
            separator,
            count,
            places: [src, dst, amount],
        }))
    }

    /// The cells of the source, the destination and the amount.
    pub fn pick<'a>(&self, line: &str, cells: &[&'a str]) -> Result<[&'a str; 3], ValueError> {
        // An unquoted `1,000` would otherwise be read as 1.
        if cells.len() > self.count || self.places.iter().any(|&place| place >= cells.len()) {
            let wanted = format!("a row of {} cells, as the header has", self.count);
            return Err(ValueError::new(line, wanted));
        }
        Ok(self.places.map(|place| cells[place]))
    }
}

pub(super) fn separator(line: &str) -> Option<char> {
    [';', '\t', ',', '|'].into_iter().find(|&it| line.contains(it))
}

/// Without the empty ones at the end, which spreadsheets add.
pub(super) fn cells(line: &str, separator: Option<char>) -> Vec<&str> {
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
