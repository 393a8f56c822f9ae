//! A load as a page of its own, or as a part of a report's.

use std::io::{self, Write};

use hsc_report::Report;
use hsc_report::internal::{
    Escaped, ROWS, Scale, grouped, write_finding, write_html_with, write_page,
};

use super::lattice::Lattice;
use super::load::Residents;
use crate::load::Load;

const TITLE: &str = "Network load";
const VIEWS: &str = "<h2>Between groups</h2><p>Each arrow shows the hottest of the links that lie \
    behind each other there, and each box the hottest link inside its groups. An arrow over the \
    edge wraps around.</p>";
const INSIDES: &str = "<h2>Inside the hottest groups</h2><p>A box is a node, with its ranks. An \
    arrow over the edge wraps around. Point at an arrow for its load.</p>";

impl Load<'_> {
    /// Writes a self-contained page.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        write_page(TITLE, &mut out, |out| self.write_section(out))
    }

    /// Writes the page of a report, with this load at its end.
    pub fn write_html_after(&self, report: &Report, mut out: impl Write) -> io::Result<()> {
        write_html_with(report, &mut out, |out| {
            writeln!(out, "<h2>{TITLE}</h2>")?;
            self.write_section(out)
        })
    }

    fn write_section(&self, out: &mut impl Write) -> io::Result<()> {
        let (unit, mean) = (self.unit.name(), self.mean_hops());
        let (total, weighted) = (grouped(self.total), grouped(self.hop_weighted()));
        writeln!(
            out,
            "<p class=law><b>{total}</b> {unit} × <b>{mean:.3}</b> hops = \
             <b>{weighted}</b> hop-{unit}</p>"
        )?;
        self.summary().iter().try_for_each(|line| writeln!(out, "<p>{}</p>", Escaped(line)))?;
        self.notes
            .iter()
            .try_for_each(|note| writeln!(out, "<p class=note>{}</p>", Escaped(note)))?;
        if self.links.is_empty() {
            return Ok(());
        }

        let residents = Residents::of(self);
        let drawings = [(VIEWS, self.views()), (INSIDES, self.insides(&residents))];
        let scale =
            Scale::fitting(drawings.iter().flat_map(|(_, all)| all).flat_map(Lattice::loads));
        for (heading, lattices) in drawings {
            if lattices.is_empty() {
                continue;
            }

            writeln!(out, "{heading}<div class=figures>")?;
            lattices.iter().try_for_each(|lattice| lattice.write(&scale, out))?;
            writeln!(out, "</div>")?;
            scale.write_legend(&format!("A link's {unit}"), out)?;
        }
        let bars: Vec<u64> = self.links.iter().take(ROWS).map(|link| link.load).collect();
        write_finding(&self.hottest_links(ROWS, &residents), &bars, out)?;
        write_finding(&self.axes(), &[], out)?;
        write_finding(&self.distances(ROWS), &Vec::from_iter(self.by_hops.values().copied()), out)
    }
}
