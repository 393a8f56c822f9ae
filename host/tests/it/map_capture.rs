//! What version 1.3 adds to captures.

use hsc_host::capture::{CaptureError, CaptureReader, CaptureWriter, Damage, Header, Summary};
use hsc_host::{
    Cue, Kind, Latency, MapRecord, MapSettings, Mark, Place, Reason, Record, RecordSink, Settings,
    SinkError, SourceFacts, Sources, Tally, Totals, WordAddress,
};
use hsc_regmap::{Metrics, Monitors, Profile, RecordFormat};

use crate::capture::{assemble, chunks};

const TOTALS: Totals = Totals { seen: 140_003, counted: 140_000, filtered: 3, lost: 0 };

/// All that a sink was given, in order.
#[derive(Debug, Default)]
struct Log(Vec<String>);

impl RecordSink for Log {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        self.0.extend(records.iter().map(|record| format!("{record:?}")));
        Ok(())
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        self.0.extend(records.iter().map(|record| format!("{record:?}")));
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Metered(sums) => self.0.extend(sums.iter().map(|sum| format!("metered {sum:?}"))),
            mark => self.0.push(format!("{mark:?}")),
        }
        Ok(())
    }
}

fn header() -> Header {
    let mut map = MapSettings::new(12);
    map.scope.window = Some((WordAddress::new(0x400), WordAddress::new(0xfff)));
    map.scope.sources = Sources::only([1, 3]);
    (map.scope.start, map.scope.stop) = (Some(Cue::Address(WordAddress::new(7))), Some(Cue::Pin));
    let mut header = Header::new(Profile::SOC, Monitors::StaticAndMap, Settings::unpack(0x7ff, 3));
    header.map = Some(map);
    header.set_record_format(RecordFormat::MAP_SIXTEEN_WORDS);
    header
}

fn record(bytes_log2: u8, longest: u64) -> MapRecord {
    let place = Place::new(2, WordAddress::new(0x400), bytes_log2);
    let tally = Tally::new(70_000, Some(280_000), Some(Latency::new(9, 1 << 20, longest, 5)));
    MapRecord::new(3, Kind::Write, Some(place), tally, Reason::Flushed)
}

fn play(sink: &mut dyn RecordSink) {
    let mut facts = SourceFacts::default();
    facts.metrics = Metrics::Latency;
    sink.mark(Mark::Facts(&facts)).unwrap();
    sink.accept_map(&[record(12, 41)]).unwrap();
    sink.accept(&[Record::unpack(&[0x40d2_ffff, 0], &Profile::SOC).unwrap()]).unwrap();
    sink.mark(Mark::Totals(TOTALS)).unwrap();
    sink.mark(Mark::StaticLost(6)).unwrap();
    let mut row = record(12, 41);
    row.place = None;
    sink.accept_map(&[row]).unwrap();
}

fn capture(header: &Header, play: impl FnOnce(&mut dyn RecordSink), totals: Totals) -> Vec<u8> {
    let mut writer = CaptureWriter::new(Vec::new(), header).unwrap();
    play(&mut writer);
    writer.finish(totals).unwrap()
}

fn read(file: &[u8]) -> Result<(Summary, Vec<String>), CaptureError> {
    let mut log = Log::default();
    Ok((CaptureReader::open(file)?.read_into(&mut log)?, log.0))
}

#[test]
fn records_of_frl_map_keep_their_order_and_their_settings() {
    let (header, mut played) = (header(), Log::default());
    let file = capture(&header, play, TOTALS);
    assert_eq!(file[8..12], [2, 0, 5, 0], "released readers must ask for an update");
    assert_eq!(CaptureReader::open(&file[..]).unwrap().header(), &header);
    play(&mut played);
    let (summary, log) = read(&file).unwrap();
    assert_eq!((summary.totals, summary.static_lost, log), (TOTALS, 6, played.0));
}

#[test]
fn what_a_cut_capture_left_in_the_table_is_lost() {
    let file = capture(&header(), play, TOTALS);
    let last_records = chunks(&file).into_iter().rfind(|chunk| chunk.1 == b"RECS").unwrap().0;
    let totals = read(&file[..last_records]).unwrap().0.totals;
    assert_eq!(totals, Totals { counted: 70_000, lost: 70_000, ..TOTALS });
}

#[test]
fn records_must_agree_with_the_totals_and_the_header() {
    let damage = |record, counted| {
        let totals = Totals { seen: counted, counted, filtered: 0, lost: 0 };
        match read(&capture(&header(), |sink| sink.accept_map(&[record]).unwrap(), totals)) {
            Err(CaptureError::Damaged { damage, .. }) => damage,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(damage(record(12, 41), 9), Damage::Audit { counted: 9, recorded: 70_000 });
    assert_eq!(damage(record(11, 41), 70_000), Damage::Field("record of FRL_map"));

    let mut without_settings = header();
    without_settings.map = None;
    let mut writer = CaptureWriter::new(Vec::new(), &without_settings).unwrap();
    assert!(writer.accept_map(&[record(12, 41)]).is_err());
}

#[test]
fn the_host_s_sums_leave_the_major_version_and_have_no_limits_of_the_ring() {
    let header = Header::new(Profile::SOC, Monitors::Dynamic, Settings::default());
    let play =
        |sink: &mut dyn RecordSink| sink.mark(Mark::Metered(&[record(12, 1 << 17); 5000])).unwrap();
    let (file, mut played) = (capture(&header, play, Totals::default()), Log::default());
    play(&mut played);
    assert_eq!((&file[8..12], read(&file).unwrap().1), (&[1, 0, 5, 0][..], played.0));

    let (_, kind, payload) = &chunks(&file)[1];
    let numbers = [0x0302_0c02_0002_0003u64, 0x1000, 70_000, 280_000, 9, 1 << 20, 1 << 17, 5];
    assert_eq!(
        (&kind[..], &payload[..64]),
        (&b"METR"[..], numbers.map(u64::to_le_bytes).as_flattened())
    );
}

#[test]
fn mutated_chunks_with_right_checksums_are_refused_or_keep_the_law() {
    let play = |sink: &mut dyn RecordSink| {
        play(sink);
        sink.mark(Mark::Metered(&[record(12, 41)])).unwrap();
    };
    let (mut random, parts) =
        (fastrand::Rng::with_seed(2), chunks(&capture(&header(), play, TOTALS)));
    let mut opened = 0;
    for _ in 0..5000 {
        let mut parts = parts.clone();
        let payload = &mut random.choice(&mut parts).unwrap().2;
        let at = random.usize(..payload.len());
        match random.u8(..3) {
            0 => payload.truncate(at),
            1 => payload[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
            _ => payload[at] = random.u8(..),
        }
        let mut file = assemble(&parts);
        file[8] = 2;
        if let Ok((Summary { totals, .. }, _)) = read(&file) {
            assert_eq!(totals.seen, totals.counted + totals.filtered + totals.lost);
            opened += 1;
        }
    }
    assert!((250..4750).contains(&opened), "{opened}");
}
