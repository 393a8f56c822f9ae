//! The rows of a report's JSON: ranges, coarse counts, sources, regions and symbols.

use hsc_host::Kind;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::bulk::in_pieces;
use super::json::{Hex, Written, push_json};
use super::metrics::MetricsJson;
use super::named::place_of;
use crate::spans::{Grouping, NamedCount};
use crate::{Coarse, Range, Report, Source, Usage};

/// Only a last-resort row has no place.
#[derive(Serialize)]
pub(super) struct RangeJson {
    src: u64,
    dst: Option<u16>,
    address: Option<Hex>,
    bytes: Option<u64>,
    #[serde(flatten)]
    counts: CountsJson,
    #[serde(flatten)]
    names: NamesJson,
    at_most: Option<u64>,
    #[serde(flatten)]
    metrics: MetricsJson<u64>,
}

#[derive(Serialize)]
pub(super) struct SourceJson<'a> {
    src: u64,
    name: Option<&'a str>,
    #[serde(flatten)]
    counts: CountsJson,
    resolved: u64,
    #[serde(flatten)]
    metrics: MetricsJson<u64>,
}

/// What some bytes overlap, if anything.
#[derive(Serialize)]
pub(super) struct NamesJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
}

/// The accesses to a region or a symbol.
#[derive(Serialize)]
pub(super) struct SumJson {
    name: String,
    #[serde(flatten)]
    parts: Parts,
    #[serde(flatten)]
    usage: UsageJson,
    sources: Vec<ShareJson>,
}

/// How many of them its name stands for.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Parts {
    Regions(usize),
    Symbols(usize),
}

#[derive(Serialize)]
struct ShareJson {
    src: u64,
    #[serde(flatten)]
    usage: UsageJson,
}

#[derive(Serialize)]
struct UsageJson {
    #[serde(flatten)]
    counts: CountsJson,
    #[serde(flatten)]
    metrics: MetricsJson<u64>,
}

#[derive(Serialize)]
struct CountsJson {
    count: u64,
    reads: u64,
    writes: u64,
    locks: u64,
    records: u64,
}

/// They are written in pieces, since there may be millions.
pub(super) struct Ranges<'a>(pub &'a Report);

impl From<&Usage> for CountsJson {
    fn from(usage: &Usage) -> Self {
        let [reads, writes, locks] =
            [Kind::Read, Kind::Write, Kind::Lock].map(|it| usage.count_of(it));
        Self { count: usage.count(), reads, writes, locks, records: usage.records() }
    }
}

impl From<&Usage> for UsageJson {
    fn from(usage: &Usage) -> Self {
        Self { counts: usage.into(), metrics: usage.into() }
    }
}

impl Serialize for Ranges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(report) = self;
        let format = |part: std::ops::Range<usize>, text: &mut Vec<u8>| {
            for range in &report.ranges[part] {
                push_json(text, &report.range_json(range));
                text.push(b',');
            }
            // The list has a comma between its pieces.
            text.pop();
        };
        let mut list = serializer.serialize_seq(None)?;
        in_pieces(report.ranges.len(), format, |text| list.serialize_element(&Written(text)))?;
        list.end()
    }
}

impl Report {
    fn range_json(&self, range: &Range) -> RangeJson {
        let usage = &self.usage(range);
        RangeJson {
            src: self.source_number(range.src),
            dst: Some(range.dst),
            address: Some(Hex(range.address)),
            bytes: Some(range.bytes),
            counts: usage.into(),
            names: self.names_json(Some((range.address.get(), range.bytes))),
            at_most: self.at_most(range),
            metrics: usage.into(),
        }
    }

    pub(super) fn names_json(&self, place: Option<(u64, u64)>) -> NamesJson {
        let [region, symbol] = Grouping::ALL.map(|grouping| self.name_by(grouping, place));
        NamesJson { region, symbol }
    }

    pub(super) fn sums_json(&self, grouping: Grouping) -> Option<Vec<SumJson>> {
        let row = |NamedCount { name, parts, sum }: NamedCount| {
            let share = |(&src, usage): (&u16, &Usage)| ShareJson {
                src: self.source_number(src),
                usage: usage.into(),
            };
            let mut sources = Vec::from_iter(sum.by_source.iter().map(share));
            sources.sort_by_key(|share| share.src);
            let parts = match grouping {
                Grouping::Region => Parts::Regions(parts),
                Grouping::Symbol => Parts::Symbols(parts),
            };
            SumJson { name, parts, usage: (&sum.usage).into(), sources }
        };
        Some(self.counts_by(grouping)?.into_iter().map(row).collect())
    }

    pub(super) fn coarse_json(&self, coarse: &Coarse) -> RangeJson {
        RangeJson {
            src: self.source_number(coarse.src),
            dst: coarse.place.map(|place| place.dst),
            address: coarse.address().map(Hex),
            bytes: coarse.bytes(),
            counts: (&coarse.usage).into(),
            names: self.names_json(place_of(coarse)),
            at_most: self.coarse_at_most(coarse),
            metrics: (&coarse.usage).into(),
        }
    }

    pub(super) fn source_json(&self, source: &Source) -> SourceJson<'_> {
        SourceJson {
            src: self.source_number(source.src),
            name: self.source_name(source.src),
            counts: (&source.usage).into(),
            resolved: source.resolved,
            metrics: (&source.usage).into(),
        }
    }
}
