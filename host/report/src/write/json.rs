//! The JSON form of reports and records. Programs rely on its keys.

use std::io::{self, Write};
use std::num::NonZeroU64;

use hsc_host::{ByteAddress, Scope, Totals};
use serde::{Serialize, Serializer};

use super::insights_json::InsightsJson;
use super::json_rows::{RangeJson, Ranges, SourceJson, SumJson};
use super::json_timeline::TimelineJson;
use super::misses::CacheJson;
use super::records::Records;
use super::taps::TapJson;
use crate::insights::Insights;
use crate::spans::Grouping;
use crate::{Report, watched};

#[derive(Serialize)]
struct ReportJson<'a> {
    exact: bool,
    complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    totals: TotalsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    seen_twice: Option<NonZeroU64>,
    settings: SettingsJson,
    ranges: Ranges<'a>,
    coarse: Vec<RangeJson>,
    sources: Vec<SourceJson<'a>>,
    taps: Option<Vec<TapJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache: Option<CacheJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<SumJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<SumJson>>,
    #[serde(flatten)]
    insights: InsightsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    counters: Option<InOrder<'a, u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    static_lost: Option<NonZeroU64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Records<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeline: Option<TimelineJson<'a>>,
}

#[derive(Serialize)]
pub struct TotalsJson {
    seen: u64,
    counted: u64,
    filtered: u64,
    lost: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<u64>,
}

impl From<Totals> for TotalsJson {
    fn from(Totals { seen, counted, filtered, lost }: Totals) -> Self {
        Self { seen, counted, filtered, lost, records: None, resolved: None }
    }
}

#[derive(Serialize)]
struct SettingsJson {
    profile: &'static str,
    granularity: u64,
    window: &'static str,
    split: bool,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    watch: Option<WatchJson>,
}

#[derive(Serialize)]
pub struct WatchJson {
    addresses: Option<[Hex; 2]>,
    sources: Option<Vec<u16>>,
    start_at: Option<String>,
    stop_at: Option<String>,
}

impl From<Scope> for WatchJson {
    fn from(scope: Scope) -> Self {
        let hex = |address| Hex(ByteAddress::new(address));
        Self {
            addresses: watched::window(&scope).map(|(first, last)| [first, last].map(hex)),
            sources: watched::sources(&scope),
            start_at: scope.start.map(watched::cue),
            stop_at: scope.stop.map(watched::cue),
        }
    }
}

/// An object whose keys keep their order.
pub struct InOrder<'a, T>(pub &'a [(String, T)]);

/// A string, because many JSON readers hold only 53 bits of a number.
pub(super) struct Hex(pub ByteAddress);

impl<T: Serialize> Serialize for InOrder<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Report {
    /// Writes the whole report as one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let settings = self.plan.settings();
        let json = ReportJson {
            exact: self.is_exact(),
            complete: self.complete,
            notes: self.notes().into_iter().chain(self.skew()).collect(),
            totals: TotalsJson {
                records: Some(self.record_count),
                resolved: Some(self.resolved()),
                ..self.totals.into()
            },
            seen_twice: NonZeroU64::new(self.seen_twice),
            settings: SettingsJson {
                profile: self.profile.name,
                granularity: self.plan.granularity().0,
                window: settings.window.name(),
                split: settings.split,
                r#type: settings.init.types().to_string(),
                watch: self.plan.map().map(|map| map.scope.into()),
            },
            ranges: Ranges(self),
            coarse: self.coarse.iter().map(|coarse| self.coarse_json(coarse)).collect(),
            sources: self.listed_sources().iter().map(|it| self.source_json(it)).collect(),
            taps: self.taps_json(),
            cache: self.cache_json(),
            regions: self.sums_json(Grouping::Region),
            symbols: self.sums_json(Grouping::Symbol),
            insights: Insights::of(self).into_json(self),
            counters: self.counters.as_deref().map(InOrder),
            static_lost: NonZeroU64::new(self.missed_by_counters()),
            records: self.kept_records(),
            timeline: self.timeline.as_ref().map(|timeline| self.timeline_json(timeline)),
        };
        write_line(out, &json)
    }
}

/// Also escapes the control characters that JSON allows, and that a terminal would obey.
struct Printable;

/// JSON that [`push_json`] has written.
pub(super) struct Written<'a>(pub &'a [u8]);

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl serde_json::ser::Formatter for Printable {
    /// Only what is [`Written`] comes as bytes. serde_json's own raw values would be parsed again.
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }

    #[inline]
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|character| match character.is_control() {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => write!(out, "{character}"),
        })
    }
}

pub(super) fn push_json(text: &mut Vec<u8>, value: &impl Serialize) {
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(text, Printable));
    written.expect("a row's keys are text, and memory takes it all");
}

pub fn write_line(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    // JSON comes a few bytes at a time, and `out` may be behind a dynamic call.
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Printable))?;
    writeln!(out)?;
    out.flush()
}
