//! Whatever a monitor coarsens or loses, every true count lies between `count` and `at_most`.

use hsc_host::{ByteAddress, Kind, Place};
use proptest::prelude::*;
use serde_json::Value;

use crate::runs::{Run, json, record, sum, timed};

#[derive(Clone, Copy, Debug)]
enum Fate {
    /// In a range of two to this power of bytes.
    Placed(u8),
    LastResort,
    Lost,
}

#[derive(Clone, Copy, Debug)]
struct Burst {
    src: u16,
    dst: u16,
    address: u64,
    kind: Kind,
    count: u64,
    fate: Fate,
    capture: usize,
}

fn burst() -> impl Strategy<Value = Burst> {
    let fate = prop_oneof![
        6 => Just(Fate::Placed(12)),
        4 => prop::sample::select(&[13, 17, 22, 40][..]).prop_map(Fate::Placed),
        1 => Just(Fate::LastResort),
        1 => Just(Fate::Lost),
    ];
    // Pages on both sides of each size's borders, and the last of all.
    let page = prop::sample::select(&[0, 1, 2, 31, 32, 1023, 1024, 1 << 28, u64::MAX >> 12][..]);
    let kind = prop::sample::select(&[Kind::Read, Kind::Write, Kind::Lock][..]);
    (0..3u16, 0..2u16, page, kind, 1..1000u64, fate, 0..2usize).prop_map(
        |(src, dst, page, kind, count, fate, capture)| Burst {
            src,
            dst,
            address: page << 12,
            kind,
            count,
            fate,
            capture,
        },
    )
}

/// The sum of two captures.
fn report(bursts: &[Burst]) -> Value {
    let mut runs = [Run::mapped(&[]), Run::mapped(&[])];
    for &Burst { src, dst, address, kind, count, fate, capture } in bursts {
        let place = match fate {
            Fate::Placed(size) => {
                Some(Place::new(dst, ByteAddress::new(address >> size << size).to_word(), size))
            }
            Fate::LastResort => None,
            Fate::Lost => {
                runs[capture].lost += count;
                continue;
            }
        };
        runs[capture].records.push(record(src, kind, place, timed(count, 8, 5)));
    }
    json(&sum(&runs.each_ref()).unwrap())
}

fn rows<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().unwrap().iter()
}

fn total(report: &Value, list: &str, key: &str) -> u64 {
    rows(report, list).map(|row| row[key].as_u64().unwrap()).sum()
}

fn true_count(bursts: &[Burst], row: &Value) -> u64 {
    let first = row["address"].as_str().map(|it| u64::from_str_radix(&it[2..], 16).unwrap());
    let holds = |burst: &Burst, (first, bytes): (u64, u64)| {
        row["dst"] == burst.dst && burst.address.checked_sub(first).is_some_and(|it| it < bytes)
    };
    let place = first.zip(row["bytes"].as_u64());
    let inside = |it: &&Burst| row["src"] == it.src && place.is_none_or(|place| holds(it, place));
    bursts.iter().filter(inside).map(|burst| burst.count).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(14), ..Default::default() })]

    #[test]
    fn every_true_count_lies_between_count_and_at_most(bursts in prop::collection::vec(burst(), 0..40)) {
        let report = report(&bursts);
        for row in rows(&report, "ranges").chain(rows(&report, "coarse")) {
            let bounds = row["count"].as_u64().unwrap()..=row["at_most"].as_u64().unwrap();
            prop_assert!(bounds.contains(&true_count(&bursts, row)), "{row}");
        }
        let (totals, counted) = (&report["totals"], total(&report, "sources", "count"));
        prop_assert_eq!(&totals["resolved"], total(&report, "ranges", "count"));
        prop_assert_eq!(&totals["counted"], counted);
        prop_assert_eq!(total(&report, "ranges", "count") + total(&report, "coarse", "count"), counted);
        prop_assert_eq!(total(&report, "sources", "moved_bytes"), 8 * counted);
        prop_assert_eq!(&report["exact"], bursts.iter().all(|it| matches!(it.fate, Fate::Placed(12))));
    }

    /// A bound that is merely large would pass the test above.
    #[test]
    fn at_most_is_reached_if_all_that_is_in_doubt_fell_in_one_range(bursts in prop::collection::vec(burst(), 1..20)) {
        let first = Burst { fate: Fate::Placed(12), ..bursts[0] };
        let gathered = |&burst: &Burst| match burst.fate {
            Fate::Placed(12) => burst,
            _ => Burst { src: first.src, dst: first.dst, address: first.address, ..burst },
        };
        let elsewhere = [
            Burst { src: 9, fate: Fate::LastResort, ..first },
            Burst { dst: 9, fate: Fate::Placed(40), ..first },
            Burst { address: first.address ^ 1 << 22, fate: Fate::Placed(22), ..first },
        ];
        let bursts = Vec::from_iter(bursts.iter().map(gathered).chain([first]).chain(elsewhere));
        let report = report(&bursts);
        let address = format!("{:#x}", first.address);
        let is_first = |it: &&Value| it["src"] == first.src && it["dst"] == first.dst && it["address"] == address;
        let row = rows(&report, "ranges").find(is_first).unwrap();
        prop_assert_eq!(&row["at_most"], true_count(&bursts, row));
    }
}
