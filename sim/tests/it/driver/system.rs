//! The names and the totals of a monitor with named taps.

use hsc_host::capture::{CaptureReader, Header, Recorder, Summary};
use hsc_host::{
    Claim, Driver, DriverError, InitWord, MapRecord, Record, Settings, SourceFacts, TapFacts,
    Window,
};
use hsc_regmap::{Monitors, Profile};

use super::system_board::{Board, Busy, LOST, SEEN};

fn reads_only() -> Settings {
    Settings::new(
        InitWord::new(true, 1023, "read".parse().unwrap()).unwrap(),
        Window::Aligned,
        true,
    )
}

fn totals(taps: &[TapFacts]) -> Vec<Option<(u64, u64)>> {
    taps.iter().map(|tap| tap.seen.zip(tap.lost)).collect()
}

/// Measures the traffic, and then upsets the board.
fn measure(
    driver: &mut Driver<Board>,
    claim: Claim,
    upset: impl Fn(&mut Board),
) -> Result<(), DriverError> {
    let mut records: (Vec<Record>, Vec<MapRecord>) = Default::default();
    driver.start(claim, reads_only(), None, &mut records)?;
    driver.bus_mut().traffic();
    driver.finish(&mut records)?;
    upset(driver.bus_mut());
    driver.audit(None).map(drop)
}

#[test]
fn a_probe_reads_the_taps_and_the_names() {
    let driver = Driver::probe(Board::new(Monitors::Dynamic)).unwrap();
    let mut xbar = TapFacts::new("xbar", "axi", 4..=5);
    xbar.clock = Some("xbar_clk".into());
    assert_eq!(driver.taps(), [TapFacts::new("cpu", "wishbone", 0..=0), xbar]);
    let names = driver.source_names().iter().map(|(&src, name)| (src, name.as_str()));
    assert_eq!(Vec::from_iter(names), [(0, "cpu"), (4, "dma"), (5, "gpu")]);
}

#[test]
fn a_monitor_that_is_no_system_is_not_asked_for_taps() {
    let mut driver = Driver::probe(Board { tap: 3, ..Board::new(Monitors::Dynamic) }).unwrap();
    measure(&mut driver, Claim::Fresh, |_| ()).unwrap();
    assert!(driver.taps().is_empty() && driver.source_names().is_empty());
    assert_eq!(driver.bus_mut().reads, 0);
}

