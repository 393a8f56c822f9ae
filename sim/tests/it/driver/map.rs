//! The driver and the recorder on FRL_map.

use std::io;
use std::time::Duration;

use hsc_analysis::{Merger, StaticConfig};
use hsc_host::capture::{CaptureReader, Header, Recorder};
use hsc_host::{
    Bus, BusError, Claim, Cue, Driver, DriverError, MapError, MapRecord, MapSettings, Record,
    RecordSink, SinkError, Sources, StaticTables, WordAddress,
};
use hsc_regmap::{Build, Metrics, Monitors, Profile, reg};
use hsc_sim::Model;

use super::{Link, pages};

type Both = (Vec<Record>, Vec<MapRecord>);

fn link(monitors: Monitors, entries: u32, ring_depth: u32) -> Link {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.map_entries, build.ring_depth) = (monitors, entries, ring_depth);
    build.metrics = if monitors.has_map() { Metrics::Bytes } else { Metrics::Count };
    Link { model: Model::new(build).unwrap(), ..Link::new() }
}

fn start<B: Bus>(link: B) -> Driver<B> {
    let mut driver = Driver::probe(link).unwrap();
    driver.set_timeout(Duration::ZERO);
    let map = Some(MapSettings::new(12));
    driver.start_with(Claim::Fresh, pages(), map, None, &mut Vec::new()).unwrap();
    driver
}

fn sum(records: &[MapRecord]) -> u64 {
    records.iter().map(|record| record.tally.count).sum()
}

fn watching() -> MapSettings {
    let mut map = MapSettings::new(20);
    map.scope.window = Some((WordAddress::new(0x400), WordAddress::new(0x3fff_ffff)));
    map.scope.sources = Sources::only([1, 31]);
    (map.scope.start, map.scope.stop) = (Some(Cue::Pin), Some(Cue::Address(WordAddress::new(9))));
    map
}

#[test]
fn settings_read_back_through_a_link_that_drops_every_other_write() {
    let mut arrives = false;
    let on_write = Box::new(move |_, word| {
        arrives = !arrives;
        arrives.then_some(word)
    });
    let mut driver = start(Link { on_write, ..link(Monitors::All, 64, 4) });
    let (found, mut records) = (*driver.capabilities(), Both::default());
    assert_eq!((found.map_entries, found.metrics), (64, Metrics::Bytes));

    driver.bus_mut().touch(3);
    driver.configure_map(pages(), watching(), &mut records).unwrap();
    assert_eq!((driver.map_settings().unwrap(), sum(&records.1)), (Some(watching()), 3));
    driver.disable(&mut records).unwrap();
    assert_eq!(driver.map_settings().unwrap(), Some(watching()));

    driver.configure(pages(), &mut records).unwrap();
    driver.bus_mut().touch(2);
    driver.finish(&mut records).unwrap();
    assert_eq!((driver.map_settings().unwrap(), records.0.len()), (None, 2), "FRL_dyn counts");
    assert_eq!(driver.audit(Some(5)).unwrap().counted, 5);
}

#[test]
fn what_a_monitor_cannot_take_is_refused_before_anything_is_written() {
    let refusal = |monitors, change: fn(&mut MapSettings)| {
        let on_write = Box::new(|offset, _| panic!("wrote to {offset:#x}"));
        let mut driver = Driver::probe(Link { on_write, ..link(monitors, 64, 4) }).unwrap();
        let mut map = watching();
        change(&mut map);
        driver.start_with(Claim::Fresh, pages(), Some(map), None, &mut Vec::new()).unwrap_err()
    };
    assert!(matches!(refusal(Monitors::Both, |_| ()), DriverError::NoMap));
    let of_map = |change| match refusal(Monitors::Map, change) {
        DriverError::Map(error) => error,
        other => panic!("{other}"),
    };
    const FAR: WordAddress = WordAddress::new(1 << 40);
    assert_eq!(of_map(|it| it.range_log2 = 31), MapError::Range(31));
    assert_eq!(of_map(|it| it.scope.sources = Sources::only([32])), MapError::Sources(31));
    assert_eq!(of_map(|it| it.scope.window = Some((FAR, WordAddress::new(0)))), MapError::Reversed);
    assert!(matches!(of_map(|it| it.scope.window = Some((FAR, FAR))), MapError::Window(..)));
    assert!(matches!(of_map(|it| it.scope.stop = Some(Cue::Address(FAR))), MapError::Stop(..)));
}

