//! The page's tables.

use std::io::{self, Write};

use super::scale::Scale;
use super::text::{Escaped, grouped};
use crate::insights::Matrix;
use crate::write::findings::{Cell, Finding};

/// The most sources and destinations in the matrix.
const MATRIX_SIDE: usize = 32;

/// A row ends in a bar if `bars` has a length for it.
pub fn write_finding(finding: &Finding, bars: &[u64], out: &mut impl Write) -> io::Result<()> {
    let (initial, rest) = finding.summary.split_at(1);
    writeln!(out, "<h2>{}</h2><p>{}{}.</p>", finding.title, initial.to_uppercase(), Escaped(rest))?;
    if finding.headings.is_empty() {
        return Ok(());
    }
    write!(out, "<div class=scroll tabindex=0><table><tr>")?;
    for (column, heading) in finding.headings.iter().enumerate() {
        let class = if finding.is_text(column) { " class=text" } else { "" };
        write!(out, "<th{class}>{heading}")?;
    }
    if !bars.is_empty() {
        write!(out, "<th>")?;
    }
    let longest = bars.iter().copied().fold(1, u64::max) as f64;
    for (index, row) in finding.rows.iter().enumerate() {
        write!(out, "\n<tr>")?;
        for cell in row {
            match cell {
                Cell::Count(count) => write!(out, "<td>{}", grouped(*count)),
                Cell::Figure(figure) => write!(out, "<td>{}", Escaped(figure)),
                Cell::Text(text) => write!(out, "<td class=text>{}", Escaped(text)),
            }?;
        }
        if let Some(&length) = bars.get(index) {
            let percent = 100.0 * length as f64 / longest;
            write!(out, "<td class=bar><div style=\"width:{percent:.1}%\"></div>")?;
        }
    }
    writeln!(out, "</table></div>")?;
    finding.remarks.iter().try_for_each(|remark| writeln!(out, "<p>{}</p>", Escaped(remark)))
}

pub(super) fn write_matrix(matrix: &Matrix, out: &mut impl Write) -> io::Result<()> {
    if !matrix.has_traffic_to_compare() {
        return Ok(());
    }
    let (sources, destinations, is_whole) = matrix.busiest(MATRIX_SIDE);
    let scale = Scale::fitting(matrix.0.values().copied());
    let part = if is_whole { "" } else { " Only the busiest are shown; JSON has them all." };
    writeln!(out, "<h2>Traffic</h2><p>Accesses by source and destination.{part}</p>")?;
    write!(out, "<div class=scroll tabindex=0><table><tr><th>src")?;
    destinations.iter().try_for_each(|dst| write!(out, "<th>to {dst}"))?;
    for &src in &sources {
        write!(out, "\n<tr><td>{src}")?;
        for &dst in &destinations {
            match matrix.count(src, dst) {
                0 => write!(out, "<td>0"),
                count => write!(out, "<td class=h{}>{}", scale.shade(count), grouped(count)),
            }?;
        }
    }
    writeln!(out, "</table></div>")
}
