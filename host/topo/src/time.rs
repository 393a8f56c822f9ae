//! Rates of links, and the least time that a load takes at them.

use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

use serde::Serialize;

use super::value::ValueError;

/// Bytes a second, each way. It parses from a number with its unit, as `6.8GB/s` or `40Gbit/s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkRate(pub NonZeroU64);

impl FromStr for LinkRate {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        const UNITS: [(&str, f64); 6] = [
            ("GB", 1e9),
            ("MB", 1e6),
            ("GiB", (1 << 30) as f64),
            ("MiB", (1 << 20) as f64),
            ("Gbit", 1e9 / 8.0),
            ("B", 1.0),
        ];
        let amount = text.trim().trim_end_matches("/s");
        let bytes = UNITS.iter().find_map(|(unit, bytes)| {
            Some(amount.strip_suffix(unit)?.trim().parse::<f64>().ok()? * bytes)
        });
        let bytes = bytes.filter(|&bytes| bytes < u64::MAX as f64);
        let rate = bytes.and_then(|bytes| NonZeroU64::new(bytes.round() as u64)).map(Self);
        rate.ok_or_else(|| ValueError::new(text, "a rate: give its unit, as 6.8GB/s or 40Gbit/s"))
    }
}

/// What turns a load into a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rates {
    /// In place of the machine's.
    pub link_rate: Option<LinkRate>,
    /// In place of the machine's number for each node.
    pub dma_engines: Option<NonZeroU32>,
    /// The bytes of a transaction. Without them, transactions take no known time.
    pub transaction_bytes: Option<NonZeroU64>,
}

/// A time that no schedule beats. It leaves out latency, headers and waiting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimeBound {
    /// The larger of the two times below.
    pub seconds: f64,
    /// The hottest link's bytes, over the link rate.
    pub link_seconds: f64,
    /// The bytes that the busiest node sends or receives, over its engines times the link rate.
    pub dma_seconds: f64,
    /// The link rate that was used, in bytes a second.
    pub link_rate: u64,
    /// The number of engines that was used.
    pub dma_engines: u32,
}
