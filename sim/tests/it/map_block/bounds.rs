//! What records must say of the transfers that were offered, however they were kept.

use std::collections::BTreeMap;

use hsc_host::{Kind, MapRecord, Tally};
use hsc_regmap::Metrics;

use super::rig::Transfer;
use crate::model_map::sums;

/// A source and a kind, and the destination, size and number of a range.
type Range = (u16, Kind, Option<(u16, u8, u64)>);

fn range(src: u16, kind: Kind, dst: u16, word: u64, bytes_log2: Option<u8>) -> Range {
    (src, kind, bytes_log2.map(|log2| (dst, log2, word >> (log2 - 2))))
}

fn truth(offered: &[Transfer], metrics: Metrics, size: Option<u8>) -> BTreeMap<Range, Tally> {
    sums(offered.iter().map(|&(event, cost)| {
        let kind = event.transaction.kind();
        (range(event.src, kind, event.dst, event.address.get(), size), Tally::one(cost, metrics))
    }))
}

/// The sums of the records that lie inside ranges of this size.
fn recorded(records: &[MapRecord], size: Option<u8>) -> BTreeMap<Range, Tally> {
    sums(records.iter().filter_map(|&MapRecord { src, kind, place, tally, .. }| {
        let Some(log2) = size else { return Some(((src, kind, None), tally)) };
        let place = place.filter(|place| place.bytes_log2 <= log2)?;
        Some((range(src, kind, place.dst, place.base.get(), size), tally))
    }))
}

/// Sources and kinds are exact. No range has more than it had, and with the larger ranges around it
/// none has less.
pub fn assert_bounded(offered: &[Transfer], records: &[MapRecord], metrics: Metrics, log2: u8) {
    assert_eq!(recorded(records, None), truth(offered, metrics, None));
    for size in [log2, log2 + 5, log2 + 10].map(Some) {
        let truth = truth(offered, metrics, size);
        for (range, tally) in recorded(records, size) {
            assert!(tally.count <= truth[&range].count, "{range:?}");
            assert!(tally.bytes <= truth[&range].bytes, "{range:?}");
        }
    }
    for ((src, kind, place), tally) in truth(offered, metrics, Some(log2)) {
        let (dst, _, number) = place.unwrap();
        let around = records.iter().filter(|record| {
            let holds = |log: u8, word: u64| word >> (log - 2) == number >> (log - log2);
            (record.src, record.kind) == (src, kind)
                && record
                    .place
                    .is_none_or(|it| it.dst == dst && holds(it.bytes_log2, it.base.get()))
        });
        let at_most: u64 = around.map(|record| record.tally.count).sum();
        assert!(tally.count <= at_most, "{src} {kind:?} {place:?}");
    }
}

/// Every range has just what it had.
pub fn assert_resolved(offered: &[Transfer], records: &[MapRecord], metrics: Metrics, log2: u8) {
    assert_eq!(recorded(records, Some(log2)), truth(offered, metrics, Some(log2)));
    assert_bounded(offered, records, metrics, log2);
}
