//! The page's tables.

use maud::{Markup, html};

use super::scale::Scale;
use super::text::grouped;
use crate::Report;
use crate::insights::Matrix;
use crate::write::findings::{Cell, Finding};

/// The most sources and destinations in the matrix.
const MATRIX_SIDE: usize = 32;

impl Finding {
    /// A row ends in a bar if `bars` has a length for it.
    pub fn html(&self, bars: &[u64]) -> Markup {
        let (initial, rest) = self.summary.split_at(1);
        let longest = bars.iter().copied().fold(1, u64::max) as f64;
        let width = |length: u64| format!("width:{:.1}%", 100.0 * length as f64 / longest);
        let rows = html! {
            tr {
                @for (column, heading) in self.headings.iter().enumerate() {
                    th class=[self.is_text(column).then_some("text")] { (heading) }
                }
                @if !bars.is_empty() { th {} }
            }
            @for (index, row) in self.rows.iter().enumerate() {
                tr {
                    @for cell in row {
                        @match cell {
                            Cell::Count(count) => { td { (grouped(*count)) } }
                            Cell::Figure(figure) => { td { (figure) } }
                            Cell::Text(text) => { td.text { (text) } }
                        }
                    }
                    @if let Some(&bar) = bars.get(index) { td.bar { div style=(width(bar)) {} } }
                }
            }
        };
        html! {
            h2 { (self.title) }
            p { (initial.to_uppercase()) (rest) "." }
            @if !self.headings.is_empty() { div.scroll tabindex="0" { table { (rows) } } }
            @for remark in &self.remarks { p { (remark) } }
        }
    }
}

pub(super) fn matrix(report: &Report, matrix: &Matrix) -> Markup {
    let (sources, destinations, is_whole) = matrix.busiest(MATRIX_SIDE);
    let scale = Scale::fitting(matrix.pairs.values().copied());
    let part = if is_whole { "" } else { " Only the busiest are shown; JSON has them all." };
    html! {
        h2 { "Traffic" }
        p { "Accesses by source and destination" (matrix.gap()) "." (part) }
        div.scroll tabindex="0" { table {
            tr { th { "src" } @for dst in &destinations { th { "to " (dst) } } }
            @for &src in &sources {
                tr {
                    td { (report.label(src)) }
                    @for count in destinations.iter().map(|&dst| matrix.count(src, dst)) {
                        td class=[(count > 0).then(|| scale.class(count))] { (grouped(count)) }
                    }
                }
            }
        } }
        (scale.legend("Accesses"))
    }
}
