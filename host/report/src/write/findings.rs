//! Symbols and insights as tables of words, which the terminal and the HTML page both show.

use std::io::{self, Write};

use super::table::{Column, plural, write_table};
use crate::insights::{Insights, Matrix, Move, Placement};
use crate::{Report, Size};

/// The most sources and destinations in a terminal's matrix.
const MATRIX_SIDE: usize = 8;

/// A table with a title.
#[derive(Default)]
pub struct Finding {
    pub title: &'static str,
    /// One sentence on what it shows.
    pub summary: String,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
    /// What is left out, and how to read the rest.
    pub remarks: Vec<String>,
}

pub enum Cell {
    Count(u64),
    /// An address, an id or a ratio: set to the right, as it is.
    Figure(String),
    Text(String),
}

impl Cell {
    pub fn figure(value: impl ToString) -> Self {
        Self::Figure(value.to_string())
    }
}

impl Finding {
    pub fn new<T>(
        title: &'static str,
        summary: String,
        headings: &[&'static str],
        (items, top): (&[T], usize),
        row: impl Fn(&T) -> Vec<Cell>,
    ) -> Self {
        let hidden = items.len().saturating_sub(top) as u64;
        let remark = (hidden > 0).then(|| format!("and {}", plural(hidden, "more row")));
        let rows = items.iter().take(top).map(row).collect();
        Self { title, summary, headings: headings.to_vec(), rows, remarks: Vec::from_iter(remark) }
    }

    pub fn is_text(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| matches!(row[column], Cell::Text(_)))
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{}: {}", self.title, self.summary)?;
        let columns = self.headings.iter().enumerate().map(|(index, &heading)| {
            let cell = move |row: &Vec<Cell>| match &row[index] {
                Cell::Count(count) => count.to_string(),
                Cell::Figure(text) | Cell::Text(text) => text.clone(),
            };
            match self.is_text(index) {
                true => Column::text(heading, cell),
                false => Column::number(heading, cell),
            }
        });
        if !self.rows.is_empty() {
            write_table(out, &columns.collect::<Vec<_>>(), self.rows.iter())?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(out, "{remark}"))
    }
}

impl Report {
    /// Writes the tables by name, and those insights that have something to say.
    pub(super) fn write_findings(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        self.name_findings(top).iter().try_for_each(|finding| finding.write_text(out))?;
        let insights = Insights::of(self);
        self.write_matrix(&insights.matrix, out)?;
        self.advice(&insights, top).iter().try_for_each(|finding| finding.write_text(out))
    }

    /// Sharing and placement, where there is any, or where sharing could be hidden.
    pub(super) fn advice(&self, insights: &Insights, top: usize) -> Vec<Finding> {
        let placement = insights.placement.as_ref().filter(|found| !found.moves.is_empty());
        let placement = placement.map(|found| self.placement_finding(found, top));
        self.sharing_finding(insights, top).into_iter().chain(placement).collect()
    }

    fn placement_finding(&self, placement: &Placement, top: usize) -> Finding {
        let row = |advice: &Move| {
            let cells = vec![
                Cell::figure(advice.address),
                Cell::figure(advice.from),
                Cell::figure(advice.to),
                Cell::Count(advice.saved),
            ];
            self.with_names(cells, Some((advice.address.get(), advice.bytes)))
        };
        let summary = format!(
            "moving {} of {} saves {} of {} remote accesses",
            plural(placement.moves.len() as u64, "page"),
            Size(placement.moves[0].bytes),
            placement.saved(),
            placement.remote,
        );
        let headings = self.headings(&["page", "from node", "to node", "saved"]);
        Finding::new("Placement", summary, &headings, (&placement.moves, top), row)
    }

    /// A single row or column says little that the ranges do not, so it is left out.
    fn write_matrix(&self, matrix: &Matrix, out: &mut impl Write) -> io::Result<()> {
        let (sources, destinations, is_whole) = matrix.busiest(MATRIX_SIDE);
        if sources.len() < 2 || destinations.len() < 2 {
            return Ok(());
        }
        let part = if is_whole { "" } else { " (the busiest; JSON has all)" };
        writeln!(out, "\nTraffic: accesses by source and destination{}{part}", matrix.gap())?;
        let mut columns = vec![Column::source(self.has_names(), |&src: &u64| self.label(src))];
        for dst in destinations {
            columns.push(Column::number(format!("to {dst}"), move |&src| matrix.count(src, dst)));
        }
        write_table(out, &columns, sources.iter())
    }
}