#[test]
fn a_list_of_taps_that_makes_no_sense_is_refused() {
    for (offset, word, message) in [
        (0x2000, 0x0006_0000, "it has 0 taps"),
        (0x2000, 0x0006_0011, "it has 17 taps"),
        (0x2000, 0x0201_0002, "its 513 words of names"),
        (0x2000, 0x0005_0002, "its 5 words of names"),
        (0x2000, 0x0006_0001, "its 6 words of names"),
        (0x2000, 0xffff_ffff, "absent"),
        (0x2040, 0x0000_0001, "tap 0 has the unknown protocol 1"),
        (0x2044, 0x0001_0013, "taps 0 and 1 share a source"),
        (0x2044, 0x0004_0513, "tap 1 has the sources 5 to 4"),
        (0x2044, 0x0020_1f13, "tap 1 has the sources 31 to 32"),
        (0x2800, 0x0075_1b63, r#""c\u{1b}u" is empty or not printable"#),
        (0x2800, 0x0075_7000, r#""" is empty"#),
        (0x280c, 0x7570_6300, r#""cpu" comes twice"#),
    ] {
        let mut board = Board::new(Monitors::Dynamic);
        board.words.insert(offset, word);
        let error = Driver::probe(board).map(drop).unwrap_err().to_string();
        assert!(error.contains(message), "{word:#x} at {offset:#x}: {error}");
    }
}

#[test]
fn each_counter_gives_the_taps_totals_since_the_start() {
    for monitors in [Monitors::Dynamic, Monitors::Static, Monitors::Map] {
        let mut driver = Driver::probe(Board::new(monitors)).unwrap();
        // The first tap's 48 bits wrap.
        driver.bus_mut().words.extend([(SEEN, 0xffff_fff0), (SEEN + 4, 0xffff)]);
        let wrap = |board: &mut Board| board.words.extend([(SEEN, 2), (SEEN + 4, 0)]);
        driver.start(Claim::Fresh, reads_only(), None, &mut Vec::new()).unwrap();
        wrap(driver.bus_mut());
        driver.totals().unwrap();
        assert_eq!(totals(&driver.measured_taps()), [Some((18, 0)), Some((0, 0))]);

        for _ in 0..2 {
            measure(&mut driver, Claim::Shared, |_| ()).unwrap();
            assert_eq!(totals(&driver.measured_taps()), [Some((4, 0)), Some((7, 2))]);
        }
        assert_eq!(totals(driver.taps()), [Some((10, 0)), Some((14, 4))]);
    }
}

#[test]
fn an_audit_waits_for_parts_that_lag() {
    let mut driver = Driver::probe(Board::new(Monitors::Dynamic)).unwrap();
    measure(&mut driver, Claim::Fresh, |board| board.lag = 3).unwrap();
    assert_eq!(driver.measured_taps()[0].seen, Some(4));
}

#[test]
fn an_audit_checks_the_law_for_each_tap() {
    let cases: [(&[(u32, u32)], &str); 5] = [
        (&[(SEEN, 5)], "the taps' `seen` is 12 in all, but the total is 11"),
        (&[(LOST + 8, 1)], "the taps' `lost` is 1 in all, but the total is 2"),
        (&[(SEEN, 5), (SEEN + 8, 6)], "tap xbar saw 6 events, but 5 were counted and 2 lost"),
        (&[(LOST, 2), (LOST + 8, 0)], "tap cpu saw 4 events, but 3 were counted and 2 lost"),
        (&[(SEEN + 4, 0x1_0000)], "`system_seen` reads 0x00010000, which cannot be"),
    ];
    for monitors in [Monitors::Dynamic, Monitors::Map] {
        for (words, message) in cases {
            let mut driver = Driver::probe(Board::new(monitors)).unwrap();
            let upset = |board: &mut Board| board.words.extend(words.iter().copied());
            let error = measure(&mut driver, Claim::Fresh, upset).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
        let mut board = Board::new(monitors);
        board.words.insert(0x2044, 0x0006_0513);
        let error = measure(&mut Driver::probe(board).unwrap(), Claim::Fresh, |_| ()).unwrap_err();
        assert!(error.to_string().contains("source 4, which belongs to no tap"), "{error}");
    }
}

#[test]
fn a_reload_brings_the_new_monitor_s_taps() {
    let mut driver = Driver::probe(Board::new(Monitors::Dynamic)).unwrap();
    for (tap, taps) in [(3, 0), (12, 2)] {
        driver.guard().unwrap();
        *driver.bus_mut() = Board { tap, ..Board::new(Monitors::Dynamic) };
        assert!(matches!(driver.totals(), Err(DriverError::Reset)));
        driver.guard().unwrap();
        assert_eq!(totals(driver.taps()), vec![Some((0, 0)); taps]);
    }
}

/// Also tells whether the taps disagreed, if it is finished.
fn record(upset: &'static [(u32, u32)], finishes: bool) -> (Summary, Option<bool>) {
    let mut driver = Driver::probe(Busy(Board::new(Monitors::Dynamic), upset)).unwrap();
    let (header, mut file) =
        (Header::new(Profile::SOC, Monitors::Dynamic, reads_only()), Vec::new());
    let mut recorder = Recorder::start(&mut driver, &header, None, &mut file).unwrap();
    recorder.describe(SourceFacts::default()).unwrap();
    let disagree = finishes.then(|| recorder.finish().unwrap().taps_disagree);
    (CaptureReader::open(&file[..]).unwrap().read_into(&mut Vec::new()).unwrap(), disagree)
}

#[test]
fn a_recording_has_the_names_from_its_start_and_the_taps_totals_at_its_end() {
    let (whole, disagree) = record(&[], true);
    assert_eq!(totals(&whole.facts.taps), [Some((4, 0)), Some((7, 2))]);
    assert_eq!((whole.facts.cut_short, disagree), (false, Some(false)));

    let (cut, _) = record(&[], false);
    assert_eq!((&cut.facts.names[&5][..], totals(&cut.facts.taps)), ("gpu", vec![None, None]));
}

#[test]
fn a_recording_whose_taps_do_not_add_up_is_kept_and_says_why_it_is_not_exact() {
    let (Summary { facts, cut_at, .. }, disagree) = record(&[(SEEN, 5)], true);
    assert_eq!((cut_at, facts.cut_short, disagree), (None, true, Some(true)));
    assert!(facts.notes[0].contains("`seen` is 12 in all, but the total is 11"), "{facts:?}");
    assert_eq!(totals(&facts.taps), [None, None]);
}
