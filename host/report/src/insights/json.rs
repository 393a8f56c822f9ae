//! The JSON form of insights. What cannot be known is `null`, which differs from nothing found.

use serde::Serialize;

use super::{Insights, Move, Shared};
use crate::Symbols;

#[derive(Serialize)]
pub(crate) struct InsightsJson {
    matrix: Vec<PairJson>,
    sharing: Option<Vec<SharedJson>>,
    sharing_known: bool,
    placement: Option<PlacementJson>,
}

#[derive(Serialize)]
struct PairJson {
    src: u64,
    dst: u64,
    count: u64,
}

#[derive(Serialize)]
struct SharedJson {
    dst: u16,
    address: String,
    bytes: u64,
    writers: Vec<u64>,
    writes: u64,
    contended: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
}

#[derive(Serialize)]
struct PlacementJson {
    remote: u64,
    saved: u64,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    address: String,
    bytes: u64,
    from: u16,
    to: u16,
    saved: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
}

impl Insights {
    pub fn into_json(self, symbols: Option<&Symbols>) -> InsightsJson {
        let pair = |((src, dst), count)| PairJson { src, dst, count };
        let shared = |Shared { dst, address, bytes, writers, writes, contended }| {
            let symbol = symbols.and_then(|symbols| symbols.name(address.get(), bytes));
            let address = address.to_string();
            SharedJson { dst, address, bytes, writers, writes, contended, symbol }
        };
        let advice = |Move { address, bytes, from, to, saved }| {
            let symbol = symbols.and_then(|symbols| symbols.name(address.get(), bytes));
            MoveJson { address: address.to_string(), bytes, from, to, saved, symbol }
        };
        InsightsJson {
            matrix: self.matrix.0.into_iter().map(pair).collect(),
            sharing_known: self.sharing.is_some() && self.tells_sources_apart,
            sharing: self.sharing.map(|found| found.into_iter().map(shared).collect()),
            placement: self.placement.map(|placement| PlacementJson {
                remote: placement.remote,
                saved: placement.saved(),
                moves: placement.moves.into_iter().map(advice).collect(),
            }),
        }
    }
}
