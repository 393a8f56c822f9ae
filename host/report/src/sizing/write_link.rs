//! What a link needs, for people and for programs.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{LinkOption, LinkSizing, Sizing};
use crate::Size;

impl LinkSizing {
    pub(super) fn write_text(&self, sizing: &Sizing, out: &mut impl Write) -> io::Result<()> {
        let Self { link, seconds, recommended, reason, .. } = self;
        let duration = std::time::Duration::from_secs_f64(*seconds);
        writeln!(out, "\nAt {link}, for the {duration:.1?} that the trace lasts")?;
        writeln!(out, "counter  entries  granularity        lost  resolved")?;
        for option in &self.options {
            let (size, lost) = (Size(option.granularity).to_string(), option.lost);
            // Rounded down, so that 100% means all.
            let percent = (1000.0 * sizing.resolved_share(option)).floor() / 10.0;
            let (counter, entries) = (counter(option), option.entries());
            writeln!(out, "FRL_{counter}  {entries:>7}  {size:>11}  {lost:>10}  {percent:>7.1}%")?;
        }
        let (counter, entries) = (counter(recommended), recommended.entries());
        let LinkOption { build, granularity, .. } = *recommended;
        let table =
            if recommended.is_map() { format!(" --map-entries {entries}") } else { "".into() };
        writeln!(
            out,
            "\nRecommended for this link: FRL_{counter} with {entries} entries at {}, because {reason}.\n\
             Export it with `--profile {} --monitors {counter}{table}`, and record with `--granularity {granularity}`.\n\
             A longer run that touches more ranges resolves less.",
            Size(granularity),
            build.profile,
        )
    }

    pub(super) fn to_json(&self) -> Value {
        let option = |option: &LinkOption| {
            json!({
                "counter": counter(option),
                "profile": option.build.profile.name,
                "entries": option.entries(),
                "granularity": option.granularity,
                "lost": option.lost,
                "resolved": option.resolved,
                "records": option.records,
            })
        };
        let mut recommended = option(&self.recommended);
        recommended["reason"] = self.reason.into();
        json!({
            "baud": self.link.baud(),
            "seconds": self.seconds,
            "options": self.options.iter().map(option).collect::<Vec<_>>(),
            "recommended": recommended,
        })
    }
}

fn counter(option: &LinkOption) -> &'static str {
    if option.is_map() { "map" } else { "dyn" }
}
