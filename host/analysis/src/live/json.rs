//! A period as one line of JSON.

use std::io::{self, Write};

use hsc_report::internal::TotalsJson;
use serde_json::{Map, Value, json};

use super::{Activity, Period, WatchedRange};
use crate::Symbols;

impl Period {
    /// Writes one line, with the `top` hottest of the ranges that were touched in the period.
    pub fn write_json(
        &self,
        top: usize,
        symbols: Option<&Symbols>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let with = |mut object: Value, Activity { count, total }| {
            object["count"] = count.into();
            object["rate"] = self.rate(count).into();
            object["total"] = total.into();
            object
        };
        let range = |range: &WatchedRange| {
            let symbol = symbols.and_then(|all| all.name(range.address.get(), self.range_bytes));
            let object = json!({
                "address": range.address.to_string(), "src": self.source_number(range.src),
                "dst": range.dst, "reads": range.reads, "writes": range.writes, "locks": range.locks,
                "symbol": symbol,
            });
            with(object, range.activity)
        };
        let touched = self.ranges.iter().filter(|range| range.activity.count > 0);
        let units = self.units.iter().map(|&(name, busy)| (name.into(), self.share(busy).into()));
        let sources = self
            .sources
            .iter()
            .map(|(src, activity)| with(json!({ "src": self.source_number(*src) }), *activity));
        let counters =
            self.counters.iter().map(|(name, activity)| with(json!({ "name": name }), *activity));
        let object = json!({
            "seconds": self.elapsed.as_secs_f64(),
            "exact": self.is_exact(),
            "reset": self.was_reset,
            "trace_ended": self.trace_ended,
            "enabled": self.settings.init.enable(),
            "profile": self.capabilities.profile.name,
            "granularity": self.range_bytes,
            "events": TotalsJson::from(self.events),
            "totals": TotalsJson::from(self.totals),
            "samples": self.samples,
            "utilisation": units.collect::<Map<_, _>>(),
            "ring": {
                "depth": self.capabilities.ring_depth, "peak": self.ring_peak,
                "records": self.records,
            },
            "sources": sources.collect::<Value>(),
            "counters": counters.collect::<Value>(),
            "ranges": touched.take(top).map(range).collect::<Value>(),
            "forgotten_ranges": self.forgotten,
        });
        writeln!(out, "{object}")
    }
}
