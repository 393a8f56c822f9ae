use hsc_host::{
    DynamicRecord, Kind, Reason, Record, RecordError, StatIndex, StaticRecord, WordAddress,
};
use hsc_regmap::Profile;

fn record(src: u16, dst: u16, base: u64) -> Record {
    let base = WordAddress::new(base);
    let (kind, reason) = (Kind::Write, Reason::Evicted);
    Record::Dynamic(DynamicRecord { src, dst, base, count: 0x1234, kind, reason })
}

#[test]
fn each_profile_lays_its_record_out_as_documented() {
    let cases: [(_, _, &[u32]); 3] = [
        (Profile::CLASSIC, record(17, 3, 0xfff_fffe), &[0x0719_1234, 0x0fff_fffe]),
        (Profile::SOC, record(1, 31, 0x3fff_fffe), &[0x3e19_1234, 0x3fff_fffe]),
        (
            Profile::WIDE,
            record(0xab, 0xcd, 0x3123_4567_89ab_cdef),
            &[0x0009_1234, 0x0000_cdab, 0x89ab_cdef, 0x3123_4567],
        ),
    ];
    for (profile, record, words) in cases {
        assert_eq!(record.pack(&profile).unwrap(), words);
        assert_eq!(Record::unpack(words, &profile), Ok(record));
    }
}

#[test]
fn words_that_no_monitor_writes_are_refused() {
    let classic = |words: &[u32]| Record::unpack(words, &Profile::CLASSIC).unwrap_err();
    assert_eq!(classic(&[0, 0]), RecordError::AllZeros);
    assert_eq!(classic(&[u32::MAX; 2]), RecordError::AllOnes);
    assert_eq!(classic(&[0x0001_0001]), RecordError::Length { expected: 2, found: 1 });
    assert_eq!(classic(&[0x0000_0001, 4]), RecordError::NoReason);
    assert_eq!(classic(&[0x8001_0001, 4]), RecordError::Tag(2));
    let stray = RecordError::StrayBit { bit: 60, profile: "classic" };
    assert_eq!(classic(&[0x0001_0001, u32::MAX]), stray);
    let wide = Record::unpack(&[0x0011_0001, 0, 4, 0], &Profile::WIDE);
    assert_eq!(wide, Err(RecordError::StrayBit { bit: 20, profile: "wide" }));
}

#[test]
fn a_record_that_is_too_wide_is_not_cut_to_fit() {
    let fits = |record: Record| record.pack(&Profile::CLASSIC).unwrap_err().profile_that_fits();
    assert_eq!(fits(record(0, 0, 1 << 28)), Some(Profile::SOC));
    assert_eq!(fits(record(0, 32, 0)), Some(Profile::WIDE));
    assert_eq!(fits(record(256, 0, 0)), None);
}

#[test]
fn a_static_record_has_its_counter_where_a_dynamic_one_has_its_source() {
    let counter = StatIndex::new(13).unwrap();
    let record = Record::Static(StaticRecord { counter, count: 0xffff, reason: Reason::Overflow });
    let cases: [(_, &[u32]); 2] =
        [(Profile::CLASSIC, &[0x40d2_ffff, 0]), (Profile::WIDE, &[0x4002_ffff, 13, 0, 0])];
    for (profile, words) in cases {
        assert_eq!(record.pack(&profile).unwrap(), words);
        assert_eq!(Record::unpack(words, &profile), Ok(record));
    }
    let classic = |words: &[u32]| Record::unpack(words, &Profile::CLASSIC).unwrap_err();
    assert_eq!(classic(&[0x4001_0001, 0]), RecordError::EvictedCounter);
    assert_eq!(classic(&[0x4003_0001, 1]), RecordError::StrayBit { bit: 32, profile: "classic" });
}