/// Shows the host one more record only after many polls, as behind a sweep that finds few.
struct Trickle {
    link: Link,
    polls: u32,
    shown: u32,
}

impl Trickle {
    const POLLS_A_RECORD: u32 = 500;
}

impl Bus for Trickle {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.link.read(offset, words)?;
        if offset == reg::ring_write::OFFSET {
            self.polls += 1;
            let written = reg::ring_write::POINTER.get(words[0]);
            self.shown = written
                .min(self.shown + u32::from(self.polls.is_multiple_of(Self::POLLS_A_RECORD)));
            words[0] = words[0] & !reg::ring_write::POINTER.mask()
                | reg::ring_write::POINTER.put(self.shown);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.link.write(offset, words)
    }
}

#[test]
fn a_sweep_does_not_time_out_while_its_records_come() {
    let mut driver = start(Trickle { link: link(Monitors::Map, 256, 4), polls: 0, shown: 0 });
    driver.bus_mut().link.touch(150);
    driver.finish(&mut Both::default()).unwrap();

    let stuck = |offset, word| match offset {
        reg::status::OFFSET => word | reg::status::SWEEPING.mask(),
        _ => word,
    };
    let mut hung = start(Link { on_read: stuck, ..link(Monitors::Map, 256, 4) });
    let Err(DriverError::Timeout { task, polls }) = hung.flush(&mut Both::default()) else {
        panic!("a sweep that never ends must time out")
    };
    assert_eq!(task, "finish its sweep");
    assert!(u64::from(driver.bus_mut().polls) > 2 * polls, "the slow sweep outlasted that limit");
}

#[test]
fn a_sweep_under_traffic_is_drained_in_pieces_and_ends() {
    let mut driver = start(link(Monitors::Map, 256, 16));
    driver.bus_mut().touch(200);
    driver.bus_mut().traffic = 1;
    let mut records = Both::default();
    driver.start_sweep(&mut records).unwrap();
    let mut pieces = 0;
    while !driver.is_swept().unwrap() {
        assert!(driver.drain_for(Duration::ZERO, &mut records).unwrap() <= 4);
        pieces += 1;
        assert!(pieces < 1000);
    }
    assert!(pieces > 10 && sum(&records.1) >= 200, "{pieces} pieces");
    driver.finish(&mut records).unwrap();
    let totals = driver.audit(None).unwrap();
    assert_eq!((totals.lost, totals.counted), (0, sum(&records.1)));
}

#[test]
fn a_sink_that_fails_between_two_counters_records_gets_each_once() {
    /// Refuses every other call.
    struct Fickle(Both, bool);
    impl Fickle {
        fn agree(&mut self) -> Result<&mut Both, SinkError> {
            self.1 = !self.1;
            self.1.then_some(&mut self.0).ok_or(SinkError::new(io::Error::other("not now")))
        }
    }
    impl RecordSink for Fickle {
        fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
            self.agree()?.accept(records)
        }
        fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
            self.agree()?.accept_map(records)
        }
    }
    let mut driver = Driver::probe(link(Monitors::All, 64, 16)).unwrap();
    let mut sink = Fickle(Both::default(), false);
    let config = r#"
        event = [{ name = "low", from = 0, to = 0xfff }]
        counter = [{ name = "low_reads", count = "low" }]
    "#;
    let config = StaticConfig::read("c.toml", config.as_bytes(), &Profile::SOC).unwrap();
    let (map, tables) = (Some(MapSettings::new(12)), Some(config.tables()));
    driver.start_with(Claim::Fresh, pages(), map, tables, &mut Vec::new()).unwrap();
    driver.bus_mut().touch(3);
    driver.start_sweep(&mut sink).unwrap();
    let mut refusals = 0;
    while !driver.is_swept().unwrap() {
        refusals += usize::from(driver.drain(&mut sink).is_err());
    }
    let (of_stat, of_map) = sink.0;
    assert_eq!((refusals, of_stat.len(), sum(&of_map)), (1, 1, 3));
    assert_eq!((driver.audit(Some(3)).unwrap().counted, driver.static_totals()[0]), (3, 1));
}

