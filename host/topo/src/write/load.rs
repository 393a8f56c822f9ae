//! A load in words and tables, which the terminal and the HTML page both show.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hsc_report::internal::{Cell, Finding, plural, write_notes};
use rustc_hash::FxHashMap;

use crate::Rank;
use crate::load::{LinkLoad, Load};
use crate::node::{Axis, Node};
use crate::value::joined;

/// The most ranks that are listed for one node.
const LISTED_RANKS: usize = 4;

/// The ranks on each of a job's nodes.
pub(super) struct Residents(FxHashMap<Node, Vec<Rank>>);

impl Residents {
    pub fn of(load: &Load) -> Self {
        Self(load.layout.by_node(0..load.layout.rank_count()))
    }

    /// A range if the ranks are in a row, else up to `most` of them.
    pub fn on(&self, node: Node, most: usize) -> Option<String> {
        let ranks = self.0.get(&node)?;
        let (first, last) = (ranks.first()?, ranks.last()?);
        if ranks.len() > 1 && (last - first) as usize == ranks.len() - 1 {
            return Some(format!("{first}-{last}"));
        }
        let more = if ranks.len() > most { ",…" } else { "" };
        Some(joined(ranks.iter().take(most), ",") + more)
    }
}

impl Load<'_> {
    /// Writes the totals, the bound on time, and the `top` hottest links.
    pub fn write_text(&self, top: usize, mut out: impl Write) -> io::Result<()> {
        let (unit, mean) = (self.unit.name(), self.mean_hops());
        let (total, weighted) = (self.total, self.hop_weighted());
        writeln!(out, "{total} {unit} x {mean:.3} hops = {weighted} hop-{unit}")?;
        self.summary().iter().try_for_each(|line| writeln!(out, "{line}"))?;
        write_notes(&self.notes, &mut out)?;
        if !self.links.is_empty() {
            let tables =
                [self.hottest_links(top, &Residents::of(self)), self.axes(), self.distances(top)];
            tables.iter().try_for_each(|table| table.write_text(&mut out))?;
        }
        Ok(())
    }

    /// The job and the time, in sentences.
    pub(super) fn summary(&self) -> Vec<String> {
        let (layout, unit) = (self.layout, self.unit.name());
        let mut lines = vec![format!(
            "{} on {} in the shape {}; machine {}.",
            plural(layout.rank_count().into(), "rank"),
            plural(layout.sites.len() as u64, "node"),
            layout.shape,
            self.network.machine(),
        )];
        if self.detoured > 0 {
            lines.push(format!("{} {unit} go round faults.", self.detoured));
        }
        lines.push(match (self.busiest_node, self.time_bound()) {
            (None, _) => "Nothing leaves its node.".to_owned(),
            (_, None) => "For a bound on time, give hsc topo load --transaction-bytes.".to_owned(),
            (Some((node, _)), Some(bound)) => format!(
                "At least {}: the hottest link needs {} at {} GB/s, and node {node} needs \
                 {} with {}.",
                duration(bound.seconds),
                duration(bound.link_seconds),
                bound.link_rate as f64 / 1e9,
                duration(bound.dma_seconds),
                plural(bound.dma_engines.into(), "DMA engine"),
            ),
        });
        lines
    }

    pub(super) fn hottest_links(&self, top: usize, residents: &Residents) -> Finding {
        let ranks =
            |node| Cell::Text(residents.on(node, LISTED_RANKS).unwrap_or("none".to_owned()));
        let row = |&LinkLoad { hop, load }: &LinkLoad| {
            let [from, port, to] =
                [hop.from.to_string(), hop.port.to_string(), hop.to.to_string()].map(Cell::Text);
            vec![from, ranks(hop.from), port, to, ranks(hop.to), Cell::Count(load)]
        };
        let used = plural(self.links.len() as u64, "link");
        let summary = format!("of {used} in use, each direction apart; JSON and CSV have them all");
        let headings = ["from", "ranks", "port", "to", "ranks", self.unit.name()];
        let table = Finding::new("Hottest links", summary, &headings, (&self.links, top), row);
        Finding { remarks: Vec::new(), ..table }
    }

    pub(super) fn axes(&self) -> Finding {
        let mut by_axis = BTreeMap::<Axis, Vec<u64>>::new();
        self.links.iter().for_each(|it| by_axis.entry(it.hop.port.axis).or_default().push(it.load));
        let all = self.hop_weighted();
        let row = |(axis, loads): &(Axis, Vec<u64>)| {
            let sum: u128 = loads.iter().copied().map(u128::from).sum();
            let counts = [loads.len() as u64, loads[0], (sum / loads.len() as u128) as u64];
            let name = Cell::Text(axis.name().to_owned());
            [name].into_iter().chain(counts.map(Cell::Count)).chain([share(sum, all)]).collect()
        };
        let summary = format!("the {} on the links in use", self.unit.name());
        let headings = ["axis", "links", "hottest", "mean", "share"];
        Finding::new("Axes", summary, &headings, (&Vec::from_iter(by_axis), Axis::ALL.len()), row)
    }

    pub(super) fn distances(&self, top: usize) -> Finding {
        let row = |&(&hops, &amount): &(&u32, &u64)| {
            vec![Cell::figure(hops), Cell::Count(amount), share(amount.into(), self.total.into())]
        };
        let summary = "how far the traffic goes; at 0 hops it stays in its node".to_owned();
        let headings = ["hops", self.unit.name(), "share"];
        Finding::new("Distances", summary, &headings, (&Vec::from_iter(&self.by_hops), top), row)
    }
}

fn share(part: u128, whole: u128) -> Cell {
    Cell::Figure(format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64))
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"));
    format!("{:.2} {unit}", seconds / scale)
}
