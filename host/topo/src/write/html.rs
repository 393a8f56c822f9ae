//! A load as a page of its own, or as a part of a report's.

use std::io::{self, Write};

use hsc_report::Report;
use hsc_report::internal::{ROWS, Scale, grouped, write_page, write_report_page};
use maud::{Markup, html};

use super::lattice::Lattice;
use super::load::Residents;
use crate::load::Load;

const TITLE: &str = "Network load";
const VIEWS: &str = "Each arrow shows the hottest of the links that lie behind each other there, \
    and each box the hottest link inside its groups. An arrow over the edge wraps around.";
const INSIDES: &str = "A box is a node, with its ranks. An arrow over the edge wraps around. \
    Point at an arrow for its load.";

impl Load<'_> {
    /// Writes a self-contained page.
    pub fn write_html(&self, out: impl Write) -> io::Result<()> {
        write_page(TITLE, self.section(), out)
    }

    /// Writes the page of a report, with this load at its end.
    pub fn write_html_after(&self, report: &Report, out: impl Write) -> io::Result<()> {
        write_report_page(report, html! { h2 { (TITLE) } (self.section()) }, out)
    }

    fn section(&self) -> Markup {
        let (unit, mean) = (self.unit.name(), format!("{:.3}", self.mean_hops()));
        html! {
            p.law {
                b { (grouped(self.total)) } " " (unit) " × " b { (mean) } " hops = "
                b { (grouped(self.hop_weighted())) } " hop-" (unit)
            }
            @for line in self.summary() { p { (line) } }
            @for note in &self.notes { p.note { (note) } }
            @if !self.links.is_empty() { (self.links_html()) }
        }
    }

    fn links_html(&self) -> Markup {
        let residents = Residents::of(self);
        let drawings = [
            ("Between groups", VIEWS, self.views()),
            ("Inside the hottest groups", INSIDES, self.insides(&residents)),
        ];
        let scale = Scale::fitting(drawings.iter().flat_map(|it| &it.2).flat_map(Lattice::loads));
        let bars: Vec<u64> = self.links.iter().take(ROWS).map(|link| link.load).collect();
        html! {
            @for (heading, key, lattices) in drawings.iter().filter(|it| !it.2.is_empty()) {
                h2 { (heading) }
                p { (key) }
                // Above the figures, which can be taller than a screen.
                (scale.legend(&format!("A link's {}", self.unit.name())))
                div.figures { @for lattice in lattices { (lattice.figure(&scale)) } }
            }
            (self.hottest_links(ROWS, &residents).html(&bars))
            (self.axes().html(&[]))
            (self.distances(ROWS).html(&Vec::from_iter(self.by_hops.values().copied())))
        }
    }
}
