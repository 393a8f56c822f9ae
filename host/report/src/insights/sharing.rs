//! Ranges that several sources write.

use std::cmp::Reverse;

use hsc_host::ByteAddress;

use super::Use;
use crate::Report;

/// One such range.
#[derive(serde::Serialize)]
pub(crate) struct Shared {
    pub dst: u16,
    #[serde(serialize_with = "super::hex")]
    pub address: ByteAddress,
    pub bytes: u64,
    pub writers: Vec<u64>,
    pub writes: u64,
    /// The writes of all but the busiest writer: those that can take the range away from it.
    pub contended: u64,
}

/// Takes ranges by destination, address and source; gives the most contended first.
pub(super) fn find(report: &Report, by_place: &[Use]) -> Vec<Shared> {
    let writes_of = |range: &Use| range.writes;
    let bytes = report.plan.granularity().0;
    let mut found = Vec::new();
    for place in by_place.chunk_by(|a, b| (a.dst, a.address) == (b.dst, b.address)) {
        let writes: u64 = place.iter().map(writes_of).sum();
        let contended = writes - place.iter().map(writes_of).max().unwrap_or(0);
        if contended > 0 {
            let Use { dst, address, .. } = place[0];
            let writers = place.iter().filter(|range| writes_of(range) > 0);
            let mut writers: Vec<_> = writers.map(|it| report.source_number(it.src)).collect();
            writers.sort_unstable();
            found.push(Shared { dst, address, bytes, writers, writes, contended });
        }
    }
    found.sort_by_key(|shared| Reverse(shared.contended));
    found
}
