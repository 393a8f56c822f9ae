use hsc_host::{ByteAddress, DynamicRecord, Kind, Reason, Record, RecordSink, Totals, Window};
use hsc_regmap::Profile;
use hsc_report::{Histogram, Plan, PlanError, Report, Size};

fn plan(bytes: u64, window: Window) -> Result<Plan, PlanError> {
    Plan::new(&Profile::CLASSIC, Size(bytes), window)
}

fn histogram(plan: &Plan, records: &[(u16, u64, u16, Kind)]) -> Histogram {
    let mut histogram = Histogram::new(plan);
    for &(src, address, count, kind) in records {
        let base = ByteAddress::new(address).to_word();
        let record = DynamicRecord { src, dst: 0, base, count, kind, reason: Reason::Evicted };
        histogram.accept(&[Record::Dynamic(record)]).unwrap();
    }
    histogram
}

fn counts(histogram: Histogram) -> Vec<(u64, u16, u64)> {
    histogram
        .into_ranges()
        .iter()
        .map(|range| (range.address.get(), range.src, range.count))
        .collect()
}

#[test]
fn sizes_take_binary_units() {
    let sizes = ["64", "0x1b", "4KiB", "2 mib", "8B"].map(|text| text.parse::<Size>().unwrap().0);
    assert_eq!(sizes, [64, 27, 4096, 2 << 20, 8]);
    for wrong in ["", "4KB", "1.5MiB", "-4", "99999999999GiB"] {
        assert!(wrong.parse::<Size>().is_err(), "{wrong}");
    }
}

#[test]
fn a_range_counts_beyond_32_bits() {
    let mut records = vec![(0, 0x1000, u16::MAX, Kind::Write); 200_000];
    records.extend([(1, 0x1000, 7, Kind::Read), (0, 0x1000, 5, Kind::Read)]);
    let ranges = histogram(&plan(4096, Window::Aligned).unwrap(), &records).into_ranges();
    let numbers: Vec<_> =
        ranges.iter().map(|it| [it.count, it.reads, it.writes, it.records]).collect();
    assert_eq!(numbers, [[13_107_000_005, 5, 13_107_000_000, 200_001], [7, 7, 0, 1]]);
}

#[test]
fn a_plan_takes_only_ranges_that_can_be_counted() {
    assert_eq!(plan(12, Window::Anchored).unwrap().settings().init.pack(), 0x5);
    assert_eq!(plan(2 << 20, Window::Aligned).unwrap().settings().init.pack(), 0x7ff);
    for bytes in [0, 2, 12] {
        assert_eq!(plan(bytes, Window::Aligned), Err(PlanError::Aligned(bytes)));
    }
    for bytes in [0, 6, 4100] {
        assert_eq!(plan(bytes, Window::Anchored), Err(PlanError::Anchored(bytes)));
    }
    let pipeline = Plan::new(&Profile::SOC, Size(64), Window::Anchored);
    assert_eq!(pipeline, Err(PlanError::CannotAnchor("soc")));
}

#[test]
fn pages_are_summed_into_larger_ranges_and_ties_are_ordered_by_address_then_source() {
    let records = [(1, 0x4000, 2), (1, 0x3000, 1), (1, 0x2000, 1), (0, 0x5000, 2), (0, 0x9000, 3)]
        .map(|(src, address, count)| (src, address, count, Kind::Read));
    assert_eq!(
        counts(histogram(&plan(8192, Window::Aligned).unwrap(), &records)),
        [(0x8000, 0, 3), (0x2000, 1, 2), (0x4000, 0, 2), (0x4000, 1, 2)]
    );
}

#[test]
fn overlapping_anchored_windows_stay_apart() {
    let records = [0x1008, 0x1004, 0x1008].map(|address| (0, address, 1, Kind::Read));
    let found = counts(histogram(&plan(64, Window::Anchored).unwrap(), &records));
    assert_eq!(found, [(0x1008, 0, 2), (0x1004, 0, 1)]);
}

#[test]
fn the_terminal_report_opens_with_the_law_and_owns_up_to_loss() {
    let plan = plan(4096, Window::Aligned).unwrap();
    let records = [
        (0, 0x1000, 60, Kind::Read),
        (0, 0x1000, 10, Kind::Write),
        (3, 0x20000, 25, Kind::Lock),
        (0, 0x5000, 5, Kind::Read),
    ];
    let totals = Totals { seen: 103, counted: 100, filtered: 1, lost: 2 };
    let report = Report::new(Profile::CLASSIC, plan, totals, histogram(&plan, &records));
    let mut text = Vec::new();
    report.write_text(2, &mut text).unwrap();
    insta::assert_snapshot!(String::from_utf8(text).unwrap(), @r"
    seen 103 = counted 100 + filtered 1 + lost 2 (NOT exact)
    3 aligned ranges of 4 KiB, from 4 records of profile classic

    Sources: these totals are lower bounds
    src  count  share  reads  writes  locks
      0     75  75.0%     65      10      0
      3     25  25.0%      0       0     25

    Ranges: each true count lies between count and at most
    address  src  dst  count  at most  reads  writes  locks  share
     0x1000    0    0     70       72     60      10      0  70.0%  ████████████████
    0x20000    3    0     25       27      0       0     25  25.0%  █████▊
    and 1 more range with 5.0% of the count
    Loss is biased: this result is not exact, so its shares may be skewed.

    Sharing: unknown, because accesses are missing
    ");
}
