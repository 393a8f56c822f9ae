use hsc_host::{DynamicRecord, Kind, Reason, Record, RecordError, WordAddress};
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
