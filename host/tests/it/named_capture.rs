//! What version 1.4 adds to captures.

use hsc_host::capture::{CaptureError, CaptureReader, CaptureWriter, Header};
use hsc_host::{Mark, RecordSink, Settings, SourceFacts, TapFacts, Totals};
use hsc_regmap::{Monitors, Profile};

use crate::capture::{assemble, chunks};

fn facts() -> SourceFacts {
    let mut tap = TapFacts::new("xb", "axi", 4..=5);
    (tap.clock, tap.seen) = (Some("ck".into()), Some(7));
    let mut facts = SourceFacts::default();
    (facts.names, facts.taps) = ([(4, "dma".into())].into(), vec![tap]);
    facts
}

fn capture(facts: &SourceFacts) -> Vec<u8> {
    let header = Header::new(Profile::SOC, Monitors::Dynamic, Settings::default());
    let mut writer = CaptureWriter::new(Vec::new(), &header).unwrap();
    writer.mark(Mark::Facts(facts)).unwrap();
    writer.finish(Totals::default()).unwrap()
}

fn read(file: &[u8]) -> Result<SourceFacts, CaptureError> {
    Ok(CaptureReader::open(file)?.read_into(&mut Vec::new())?.facts)
}

#[test]
fn names_and_taps_follow_the_fields_that_earlier_readers_know() {
    let numbers = |all: &[u64]| Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()));
    let fields: [(&[u64], &str); 6] = [
        (&[0; 8], ""),
        (&[1, 4, 3], "dma"),
        (&[1, 2], "xb"),
        (&[3], "axi"),
        (&[4, 5, 1, 2], "ck"),
        (&[1, 7, 0, 0], ""),
    ];
    let file = capture(&facts());
    let mut chunks = chunks(&file);
    let expected = fields.map(|(first, text)| [numbers(first), text.into()].concat());
    assert_eq!((&chunks[1].2, read(&file).unwrap()), (&expected.concat(), facts()));

    chunks[1].2.truncate(64);
    assert_eq!(read(&assemble(&chunks)).unwrap(), SourceFacts::default());
}

#[test]
fn taps_that_share_a_source_or_have_none_are_damage() {
    for (first, last) in [(5, 6), (0, 9), (8, 7)] {
        let mut facts = facts();
        facts.taps.push(TapFacts::new("other", "apb", first..=last));
        let error = read(&capture(&facts)).unwrap_err().to_string();
        assert!(error.contains("its list of taps is not valid"), "{error}");
    }
}
