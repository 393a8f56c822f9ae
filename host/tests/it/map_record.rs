use hsc_host::{
    Kind, Latency, MapRecord, PackError, Place, Reason, RecordError, Tally, WordAddress,
};
use hsc_regmap::{Profile, RecordFormat};

const FOUR: Profile = Profile::SOC.with_format(RecordFormat::MAP_FOUR_WORDS).unwrap();
const EIGHT: Profile = Profile::WIDE.with_format(RecordFormat::MAP_EIGHT_WORDS).unwrap();
const SIXTEEN: Profile = Profile::SOC.with_format(RecordFormat::MAP_SIXTEEN_WORDS).unwrap();

const PAGE: [u32; 4] = [0xbe19_9abc, 0x3fff_fc00, 0x1234_5678, 0x0c];

fn page() -> MapRecord {
    let place = Place::new(31, WordAddress::new(0x3fff_fc00), 12);
    let tally = Tally::new(0x1234_5678_9abc, None, None);
    MapRecord::new(1, Kind::Write, Some(place), tally, Reason::Evicted)
}

#[test]
fn each_format_lays_its_record_out_as_documented() {
    let place = Place::new(0xcd, WordAddress::new(0x3123_4567_89ab_8000), 17);
    let bytes = Tally::new(0x7_0002, Some(0x1122_3344_5566_7788), None);
    let coarse = MapRecord::new(0xab, Kind::Read, Some(place), bytes, Reason::Overflow);
    let timed = Tally::new(9, Some(576), Some(Latency::new(0x1_0000_0008, 0x2_0000_04b0, 41, 30)));
    let row = MapRecord::new(3, Kind::Lock, None, timed, Reason::Flushed);
    let cases: [(_, _, &[u32]); 3] = [
        (FOUR, page(), &PAGE),
        (
            EIGHT,
            coarse,
            &[0x8516_0002, 0xcdab, 0x89ab_8000, 0x3123_4567, 7, 0, 0x5566_7788, 0x1122_3344],
        ),
        (SIXTEEN, row, &[0x880f_0009, 3, 0, 0, 0, 0, 576, 0, 8, 0x29_0001, 0x4b0, 2, 30, 0, 0, 0]),
    ];
    for (profile, record, words) in cases {
        assert_eq!(record.pack(&profile).unwrap(), words);
        assert_eq!(MapRecord::unpack(words, &profile), Ok(record));
    }
}

#[test]
fn words_that_no_table_writes_are_refused() {
    let changed = |index: usize, word| {
        let mut words = PAGE;
        words[index] = word;
        MapRecord::unpack(&words, &FOUR).unwrap_err()
    };
    let stray = |bit| RecordError::StrayBit { bit, profile: "soc" };
    assert_eq!(changed(0, 0x3e19_9abc), RecordError::NotOfMap);
    assert_eq!(changed(0, 0xbe18_9abc), RecordError::NoReason);
    assert_eq!(changed(1, 0x3fff_fc01), RecordError::Field("SPAN"));
    assert_eq!(changed(3, 0x01), RecordError::Field("SPAN"));
    assert_eq!(changed(3, 0x4c), RecordError::Field("METRICS"), "four words have no bytes");
    assert_eq!(changed(3, 0x10c), stray(104));
    assert_eq!(changed(3, 0), stray(25), "a last-resort row has no destination");
    assert_eq!(MapRecord::unpack(&PAGE, &Profile::WIDE), Err(RecordError::NotOfMap));
    assert_eq!(
        MapRecord::unpack(&PAGE, &EIGHT),
        Err(RecordError::Length { expected: 8, found: 4 })
    );
}

#[test]
fn no_number_is_cut_to_fit() {
    let refusal = |profile: Profile, change: fn(&mut MapRecord)| {
        let mut record = page();
        change(&mut record);
        record.pack(&profile).unwrap_err()
    };
    assert!(matches!(refusal(FOUR, |it| it.src = 32), PackError::Misfit(_)));
    assert!(matches!(refusal(FOUR, |it| it.tally.bytes = Some(4)), PackError::Format { .. }));
    assert!(matches!(refusal(Profile::SOC, |_| ()), PackError::Format { format: 1, .. }));
    assert!(matches!(refusal(FOUR, |it| it.tally.count = 1 << 48), PackError::TooLarge { .. }));
    let slow = |it: &mut MapRecord| {
        it.tally = Tally::new(1, Some(4), Some(Latency::new(1, 1 << 16, 1 << 16, 0)))
    };
    assert_eq!(refusal(SIXTEEN, slow), PackError::TooLarge { field: "LONGEST", value: 1 << 16 });
    let unaligned = |it: &mut MapRecord| it.place = Some(Place::new(0, WordAddress::new(1), 12));
    assert_eq!(refusal(FOUR, unaligned), PackError::Place);
}
