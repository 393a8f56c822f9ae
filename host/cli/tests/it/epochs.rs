use std::convert::Infallible;

use hsc_analysis::{Measurement, Merger, Plan, Report, Size, StaticConfig, Timeline};
use hsc_host::capture::CaptureWriter;
use hsc_host::{
    Batch, ByteAddress, Driver, Event, EventSource, SourceFacts, TimeUnit, TransactionType, Window,
};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::Engine;

/// Reads, each with its time in nanoseconds, its source and its address.
pub struct Script {
    reads: std::vec::IntoIter<(u64, u16, u64)>,
    pub facts: SourceFacts,
}

impl Script {
    pub fn new(reads: impl IntoIterator<Item = (u64, u16, u64)>) -> Self {
        let mut facts = SourceFacts::default();
        facts.time_unit = Some(TimeUnit::Femtoseconds(1_000_000));
        Self { reads: Vec::from_iter(reads).into_iter(), facts }
    }

    /// The report, and the capture, which must give the same.
    pub fn measure(mut self, epochs: &str, config: Option<&str>) -> (Report, Vec<u8>) {
        let mut build = Build::new(Profile::WIDE);
        build.monitors = if config.is_some() { Monitors::Both } else { Monitors::Dynamic };
        let mut driver = Driver::probe(Engine::Model.start(build).unwrap()).unwrap();
        let read = |text: &str| StaticConfig::read("c", text.as_bytes(), &Profile::WIDE).unwrap();
        let config = config.map(read);
        let plan = Plan::new(&Profile::WIDE, Size(4096), Window::Aligned).unwrap();
        let mut measurement = Measurement::new(plan);
        measurement.epochs = epochs.parse().unwrap();
        measurement.config = config.as_ref();
        let header = measurement.header(driver.capabilities(), self.name());
        let mut writer = CaptureWriter::new(Vec::new(), &header).unwrap();
        let report = measurement.run(&mut driver, &mut self, Some(&mut writer)).unwrap();
        let file = writer.finish(report.totals).unwrap();
        let again = Merger::new(false, usize::MAX).with_capture("c", &file[..]).unwrap();
        assert_eq!(format!("{:?}", again.finish().unwrap()), format!("{report:?}"));
        (report, file)
    }

    fn timeline(self, epochs: &str) -> Timeline {
        self.measure(epochs, None).0.timeline.unwrap()
    }
}

impl EventSource for Script {
    type Error = Infallible;

    fn name(&self) -> &str {
        "private/script"
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), Infallible> {
        for (time, src, address) in self.reads.by_ref().take(1000) {
            batch.set_time(time);
            let address = ByteAddress::new(address).to_word();
            batch.push(Event::new(src, 0, address, TransactionType::READ), 1);
        }
        Ok(())
    }

    fn facts(&self) -> SourceFacts {
        self.facts.clone()
    }
}

#[test]
fn epochs_of_time_end_at_its_multiples_and_idle_stretches_take_no_column() {
    let reads = [(5, 0x1000), (999, 0x1000), (1000, 0x9000), (998, 0x1000), (70_000, 0x9000)];
    for epochs in ["1us", "1000ticks"] {
        let timeline = Script::new(reads.map(|(time, to)| (time, 0, to))).timeline(epochs);
        assert_eq!(timeline.rows, [0x1000, 0x9000].map(ByteAddress::new));
        let columns =
            timeline.columns.into_iter().map(|it| (it.events, it.time.unwrap(), it.cells));
        let expected = [
            (0..2, (5, 999), vec![(0, 2)]),
            (2..4, (998, 1000), vec![(0, 1), (1, 1)]),
            (4..5, (70_000, 70_000), vec![(1, 1)]),
        ];
        assert_eq!(Vec::from_iter(columns), expected);
    }
}

#[test]
fn a_long_wide_trace_gives_a_bounded_timeline_with_every_count_in_its_place() {
    let address = |event: u64| (event % 2 * 0x7ffd_0000_0000) + event * 1024;
    for (epochs, columns, width) in [("10", 157, 320), ("auto", 98, 512)] {
        let script = Script::new((0..50_000).map(|event| (event, 0, address(event))));
        let timeline = script.timeline(epochs);
        assert_eq!((timeline.row_bytes, timeline.rows.len()), (64 << 10, 1564));
        assert_eq!(timeline.columns.len(), columns);
        for (index, column) in (0..).zip(&timeline.columns) {
            assert_eq!(column.events, index * width..50_000.min((index + 1) * width));
            let mut rows: Vec<_> = column.events.clone().map(|it| address(it) & !0xffff).collect();
            rows.sort_unstable();
            let expected = rows.chunk_by(u64::eq).map(|same| (same[0], same.len() as u64));
            let cells = column.cells.iter().map(|&(row, count)| (timeline.rows[row].get(), count));
            assert!(cells.eq(expected), "column {index}");
        }
    }
}

#[test]
fn without_epochs_the_only_flush_is_at_the_end() {
    let measure = |epochs| Script::new((0..100).map(|time| (time, 0, 0))).measure(epochs, None).0;
    assert_eq!((measure("none").ranges[0].records, measure("none").timeline), (1, None));
    assert_eq!(measure("25").ranges[0].records, 4);
}
