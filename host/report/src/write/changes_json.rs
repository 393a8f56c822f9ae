//! A diff as JSON. Programs rely on its keys.

use std::io::{self, Write};

use hsc_host::Place;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::json::Hex;
use super::{InOrder, MetricsJson, write_line};
use crate::diff::{Sides, changes};
use crate::spans::Grouping;
use crate::{Change, Diff, Growth, RangeChange};

#[derive(Serialize)]
struct DiffJson<'a> {
    exact: bool,
    totals: InOrder<'a, Change>,
    counters: InOrder<'a, Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<NamedJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<NamedJson>>,
    ranges: Ranges<'a>,
    coarse: Vec<RangeJson>,
    sources: Vec<SourceJson<'a>>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<&'a [Growth]>,
}

#[derive(Serialize)]
struct RangeJson {
    src: u64,
    dst: Option<u16>,
    address: Option<Hex>,
    bytes: Option<u64>,
    #[serde(flatten)]
    usage: UsageJson,
    /// A coarse count has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<Option<Change>>,
}

#[derive(Serialize)]
struct NamedJson {
    name: String,
    #[serde(flatten)]
    usage: UsageJson,
}

#[derive(Serialize)]
struct SourceJson<'a> {
    src: u64,
    name: Option<&'a str>,
    #[serde(flatten)]
    usage: UsageJson,
}

#[derive(Serialize)]
struct UsageJson {
    count: Change,
    reads: Change,
    writes: Change,
    records: Change,
    #[serde(flatten)]
    metrics: MetricsJson<Change>,
}

struct Ranges<'a>(&'a Diff<'a>);

impl From<Sides> for UsageJson {
    fn from(sides: Sides) -> Self {
        let [count, reads, writes, records] = changes(&sides);
        let metrics = MetricsJson::of_sides(sides.each_ref(), Change::from_sides);
        Self { count, reads, writes, records, metrics }
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("before", &self.before)?;
        map.serialize_entry("after", &self.after)?;
        map.serialize_entry("change", &self.difference())?;
        map.end()
    }
}

impl Serialize for Ranges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.ranges.iter().map(|range: &RangeChange| RangeJson {
            src: range.src,
            dst: Some(range.dst),
            address: Some(Hex(range.address)),
            bytes: Some(self.0.before.plan.granularity().0),
            usage: self.0.usage(range).into(),
            at_most: Some(self.0.at_most(range)),
        }))
    }
}

impl Diff<'_> {
    /// Writes the whole diff as one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.write_json_with(None, out)
    }

    /// Likewise, with a list from [`growth`](Self::growth) under that key.
    pub fn write_json_with(&self, growth: Option<&[Growth]>, out: impl Write) -> io::Result<()> {
        let coarse = |((src, place), sides): ((u64, Option<Place>), Sides)| RangeJson {
            src,
            dst: place.map(|place| place.dst),
            address: place.map(|place| Hex(place.base.to_bytes())),
            bytes: place.map(|place| 1 << place.bytes_log2),
            usage: sides.into(),
            at_most: None,
        };
        let source = |(src, sides): (u64, Sides)| SourceJson {
            src,
            name: self.source_name(src),
            usage: sides.into(),
        };
        let named = |(name, sides): (String, Sides)| NamedJson { name, usage: sides.into() };
        let [regions, symbols] =
            Grouping::ALL.map(|it| Some(self.changes_by(it)?.into_iter().map(named).collect()));
        let totals = self.named_totals(true);
        let json = DiffJson {
            exact: self.is_exact(),
            totals: InOrder(&totals),
            counters: InOrder(&self.counters),
            regions,
            symbols,
            ranges: Ranges(self),
            coarse: self.coarse().into_iter().map(coarse).collect(),
            sources: self.sources().into_iter().map(source).collect(),
            notes: &self.notes,
            growth,
        };
        write_line(out, &json)
    }
}