/// A monitor whose ring and table are full, with the words that were read from its ring while it counted.
struct Full {
    link: Link,
    /// The new pages during each read.
    pages: u64,
    ring_words: usize,
}

impl Bus for Full {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let mut settings = [0];
        self.link.model.read(reg::settings::OFFSET, &mut settings)?;
        if reg::init::ENABLE.is_set(settings[0]) {
            self.link.touch(self.pages);
            self.ring_words += usize::from(offset >= reg::ring::OFFSET) * words.len();
        }
        self.link.read(offset, words)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.link.write(offset, words)
    }
}

fn header(driver: &Driver<impl Bus>) -> Header {
    let monitor = driver.capabilities();
    let mut header = Header::new(monitor.profile, monitor.monitors, pages());
    header.map = Some(MapSettings::new(12));
    header.set_record_format(monitor.record_format);
    header
}

#[test]
fn a_recording_stops_counting_before_it_reads_the_ring_and_the_table() {
    let full = Full { link: link(Monitors::StaticAndMap, 1024, 256), pages: 500, ring_words: 0 };
    let (mut driver, mut file) = (Driver::probe(full).unwrap(), Vec::new());
    let (header, tables) = (header(&driver), StaticTables::default());
    let mut recorder = Recorder::start(&mut driver, &header, Some(&tables), &mut file).unwrap();
    recorder.plan_end(Duration::ZERO);
    assert_eq!(recorder.poll().unwrap(), 256);
    let progress = recorder.finish().unwrap();
    assert!(driver.bus_mut().ring_words <= 4 * 8, "{}", driver.bus_mut().ring_words);
    assert!(progress.records > 512 && progress.coarse > 0, "{progress:?}");

    let mut records = Both::default();
    let summary = CaptureReader::open(&file[..]).unwrap().read_into(&mut records).unwrap();
    assert_eq!((summary.totals.lost, summary.totals.seen), (0, sum(&records.1)));
    assert_eq!(summary.facts.metrics, Metrics::Bytes);
}

#[test]
fn an_epoch_s_sweep_is_spread_over_polls() {
    let full = Full { link: link(Monitors::Map, 256, 8), pages: 20, ring_words: 0 };
    let (mut driver, mut file) = (Driver::probe(full).unwrap(), Vec::new());
    let mut header = header(&driver);
    header.epochs = "1ns".parse().unwrap();
    let mut recorder = Recorder::start(&mut driver, &header, None, &mut file).unwrap();
    for _ in 0..300 {
        let before = recorder.progress().records;
        recorder.poll().unwrap();
        assert!(recorder.progress().records - before <= 8, "a poll waited for the sweep");
    }
    let totals = recorder.finish().unwrap().totals;
    let report = Merger::new(false, 1 << 20).with_capture("c", &file[..]).unwrap();
    let columns = report.finish().unwrap().timeline.unwrap().columns;
    assert!(columns.len() >= 2, "{columns:?}");
    assert_eq!((columns.last().unwrap().events.end, totals.lost), (totals.seen, 0));
}

#[test]
fn what_frl_stat_missed_reaches_a_recording_s_capture() {
    let both_halves = |offset, word| if offset == reg::static_lost::OFFSET { 1 } else { word };
    let link = Link { on_read: both_halves, ..link(Monitors::StaticAndMap, 16, 4) };
    let (mut driver, mut file) = (Driver::probe(link).unwrap(), Vec::new());
    let (header, tables) = (header(&driver), StaticTables::default());
    let recorder = Recorder::start(&mut driver, &header, Some(&tables), &mut file).unwrap();
    let missed = recorder.finish().unwrap().static_lost;
    let summary = CaptureReader::open(&file[..]).unwrap().read_into(&mut Both::default()).unwrap();
    assert_eq!([missed, summary.static_lost], [0x1_0000_0001; 2]);
}
