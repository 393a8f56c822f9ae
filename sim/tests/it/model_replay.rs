//! Replays that sum bytes beside FRL_dyn, and replays behind a link.

use std::convert::Infallible;

use hsc_host::{
    Batch, Costs, Driver, EpochError, Epochs, Event, EventList, EventSource, Link, MapRecord,
    MapSettings, Mark, Record, RecordSink, Replay, ReplayError, SinkError, SourceFacts, Totals,
    TransactionType, Window,
};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::{Linked, Model};

use crate::model_map::{Records, by_page, pages, read, traffic, true_pages};

struct Costed<'a> {
    events: &'a [Event],
    costs: Costs<'a>,
    metrics: Metrics,
}

impl EventSource for Costed<'_> {
    type Error = Infallible;

    fn name(&self) -> &str {
        "costed"
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), Infallible> {
        while !batch.is_full()
            && let Some(&event) = self.events.split_off_first()
        {
            batch.push(event, 0);
            self.costs.bytes.first().inspect(|&&bytes| batch.push_bytes(bytes));
            self.costs.timings.first().inspect(|&&timing| batch.push_timing(timing));
            self.costs = self.costs.skip(1);
        }
        Ok(())
    }

    fn facts(&self) -> SourceFacts {
        let mut facts = SourceFacts::default();
        facts.metrics = self.metrics;
        facts
    }
}

#[derive(Default)]
struct Metered {
    sums: Vec<MapRecord>,
    /// The events in the sums at each epoch's end.
    at_epochs: Vec<u64>,
    longest_mark: usize,
}

impl RecordSink for Metered {
    fn accept(&mut self, _: &[Record]) -> Result<(), SinkError> {
        Ok(())
    }

    fn mark(&mut self, mark: Mark<'_>) -> Result<(), SinkError> {
        match mark {
            Mark::Metered(sums) => {
                self.sums.extend(sums);
                self.longest_mark = self.longest_mark.max(sums.len());
            }
            Mark::Epoch(_) => self.at_epochs.push(self.sums.iter().map(|it| it.tally.count).sum()),
            _ => {}
        }
        Ok(())
    }
}

fn metered(replay: Replay, events: &[Event], costs: Costs, metrics: Metrics) -> Metered {
    let mut driver = Driver::probe(Model::new(Build::new(Profile::CLASSIC)).unwrap()).unwrap();
    let mut sink = Metered::default();
    replay.run(&mut driver, &mut Costed { events, costs, metrics }, &mut sink).unwrap();
    sink
}

#[test]
fn the_meter_sums_each_range_and_closes_with_each_epoch() {
    let (events, bytes, timings) = traffic(10_000);
    let costs = Costs::new(&bytes, &timings);
    let mut replay = Replay::new(pages());
    replay.epochs = Epochs::Events(4500.try_into().unwrap());
    for metrics in [Metrics::Bytes, Metrics::Latency] {
        let sink = metered(replay, &events, costs, metrics);
        assert_eq!(by_page(&sink.sums), true_pages(&events, costs, metrics));
        assert_eq!(sink.at_epochs, [4500, 9000, 10_000]);
    }
}

#[test]
fn the_meter_spills_what_it_has_no_room_for() {
    let events: Vec<_> = (0..60_000).map(|turn| read(0, (turn % 30_000) << 12)).collect();
    let bytes: Vec<_> = (0..60_000).collect();
    let costs = Costs::new(&bytes, &[]);
    let sink = metered(Replay::new(pages()), &events, costs, Metrics::Bytes);
    assert_eq!(by_page(&sink.sums), true_pages(&events, costs, Metrics::Bytes));
    assert!(sink.longest_mark < 20_000);
}

#[test]
fn the_meter_follows_the_type_mask_and_makes_nothing_up() {
    let (events, bytes, _) = traffic(500);
    let costs = Costs::new(&bytes, &[]);
    let mut replay = Replay::new(pages());
    assert_eq!(metered(replay, &events, costs, Metrics::Count).sums, []);
    assert_eq!(metered(replay, &events, Costs::default(), Metrics::Bytes).sums, []);
    let untimed = metered(replay, &events, costs, Metrics::Latency).sums;
    assert_eq!(by_page(&untimed), true_pages(&events, costs, Metrics::Bytes));

    replay.settings.init = replay.settings.init.with_types("write".parse().unwrap());
    let writes = events.iter().zip(&bytes).filter(|it| it.0.transaction == TransactionType::WRITE);
    let sums = metered(replay, &events, costs, Metrics::Bytes).sums;
    assert_eq!(
        sums.iter().map(|it| it.tally.bytes.unwrap()).sum::<u64>(),
        writes.map(|(_, &bytes)| u64::from(bytes)).sum::<u64>()
    );
    replay.settings.window = Window::Anchored;
    assert_eq!(metered(replay, &events, costs, Metrics::Bytes).sums, []);
}

fn behind(monitors: Monitors, baud: u64, rate: u64) -> Driver<Linked> {
    let mut build = Build::new(Profile::SOC);
    build.monitors = monitors;
    Driver::probe(Linked::new(Model::new(build).unwrap(), Link::new(baud, rate).unwrap())).unwrap()
}

/// Every event is in a page of its own.
fn stream(events: u64, mut driver: Driver<Linked>) -> (Totals, Records) {
    let events: Vec<_> = (0..events).map(|page| read(0, page << 12)).collect();
    let (mut replay, mut records) = (Replay::new(pages()), Records::default());
    replay.map = driver.capabilities().monitors.has_map().then(|| MapSettings::new(12));
    (replay.run(&mut driver, &mut EventList::new(&events), &mut records).unwrap(), records)
}

/// docs/reference/performance.md has the 1310, counted between `hsc record` and `hsc serve`.
#[test]
fn a_link_of_115200_baud_carries_1310_records_a_second() {
    let counted = |seconds: u64| {
        stream(seconds * 10_000, behind(Monitors::Dynamic, 115_200, 10_000)).0.counted
    };
    let each_second = (counted(21) - counted(1)) / 20;
    assert!((1295..=1325).contains(&each_second), "{each_second}");
}

#[test]
fn a_link_that_keeps_up_loses_nothing() {
    let lost = |rate| stream(20_000, behind(Monitors::Dynamic, 115_200, rate)).0.lost;
    assert_eq!((lost(1), lost(1100)), (0, 0));
    assert!(lost(1400) > 0);
}

#[test]
fn frl_map_gives_up_resolution_where_frl_dyn_loses_counts() {
    let resolved = |baud, rate| {
        let (totals, (_, records)) = stream(20_000, behind(Monitors::Map, baud, rate));
        assert_eq!((totals.counted, totals.lost), (20_000, 0));
        let fine = records.iter().filter(|it| it.place.is_some_and(|place| place.bytes_log2 == 12));
        fine.map(|record| record.tally.count).sum::<u64>()
    };
    assert!(stream(20_000, behind(Monitors::Dynamic, 115_200, 100_000)).0.lost > 18_000);
    assert!(resolved(115_200, 100_000) < 10_000);
    assert_eq!(resolved(3_000_000, 5000), 20_000);
}

#[test]
fn a_link_takes_no_epochs() {
    let mut replay = Replay::new(pages());
    replay.epochs = Epochs::Automatic;
    let mut driver = behind(Monitors::Dynamic, 115_200, 1);
    let outcome = replay.run(&mut driver, &mut EventList::new(&[]), &mut Vec::new());
    assert!(matches!(outcome, Err(ReplayError::Epochs(EpochError::Linked))));
}
