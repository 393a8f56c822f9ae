//! The JSON form of reports and records. Programs rely on its keys.

use std::io::{self, Write};

use hsc_host::{ByteAddress, Record, Totals};
use serde::{Serialize, Serializer};

use crate::{Range, Report};

#[derive(Serialize)]
struct ReportJson<'a> {
    exact: bool,
    totals: TotalsJson,
    settings: SettingsJson,
    ranges: Ranges<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counters: Option<InOrder<'a, u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Records<'a>>,
}

#[derive(Serialize)]
struct DumpJson<'a> {
    records: Records<'a>,
}

#[derive(Serialize)]
struct TotalsJson {
    seen: u64,
    counted: u64,
    filtered: u64,
    lost: u64,
    records: u64,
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
    src: u16,
    dst: u16,
    address: Hex,
    bytes: u64,
    count: u64,
    reads: u64,
    writes: u64,
    locks: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RecordJson {
    Dynamic {
        src: u16,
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
pub(crate) struct InOrder<'a, T>(pub &'a [(String, T)]);

/// A string, because many JSON readers hold only 53 bits of a number.
struct Hex(ByteAddress);

struct Ranges<'a>(&'a [Range]);

struct Records<'a>(&'a [Record]);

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
        serializer.collect_seq(self.0.iter().map(|range| {
            let Range { src, dst, address, bytes, count, reads, writes, locks } = *range;
            RangeJson { src, dst, address: Hex(address), bytes, count, reads, writes, locks }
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
                src: record.src,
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
        let Totals { seen, counted, filtered, lost } = self.totals;
        let settings = self.plan.settings();
        let json = ReportJson {
            exact: self.totals.is_exact(),
            totals: TotalsJson { seen, counted, filtered, lost, records: self.record_count },
            settings: SettingsJson {
                profile: self.profile.name,
                granularity: self.plan.granularity().0,
                window: settings.window.name(),
                split: settings.split,
                r#type: settings.init.types().to_string(),
            },
            ranges: Ranges(&self.ranges),
            counters: self.counters.as_deref().map(InOrder),
            records: self.records.as_deref().map(Records),
        };
        write_line(out, &json)
    }
}

/// Writes one line of JSON, whose `records` are as in a report.
pub fn write_records_json(records: &[Record], out: impl Write) -> io::Result<()> {
    write_line(out, &DumpJson { records: Records(records) })
}

pub(crate) fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)
}
