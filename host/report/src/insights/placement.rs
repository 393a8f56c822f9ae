//! Pages that another node uses more than their own does.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hsc_host::ByteAddress;

use super::Use;

/// Memory moves by pages, so smaller ranges are summed first.
const PAGE_BYTES: u64 = 4096;

pub(crate) struct Placement {
    /// The accesses whose source is not their destination.
    pub remote: u64,
    /// The greatest saving first.
    pub moves: Vec<Move>,
}

#[derive(serde::Serialize)]
pub(crate) struct Move {
    #[serde(serialize_with = "super::hex")]
    pub address: ByteAddress,
    pub bytes: u64,
    pub from: u16,
    pub to: u16,
    /// The accesses that become local, less those that become remote.
    pub saved: u64,
}

impl Placement {
    /// Takes ranges by destination and address.
    pub(super) fn advise(by_place: &[Use], range_bytes: u64) -> Self {
        let page_of = |range: &Use| (range.dst, range.address.get() & !(PAGE_BYTES - 1));
        let mut placement = Self { remote: 0, moves: Vec::new() };
        for page in by_place.chunk_by(|a, b| page_of(a) == page_of(b)) {
            let (from, address) = page_of(&page[0]);
            let mut by_source = BTreeMap::<u16, u64>::new();
            for range in page {
                *by_source.entry(range.src).or_default() += range.count;
            }
            let local = by_source.remove(&from).unwrap_or(0);
            placement.remote += by_source.values().sum::<u64>();
            let busiest = by_source.into_iter().min_by_key(|&(_, count)| Reverse(count));
            if let Some((to, count)) = busiest.filter(|&(_, count)| count > local) {
                let (address, bytes) = (ByteAddress::new(address), range_bytes.max(PAGE_BYTES));
                placement.moves.push(Move { address, bytes, from, to, saved: count - local });
            }
        }
        placement.moves.sort_by_key(|advice| Reverse(advice.saved));
        placement
    }

    pub fn saved(&self) -> u64 {
        self.moves.iter().map(|advice| advice.saved).sum()
    }
}
