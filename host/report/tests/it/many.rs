//! Enough ranges that every core sorts and writes them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hsc_host::Kind::{Lock, Read, Unknown, Write};
use hsc_host::{ByteAddress, MapRecord, Place, Record, RecordSink, SourceFacts, Tally, Totals};
use hsc_regmap::Profile;
use hsc_report::{Histogram, Report};

use crate::runs::{at, dynamic, json, plan, record, written};

/// The numbers that are shown for the sources, which are not in their order.
const THREADS: [u64; 3] = [70, 9, 800];

/// They meet in ranges and tie in counts, at addresses of every width.
fn scattered() -> Vec<MapRecord> {
    let one = |turn: u64| {
        let bits = turn.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
        let page = (bits % 300) << (bits / 300 % 44);
        let base = ByteAddress::new(page << 12).to_word();
        let place = Place::new((bits >> 20) as u16 % 4, base, 12);
        let kind = [Read, Write, Lock, Unknown][(bits >> 24) as usize % 4];
        record((bits >> 28) as u16 % 3, kind, Some(place), Tally::new(1 + turn % 3, None, None))
    };
    (0..150_000).map(one).collect()
}

/// Counts around the limits of 32 bits.
fn huge() -> Vec<MapRecord> {
    let counts = [(1 << 31) - 1, 1 << 31, u32::MAX.into(), 1 << 32, 1 << 32, 1 << 50];
    let of_all = |count| {
        [0, 1].map(|src| record(src, Read, at(count << 12, 12), Tally::new(count, None, None)))
    };
    counts.into_iter().flat_map(of_all).collect()
}

fn expected_csv(records: &[MapRecord]) -> String {
    let mut sums = BTreeMap::<_, [u64; 5]>::new();
    for MapRecord { src, kind, place, tally, .. } in records {
        let (place, src) = (place.unwrap(), THREADS[usize::from(*src)]);
        let sum = sums.entry((place.base.to_bytes(), src, place.dst)).or_default();
        let part = |of| if *kind == of { tally.count } else { 0 };
        let more = [tally.count, part(Read), part(Write), part(Lock), 1];
        sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    }
    let mut rows = Vec::from_iter(sums);
    rows.sort_by_key(|(_, [count, ..])| Reverse(*count));
    let lines = rows.iter().map(|((address, src, dst), numbers)| {
        format!("{src},{dst},{address},4096,{}\n", numbers.map(|it| it.to_string()).join(","))
    });
    "src,dst,address,bytes,count,reads,writes,locks,records\n".to_owned()
        + &String::from_iter(lines)
}

#[test]
fn packed_or_not_they_are_summed_and_ordered_as_a_plain_map_does_it() {
    let mut histogram = Histogram::new(&plan());
    let records: Vec<Record> = scattered().iter().map(dynamic).collect();
    histogram.accept_map(&huge()).unwrap();
    histogram.accept(&records).unwrap();
    let expected = expected_csv(&[scattered(), huge()].concat());

    let [whole, packed] = [Report::new, Report::only_for_csv].map(|new| {
        let mut facts = SourceFacts::default();
        facts.threads = THREADS.into();
        new(Profile::WIDE, plan(), Totals::default(), histogram.clone()).with_facts(facts)
    });
    assert!(whole.ranges.len() > 1 << 15, "{} ranges", whole.ranges.len());
    assert!(written(|out| whole.write_csv(out)) == expected);
    assert!(written(|out| packed.write_csv(out)) == expected);

    let listed = json(&whole)["ranges"].take();
    let listed = listed.as_array().unwrap().iter().map(|it| (it["address"].as_str(), &it["count"]));
    assert_eq!(listed.len(), whole.ranges.len());
    for ((address, count), range) in listed.zip(&whole.ranges) {
        assert_eq!(
            (address, count.as_u64()),
            (Some(&*range.address.to_string()), Some(range.count))
        );
    }
}
