//! The rows of a report's JSON: ranges, coarse counts, sources and symbols.

use hsc_host::Kind;
use serde::{Serialize, Serializer};

use super::json::Hex;
use super::metrics::MetricsJson;
use crate::symbols::SymbolCount;
use crate::{Coarse, Report, Source, Usage};

/// Only a last-resort row has no place.
#[derive(Serialize)]
pub(super) struct RangeJson {
    src: u64,
    dst: Option<u16>,
    address: Option<Hex>,
    bytes: Option<u64>,
    #[serde(flatten)]
    counts: CountsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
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

#[derive(Serialize)]
pub(super) struct SymbolJson {
    name: String,
    symbols: usize,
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

/// They are written one by one, since there may be millions.
pub(super) struct Ranges<'a>(pub &'a Report);

impl From<&Usage> for CountsJson {
    fn from(usage: &Usage) -> Self {
        let [reads, writes, locks] =
            [Kind::Read, Kind::Write, Kind::Lock].map(|it| usage.count_of(it));
        Self { count: usage.count(), reads, writes, locks, records: usage.records() }
    }
}

impl From<SymbolCount> for SymbolJson {
    fn from(SymbolCount { name, symbols, usage }: SymbolCount) -> Self {
        Self { name, symbols, counts: (&usage).into(), metrics: (&usage).into() }
    }
}

impl Serialize for Ranges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.ranges.iter().map(|range| {
            let usage = &self.0.usage(range);
            RangeJson {
                src: self.0.source_number(range.src),
                dst: Some(range.dst),
                address: Some(Hex(range.address)),
                bytes: Some(range.bytes),
                counts: usage.into(),
                symbol: self.0.symbol_of(range),
                at_most: self.0.at_most(range),
                metrics: usage.into(),
            }
        }))
    }
}

impl Report {
    pub(super) fn coarse_json(&self, coarse: &Coarse) -> RangeJson {
        RangeJson {
            src: self.source_number(coarse.src),
            dst: coarse.place.map(|place| place.dst),
            address: coarse.address().map(Hex),
            bytes: coarse.bytes(),
            counts: (&coarse.usage).into(),
            symbol: self.symbol_of_coarse(coarse),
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
