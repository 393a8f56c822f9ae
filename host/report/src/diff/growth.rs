//! Whether traffic, bytes or mean latency grew beyond a limit: a gate for a user's CI.

use std::fmt;

use serde::Serialize;

use super::Diff;
use super::rows::Sides;
use crate::usage::mean_latency;
use crate::{Report, Usage};

/// A number that grew beyond the limit, or may have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// `count`, `bytes` or `latency`.
    pub metric: &'static str,
    /// Whose it is, such as `all sources`, `source dma` or `counter misses`.
    pub of: String,
    /// What was measured in the first report, if anything.
    pub before: Option<f64>,
    /// Likewise in the second.
    pub after: Option<f64>,
    /// If false, the reports cannot tell whether it grew beyond the limit.
    pub certain: bool,
}

/// A measured number, and the bounds on the true one.
#[derive(Clone, Copy)]
struct Reading {
    measured: Option<f64>,
    least: f64,
    most: f64,
}

impl Reading {
    /// A sum that lacks at most `missing`.
    fn sum(measured: Option<u64>, missing: f64) -> Self {
        let measured = measured.map(|it| it as f64);
        let most = measured.map_or(f64::INFINITY, |it| it + missing);
        Self { measured, least: measured.unwrap_or(0.0), most }
    }

    /// A mean can be anything once events are missing.
    fn mean(measured: Option<f64>, missing: f64) -> Self {
        let known = measured.filter(|_| missing == 0.0);
        Self { measured, least: known.unwrap_or(0.0), most: known.unwrap_or(f64::INFINITY) }
    }
}

/// The most events that a report's counts can lack.
fn missing(report: &Report, lost: u64) -> f64 {
    if report.complete { lost as f64 } else { f64::INFINITY }
}

impl Diff<'_> {
    /// All that grew by more than `percent`, or whose loss could hide that: of the totals, the
    /// sources and the static counters. Threads are left out, since their shares change from run
    /// to run. So is a metric that the first report's input does not have.
    pub fn growth(&self, percent: f64) -> Vec<Growth> {
        let reports = self.reports();
        let lost = reports.map(|report| missing(report, report.totals.lost));
        let all = reports.map(Report::usage_of_all);
        let mut readings = Vec::new();
        let counted =
            [0, 1].map(|side| Reading::sum(Some(reports[side].totals.counted), lost[side]));
        readings.push(("count", "all sources".to_owned(), counted));
        let has_one_clock = reports.iter().all(|report| !report.facts.has_several_clocks());
        readings.extend(self.metric_readings("all sources", &all, lost, has_one_clock));

        let sources = self.sources();
        if sources.len() > 1 && reports.iter().all(|report| report.facts.threads.is_empty()) {
            for (src, sides) in sources {
                let of = format!("source {}", self.label(src));
                let count = [0, 1].map(|side| Reading::sum(Some(sides[side].count()), lost[side]));
                readings.push(("count", of.clone(), count));
                readings.extend(self.metric_readings(&of, &sides, lost, true));
            }
        }
        let missed = reports.map(|it| missing(it, it.totals.lost.saturating_add(it.static_lost)));
        for (name, change) in &self.counters {
            let sides = [(change.before, missed[0]), (change.after, missed[1])];
            let count = sides.map(|(count, missed)| Reading::sum(Some(count), missed));
            readings.push(("count", format!("counter {name}"), count));
        }

        // The margin is for a limit such as 0.1, which no binary fraction equals.
        let is_beyond =
            |before: f64, after: f64| after > before * (1.0 + percent / 100.0) * (1.0 + 1e-15);
        let judge = |(metric, of, [before, after]): (_, _, [Reading; 2])| {
            is_beyond(before.least, after.most).then(|| Growth {
                metric,
                of,
                before: before.measured,
                after: after.measured,
                certain: is_beyond(before.most, after.least),
            })
        };
        readings.into_iter().filter_map(judge).collect()
    }

    /// A lost event may have moved any number of bytes.
    fn metric_readings(
        &self,
        of: &str,
        sides: &Sides,
        lost: [f64; 2],
        with_latency: bool,
    ) -> Vec<(&'static str, String, [Reading; 2])> {
        let metrics = self.before.metrics().max(self.before.facts.metrics);
        let lost = lost.map(|lost| if lost > 0.0 { f64::INFINITY } else { 0.0 });
        let tallies = sides.each_ref().map(Usage::all);
        let mut readings = Vec::new();
        if metrics.has_bytes() {
            let bytes = [0, 1].map(|side| Reading::sum(tallies[side].bytes, lost[side]));
            readings.push(("bytes", of.to_owned(), bytes));
        }
        // What was idle, or never timed, has no latency that could grow.
        let is_idle = tallies.iter().any(|it| it.count == 0);
        let was_untimed = tallies[0].latency.is_some_and(|it| it.count == 0);
        if metrics.has_latency() && with_latency && (lost != [0.0; 2] || !(is_idle || was_untimed))
        {
            let means = [0, 1].map(|side| Reading::mean(mean_latency(&tallies[side]), lost[side]));
            readings.push(("latency", of.to_owned(), means));
        }
        readings
    }
}

/// Such as `the bytes of source dma grew by 25.0%, from 400 to 500`.
impl fmt::Display for Growth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, digits) =
            if self.metric == "latency" { ("mean latency", 2) } else { (self.metric, 0) };
        write!(formatter, "the {what} of {} ", self.of)?;
        let (Some(before), Some(after)) = (self.before, self.after) else {
            return write!(formatter, "may have grown: one result did not measure that");
        };
        match self.certain {
            true if before == 0.0 => write!(formatter, "grew")?,
            true => write!(formatter, "grew by {:.1}%,", 100.0 * (after - before) / before)?,
            false => write!(formatter, "may have grown: events are missing, and the rest went")?,
        }
        write!(formatter, " from {before:.digits$} to {after:.digits$}")
    }
}
