//! Ranges that one source writes and another uses.

use std::cmp::Reverse;

use hsc_host::{ByteAddress, Handovers};
use rustc_hash::FxHashMap;

use super::Use;
use crate::Report;

/// The most bytes of a line in a processor's cache.
pub const LONGEST_LINE: u64 = 256;

/// One such range.
#[derive(serde::Serialize)]
pub(crate) struct Shared {
    pub dst: u16,
    #[serde(serialize_with = "super::hex")]
    pub address: ByteAddress,
    pub bytes: u64,
    pub writers: Vec<u64>,
    pub writes: u64,
    /// The writes of all but the busiest writer.
    pub contended: u64,
    pub readers: Vec<u64>,
    pub reads: u64,
    pub handovers: Option<u64>,
    pub false_sharing: Option<bool>,
    #[serde(skip)]
    contention: u64,
}

/// How often memory could be taken from its main user, from each source's accesses and the writes
/// among them: each time needs another source's access, and a write.
pub fn contention(accesses: impl Iterator<Item = u64> + Clone, writes: u64) -> u64 {
    writes.min(accesses.clone().sum::<u64>() - accesses.max().unwrap_or(0))
}

/// Takes ranges by destination, address and source; gives the most handovers first, and then the
/// most contention.
pub(super) fn find(report: &Report, by_place: &[Use]) -> Vec<Shared> {
    let key = |row: &Handovers| ((row.place.dst, row.place.base.to_bytes()), *row);
    let followed: FxHashMap<_, _> = report.handovers.iter().flatten().map(key).collect();
    let mut found = Vec::new();
    for place in by_place.chunk_by(|a, b| (a.dst, a.address) == (b.dst, b.address)) {
        let writes: u64 = place.iter().map(|it| it.writes).sum();
        let contention = contention(place.iter().map(|it| it.count), writes);
        if contention == 0 {
            continue;
        }
        let Use { dst, address, .. } = place[0];
        let sources = |count: fn(&Use) -> u64| {
            let sources = place.iter().filter(|it| count(it) > 0);
            let mut sources = Vec::from_iter(sources.map(|it| report.source_number(it.src)));
            sources.sort_unstable();
            sources
        };
        let followed = followed.get(&(dst, address));
        found.push(Shared {
            dst,
            address,
            bytes: report.plan.granularity().0,
            writers: sources(|it| it.writes),
            writes,
            contended: writes - place.iter().map(|it| it.writes).max().unwrap_or(0),
            readers: sources(|it| it.reads),
            reads: place.iter().map(|it| it.reads).sum(),
            handovers: followed.map(|it| it.count),
            false_sharing: followed.and_then(|it| it.is_false_sharing),
            contention,
        });
    }
    found.sort_by_key(|shared| Reverse((shared.handovers, shared.contention)));
    found
}
