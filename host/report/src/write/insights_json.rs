//! The JSON form of insights. What cannot be known is `null`, which differs from nothing found.

use hsc_host::ByteAddress;
use serde::Serialize;

use super::json_rows::NamesJson;
use crate::Report;
use crate::insights::{Insights, Move, Shared};

#[derive(Serialize)]
pub(super) struct InsightsJson {
    matrix: Vec<PairJson>,
    sharing: Option<Vec<Named<Shared>>>,
    sharing_known: bool,
    placement: Option<PlacementJson>,
}

#[derive(Serialize)]
struct PairJson {
    src: u64,
    dst: u64,
    count: u64,
}

/// With the regions and the symbols that its bytes overlap, if any.
#[derive(Serialize)]
struct Named<T> {
    #[serde(flatten)]
    found: T,
    #[serde(flatten)]
    names: NamesJson,
}

#[derive(Serialize)]
struct PlacementJson {
    remote: u64,
    saved: u64,
    moves: Vec<Named<Move>>,
}

impl Insights {
    pub(super) fn into_json(self, report: &Report) -> InsightsJson {
        let pair = |((src, dst), count)| PairJson { src, dst, count };
        let name = |address: ByteAddress, bytes| report.names_json(Some((address.get(), bytes)));
        let shared = |found: Shared| Named { names: name(found.address, found.bytes), found };
        let advice = |found: Move| Named { names: name(found.address, found.bytes), found };
        InsightsJson {
            matrix: self.matrix.pairs.into_iter().map(pair).collect(),
            sharing_known: self.blind.is_none(),
            sharing: self.sharing.map(|found| found.into_iter().map(shared).collect()),
            placement: self.placement.map(|placement| PlacementJson {
                remote: placement.remote,
                saved: placement.saved(),
                moves: placement.moves.into_iter().map(advice).collect(),
            }),
        }
    }
}
