//! A period as one line of JSON.

use std::io::{self, Write};

use hsc_host::TapFacts;
use hsc_regmap::Metrics;
use hsc_report::internal::{MetricsJson, TotalsJson, WatchJson};
use serde_json::{Map, Value, json};

use super::{Activity, Period, WatchedRange};
use crate::{Symbols, Usage};

impl Period {
    /// Writes one line, with the `top` hottest of the ranges that were touched in the period.
    pub fn write_json(
        &self,
        top: usize,
        symbols: Option<&Symbols>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let with = |mut object: Value, Activity { count, total }, rate: fn(&Self, u64) -> f64| {
            object["count"] = count.into();
            object["rate"] = rate(self, count).into();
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
            with(object, range.activity, Self::range_rate)
        };
        let touched = self.ranges.iter().filter(|range| range.activity.count > 0);
        let units = self.units.iter().map(|&(name, busy)| (name.into(), self.share(busy).into()));
        let sources = self.sources.iter().map(|&(src, activity)| {
            let usage = self.usage(src).unwrap_or_else(|| Usage::none(Metrics::Count));
            let mut object = json!(MetricsJson::from(&usage));
            object["src"] = self.source_number(src).into();
            object["name"] = self.source_name(src).into();
            object["bytes_per_second"] = self.byte_rate(src).into();
            object["mean_latency"] = usage.mean_latency().into();
            with(object, activity, Self::range_rate)
        });
        let counters = self
            .counters
            .iter()
            .map(|(name, activity)| with(json!({ "name": name }), *activity, Self::rate));
        let taps = self.taps.iter().zip(&self.facts.taps).map(|(tap, in_all)| {
            let parts = |tap: &TapFacts| json!({ "seen": tap.seen, "lost": tap.lost });
            json!({
                "name": tap.name, "protocol": tap.protocol, "clock": tap.clock,
                "sources": Vec::from_iter(tap.sources.clone()),
                "events": parts(tap), "totals": parts(in_all),
            })
        });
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
            "taps": (!self.taps.is_empty()).then(|| taps.collect::<Value>()),
            "counters": counters.collect::<Value>(),
            "ranges": touched.take(top).map(range).collect::<Value>(),
            "static_lost": self.static_lost,
            "watch": self.map.map(|map| WatchJson::from(map.scope)),
            "sweeping": self.awaits_sweep(),
            "sweep": self.sweep.as_ref().map(|sweep| json!({
                "seconds": sweep.time.as_secs_f64(), "counted": sweep.counted(),
                "resolved": sweep.resolved(),
            })),
            "forgotten_ranges": self.forgotten,
        });
        writeln!(out, "{object}")
    }
}
