//! A sizing, for people and for programs.

use std::io::{self, Write};

use serde_json::json;

use super::{GRANULARITIES, LinkSizing, Sizing, SizingOption, at_a_page, record_bytes};
use crate::Size;
use crate::write::{TotalsJson, write_line, write_notes};

impl Sizing {
    /// Writes two tables, a third for a link, and the recommendation.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.totals)?;
        write_notes(&self.notes, &mut out)?;
        writeln!(out, "\nRecords per 1000 events")?;
        self.write_grid(&mut out, |option| format!("{:.2}", self.records_per_thousand(option)))?;
        writeln!(
            out,
            "\nRing bandwidth with {}-byte records at {} ({})",
            record_bytes(&self.recommended),
            scaled(self.rate, " events/s"),
            self.rate_from,
        )?;
        self.write_grid(&mut out, |option| scaled(self.ring_bandwidth(option), "B/s"))?;
        if let Some(link) = &self.link {
            return link.write_text(self, &mut out);
        }
        writeln!(
            out,
            "\nRecommended: profile {}, because {}.\nAt 4 KiB the host must then drain {}.",
            self.recommended,
            self.reason,
            scaled(self.ring_bandwidth(at_a_page(&self.options, &self.recommended)), "B/s"),
        )
    }

    /// Writes one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let option = |option: &SizingOption| {
            json!({
                "entries": option.entries,
                "granularity": option.granularity,
                "records": option.records,
                "records_per_1000": self.records_per_thousand(option),
                "bytes_per_second": self.ring_bandwidth(option),
            })
        };
        let sizing = json!({
            "totals": TotalsJson::from(self.totals),
            "events_per_second": self.rate,
            "rate_from": self.rate_from,
            "options": self.options.iter().map(option).collect::<Vec<_>>(),
            "recommended": {"profile": self.recommended.name, "reason": self.reason},
            "link": self.link.as_ref().map(LinkSizing::to_json),
            "notes": self.notes,
        });
        write_line(out, &sizing)
    }

    fn write_grid(
        &self,
        out: &mut impl Write,
        cell: impl Fn(&SizingOption) -> String,
    ) -> io::Result<()> {
        let headings: String =
            GRANULARITIES.map(|bytes| format!("{:>12}", Size(bytes).to_string())).concat();
        writeln!(out, "entries{headings}")?;
        for row in self.options.chunks(GRANULARITIES.len()) {
            let cells: String = row.iter().map(|option| format!("{:>12}", cell(option))).collect();
            writeln!(out, "{:>7}{cells}", row[0].entries)?;
        }
        Ok(())
    }
}

/// A number with a decimal prefix on its unit.
fn scaled(value: f64, unit: &str) -> String {
    let prefixes = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, prefix) =
        prefixes.into_iter().find(|(scale, _)| value >= *scale).unwrap_or((1.0, ""));
    format!("{:.1} {}", value / scale, format!("{prefix}{unit}").trim_start())
}
