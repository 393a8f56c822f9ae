//! Routes, layouts and placements for a terminal.

use std::io::{self, Write};

use hsc_report::internal::{Column, plural, write_notes, write_table};

use crate::layout::Layout;
use crate::network::Route;
use crate::node::Hop;
use crate::place::{Placement, Score};
use crate::value::joined;

const LOGICAL_AXES: [&str; 3] = ["X", "Y", "Z"];

impl Route {
    /// Writes the number of hops, and a line for each node.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let hops = plural(self.hops.len() as u64, "hop");
        match self.is_detour() {
            true => writeln!(out, "{hops}, round a fault by way of {}", self.via),
            false => writeln!(out, "{hops}"),
        }?;
        writeln!(out, "    {}", self.from)?;
        let row = |Hop { port, to, .. }: &Hop| writeln!(out, "{:<3} {to}", port.to_string());
        self.hops.iter().try_for_each(row)
    }
}

impl Layout {
    /// Writes the table of the Fujitsu manual's sample program, and after it what else
    /// [`import`](Self::import) needs to make the same layout again.
    pub fn write_table(&self, mut out: impl Write) -> io::Result<()> {
        let axes = &LOGICAL_AXES[..self.shape.dimension];
        let lengths =
            axes.iter().zip(self.shape.lengths()).map(|(axis, it)| format!("{axis}= {it}"));
        writeln!(out, "My Dimension= {}\nMy Shape: {}\n", axes.len(), joined(lengths, ", "))?;
        // A cut shows by the last line's absence, but only to a reader that has seen this one. So
        // it comes first wherever a part of the table could pass for the whole.
        let job = format!("Job: ranks={} nodes={}", self.rank_count(), self.sites.len());
        let has_faults = (self.network.iter())
            .any(|network| network.faulty_nodes.len() + network.faulty_links.len() > 0);
        let job_leads = has_faults || self.rank_count() as usize > self.sites.len();
        if job_leads {
            writeln!(out, "{job}\n")?;
        }
        let (title, key) = (axes.concat().to_lowercase(), axes.join(","));
        for (rank, site) in self.ranks() {
            let logical = joined(self.logical(site), ", ");
            write!(out, "rank to {title} : rank= {rank}, ({key})=( {logical} ) ")?;
            write!(out, "(x,y,z,a,b,c)=({})", site.node)?;
            site.hostname.iter().try_for_each(|hostname| write!(out, " hostname={hostname}"))?;
            writeln!(out)?;
        }
        writeln!(out)?;
        if !job_leads {
            writeln!(out, "{job}")?;
        }
        if let Some(network) = &self.network {
            let machine = network.machine();
            let name = machine.name().map(|name| format!("name={name} ")).unwrap_or_default();
            writeln!(out, "Machine: {name}size={} wrap={}", machine.size, machine.wrap)?;
            for node in &network.faulty_nodes {
                writeln!(out, "Fault: node=({node})")?;
            }
            for link in &network.faulty_links {
                writeln!(out, "Fault: link=({link})")?;
            }
        }
        writeln!(out, "# {}", self.describe_neighbours())
    }

    /// How far apart logical neighbours are, in a sentence.
    pub fn describe_neighbours(&self) -> String {
        let pairs = match self.neighbour_hops() {
            Ok(pairs) if pairs.is_empty() => return "There are no logical neighbours.".to_owned(),
            Ok(pairs) => pairs,
            Err(cause) => return format!("Logical neighbours are cut off: {cause}."),
        };
        let counts = pairs.iter().map(|(&hops, &pairs)| {
            format!("{} at {}", plural(pairs, "pair"), plural(hops.into(), "hop"))
        });
        let guess = if self.network.is_none() { ", if X, Y and Z do not wrap" } else { "" };
        format!("Logical neighbours{guess}: {}.", joined(counts, ", "))
    }
}

impl Placement {
    /// Writes the scores before and after.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let Self { before, after, lower_bound, .. } = self;
        let unit = self.unit.name();
        if self.moved == 0 {
            let verdict = match after.hop_weighted <= *lower_bound {
                true => "No placement is better",
                false => "No better placement was found",
            };
            writeln!(out, "{verdict}: every rank stays where it is.")?;
        } else {
            let saved = 100.0 * (1.0 - after.hop_weighted as f64 / before.hop_weighted as f64);
            let (moved, ranks) = (self.moved, self.layout.rank_count());
            writeln!(out, "Moving {moved} of {ranks} ranks saves {saved:.1}% of the hop-{unit}.")?;
        }
        write_notes(&self.notes, &mut out)?;
        type Row<'a> = (&'a str, &'a Score);
        let columns = [
            Column::text("", |(name, _): &Row| *name),
            Column::number(format!("hop-{unit}"), |(_, score): &Row| score.hop_weighted),
            Column::number("mean hops", |(_, score): &Row| format!("{:.3}", score.mean_hops)),
            Column::number("hottest link", |(_, score): &Row| score.hottest_link),
        ];
        writeln!(out)?;
        write_table(&mut out, &columns, [("before", before), ("after", after)].iter())?;
        writeln!(out, "\nNo placement has fewer than {lower_bound} hop-{unit}.")?;
        if after.hottest_link > before.hottest_link {
            writeln!(out, "The hottest link got hotter: compare the times with hsc topo load.")?;
        }
        Ok(())
    }
}
