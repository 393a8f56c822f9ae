//! The JSON form of reports and records. Programs rely on its keys.

use std::io::{self, Write};
use std::num::NonZeroU64;

use hsc_host::{ByteAddress, Record, TimeUnit, Totals};
use serde::{Serialize, Serializer};

use crate::insights::{Insights, InsightsJson};
use crate::report::source_number;
use crate::symbols::SymbolCount;
use crate::{Range, Report, Timeline};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<SymbolCount>>,
    #[serde(flatten)]
    insights: InsightsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    counters: Option<InOrder<'a, u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Records<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeline: Option<TimelineJson<'a>>,
}

#[derive(Serialize)]
struct TimelineJson<'a> {
    epoch: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick_femtoseconds: Option<u64>,
    row_bytes: u64,
    rows: Vec<Hex>,
    columns: Vec<ColumnJson<'a>>,
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    first_event: u64,
    events: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<(u64, u64)>,
    cells: &'a [(usize, u64)],
}

#[derive(Serialize)]
struct DumpJson<'a> {
    records: Records<'a>,
}

#[derive(Serialize)]
pub struct TotalsJson {
    seen: u64,
    counted: u64,
    filtered: u64,
    lost: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<u64>,
}

impl From<Totals> for TotalsJson {
    fn from(Totals { seen, counted, filtered, lost }: Totals) -> Self {
        Self { seen, counted, filtered, lost, records: None }
    }
}

#[derive(Serialize)]
struct SettingsJson {
    profile: &'static str,
    granularity: u64,
    window: &'static str,
    split: bool,
    r#type: String,
}

#[derive(Serialize)]
struct RangeJson {
    src: u64,
    dst: u16,
    address: Hex,
    bytes: u64,
    count: u64,
    reads: u64,
    writes: u64,
    locks: u64,
    records: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RecordJson {
    Dynamic {
        src: u64,
        dst: u16,
        address: Hex,
        count: u16,
        kind: &'static str,
        reason: &'static str,
    },
    Static {
        counter: usize,
        count: u16,
        reason: &'static str,
    },
}

/// An object whose keys keep their order.
pub struct InOrder<'a, T>(pub &'a [(String, T)]);

/// A string, because many JSON readers hold only 53 bits of a number.
pub(super) struct Hex(pub ByteAddress);

struct Ranges<'a>(&'a Report);

/// With the thread of each source id.
struct Records<'a>(&'a [Record], &'a [u64]);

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

impl Serialize for Ranges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.ranges.iter().map(|range| {
            let Range { src, dst, address, bytes, count, reads, writes, locks, records } = *range;
            let src = self.0.source_number(src);
            RangeJson {
                src,
                dst,
                address: Hex(address),
                bytes,
                count,
                reads,
                writes,
                locks,
                records,
                symbol: self.0.symbol_of(range),
            }
        }))
    }
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().filter_map(|record| match record {
            Record::Static(record) => Some(RecordJson::Static {
                counter: record.counter.get(),
                count: record.count,
                reason: record.reason.name(),
            }),
            _ => record.as_dynamic().map(|record| RecordJson::Dynamic {
                src: source_number(self.1, record.src),
                dst: record.dst,
                address: Hex(record.base.to_bytes()),
                count: record.count,
                kind: record.kind.name(),
                reason: record.reason.name(),
            }),
        }))
    }
}

impl Report {
    /// Writes the whole report as one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let settings = self.plan.settings();
        let json = ReportJson {
            exact: self.is_exact(),
            complete: self.complete,
            notes: self.facts.notes.iter().cloned().chain(self.skew()).collect(),
            totals: TotalsJson { records: Some(self.record_count), ..self.totals.into() },
            seen_twice: NonZeroU64::new(self.seen_twice),
            settings: SettingsJson {
                profile: self.profile.name,
                granularity: self.plan.granularity().0,
                window: settings.window.name(),
                split: settings.split,
                r#type: settings.init.types().to_string(),
            },
            ranges: Ranges(self),
            symbols: self.symbol_counts(),
            insights: Insights::of(self).into_json(self.symbols.as_ref()),
            counters: self.counters.as_deref().map(InOrder),
            records: self.records.as_deref().map(|records| Records(records, &self.facts.threads)),
            timeline: self.timeline.as_ref().map(|timeline| self.timeline_json(timeline)),
        };
        write_line(out, &json)
    }

    fn timeline_json<'a>(&self, timeline: &'a Timeline) -> TimelineJson<'a> {
        let columns = timeline.columns.iter().map(|column| ColumnJson {
            first_event: column.events.start,
            events: column.events.end - column.events.start,
            time: column.time,
            cells: &column.cells,
        });
        TimelineJson {
            epoch: self.epochs.to_string(),
            tick_femtoseconds: match self.facts.time_unit {
                Some(TimeUnit::Femtoseconds(tick)) => Some(tick),
                _ => None,
            },
            row_bytes: timeline.row_bytes,
            rows: timeline.rows.iter().copied().map(Hex).collect(),
            columns: columns.collect(),
        }
    }
}

/// Writes one line of JSON, whose `records` are as in a report.
pub fn write_records_json(records: &[Record], out: impl Write) -> io::Result<()> {
    write_line(out, &DumpJson { records: Records(records, &[]) })
}

/// Also escapes the control characters that JSON allows, and that a terminal would obey.
struct Printable;

impl serde_json::ser::Formatter for Printable {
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

pub fn write_line(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    // JSON comes a few bytes at a time, and `out` may be behind a dynamic call.
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Printable))?;
    writeln!(out)?;
    out.flush()
}
