//! The figures behind `hsc top`, against a model with a known workload.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use hsc_analysis::{Period, Plan, Size, StaticConfig, Watch};
use hsc_host::{Bus, BusError, ByteAddress, Driver, Event, TransactionType, Window};
use hsc_regmap::{Build, Monitors, Profile, reg};
use hsc_sim::Model;

const HALF_A_SECOND: Duration = Duration::from_millis(500);

/// A link that notes its writes, and under which traffic goes on between any two words.
struct Link {
    model: Model,
    written: Vec<u32>,
    traffic: Option<Rng>,
    sent: BTreeMap<u64, u64>,
    delay: Duration,
    removed: bool,
}

impl Link {
    fn touch(&mut self, src: u16, address: u64, kind: TransactionType, times: u64) {
        for _ in 0..times {
            self.model.observe(Event::new(src, 0, ByteAddress::new(address).to_word(), kind));
        }
        *self.sent.entry(address).or_default() += times;
    }
}

impl Bus for Link {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        thread::sleep(self.delay);
        for (word, offset) in words.chunks_mut(1).zip((offset..).step_by(4)) {
            self.model.read(offset, word)?;
            if let Some(random) = self.traffic.as_mut().filter(|_| offset < reg::ring::OFFSET) {
                let (page, times) = (random.u64(..80), random.u64(..40).saturating_sub(20));
                self.touch(0, page << 12, TransactionType::READ, times);
            }
        }
        if self.removed {
            words.fill(u32::MAX);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.written.push(offset);
        self.model.write(offset, words)
    }
}

fn link() -> Link {
    let mut build = Build::new(Profile::WIDE);
    build.monitors = Monitors::Both;
    let (written, sent, delay) = Default::default();
    Link { model: Model::new(build).unwrap(), written, traffic: None, sent, delay, removed: false }
}

fn start(link: &mut Link) -> Watch<&mut Link> {
    let text = r#"event = [{ name = "grid", from = 0x1000, to = 0x2fff }]
                  counter = [{ name = "hits", count = "grid" }]"#;
    let config = StaticConfig::read("stat.toml", text.as_bytes(), &Profile::WIDE).unwrap();
    let plan = Plan::new(&Profile::WIDE, Size(4096), Window::Aligned).unwrap();
    Watch::start(Driver::probe(link).unwrap(), &plan, Some(config)).unwrap().0
}

fn ranges(period: &Period) -> Vec<(u64, u64, u64)> {
    let ranges = period.ranges.iter();
    ranges.map(|range| (range.address.get(), range.activity.count, range.activity.total)).collect()
}

#[test]
fn each_period_has_its_own_events_across_an_overflow() {
    let mut link = link();
    let mut watch = start(&mut link);
    watch.bus_mut().touch(1, 0x1000, TransactionType::READ, 60_000);
    watch.bus_mut().touch(2, 0x5000, TransactionType::WRITE, 7);
    let first = watch.end_period(HALF_A_SECOND).unwrap();
    assert_eq!(ranges(&first), [(0x1000, 60_000, 60_000), (0x5000, 7, 7)]);
    assert_eq!((first.ranges[0].reads, first.ranges[1].writes), (60_000, 7));

    watch.bus_mut().touch(1, 0x1000, TransactionType::READ, 10_000);
    let second = watch.end_period(HALF_A_SECOND).unwrap();
    assert_eq!(ranges(&second), [(0x1000, 10_000, 70_000), (0x5000, 0, 7)]);
    assert_eq!((second.events.counted, second.totals.counted), (10_000, 70_007));
    assert_eq!((second.sources[0].0, second.rate(second.sources[0].1.count)), (1, 20_000.0));
    let (name, hits) = &second.counters[0];
    assert_eq!((name.as_str(), hits.count, hits.total), ("hits", 10_000, 70_000));
}

#[test]
fn entries_that_change_while_they_are_read_are_never_counted_twice() {
    let mut link = link();
    let mut watch = start(&mut link);
    watch.bus_mut().traffic = Some(Rng::with_seed(1));
    let mut sum = 0;
    for round in (0..300).rev() {
        if round == 0 {
            watch.bus_mut().traffic = None;
        }
        let period = watch.end_period(HALF_A_SECOND).unwrap();
        assert!(period.totals.is_exact() && (round > 290 || period.records > 0));
        for (address, count, total) in ranges(&period) {
            let sent = watch.bus_mut().sent[&address];
            assert!(total == sent || round > 0 && total < sent, "{address:#x}: {total} of {sent}");
            sum += count;
        }
    }
    assert_eq!(sum, link.sent.values().sum::<u64>());
}

#[test]
fn a_running_monitor_is_written_only_snapshots_and_the_read_pointer() {
    let mut link = link();
    start(&mut link).bus_mut().touch(0, 0x1000, TransactionType::READ, 5);
    link.written.clear();
    let mut watch = Watch::attach(Driver::probe(&mut link).unwrap(), None).unwrap();
    assert_eq!(ranges(&watch.end_period(HALF_A_SECOND).unwrap()), [(0x1000, 0, 5)]);
    watch.bus_mut().traffic = Some(Rng::with_seed(2));
    for _ in 0..5 {
        watch.period(Duration::from_millis(10), || false).unwrap();
    }
    link.written.sort_unstable();
    link.written.dedup();
    assert_eq!(link.written, [0x24, 0x3c]);
}

#[test]
fn a_full_ring_shows_in_the_samples_and_as_loss() {
    let mut link = link();
    let mut watch = start(&mut link);
    (0..3).for_each(|_| watch.sample().unwrap());
    (0..1000).for_each(|page| watch.bus_mut().touch(0, page << 12, TransactionType::READ, 1));
    watch.sample().unwrap();
    let period = watch.end_period(HALF_A_SECOND).unwrap();
    assert!(period.units.contains(&("ring_full", 1)) && period.share(1) == 0.25);
    assert!(period.events.lost > 400 && period.events.is_balanced());
    assert_eq!((period.ring_peak, period.events.seen), (256, 1000));
}

#[test]
fn a_slow_link_gets_fewer_samples() {
    let mut link = link();
    let mut watch = start(&mut link);
    watch.bus_mut().delay = Duration::from_millis(5);
    let period = watch.period(Duration::from_millis(100), || false).unwrap();
    assert!((1..=10).contains(&period.samples), "{}", period.samples);
}

#[test]
fn cold_ranges_are_forgotten_but_hot_ones_and_sources_stay_exact() {
    let mut link = link();
    let mut watch = start(&mut link);
    watch.bus_mut().touch(0, 0, TransactionType::READ, 9);
    for page in 1..=20_000 {
        watch.bus_mut().touch(0, page << 12, TransactionType::READ, 1);
        if page % 250 == 0 {
            assert!(watch.end_period(HALF_A_SECOND).unwrap().ranges.len() <= 16_384);
        }
    }
    let period = watch.end_period(HALF_A_SECOND).unwrap();
    assert_eq!((ranges(&period)[0], period.sources[0].1.total), ((0, 0, 9), 20_009));
    assert_eq!(period.ranges.len() as u64 + period.forgotten, 20_001);
}

#[test]
fn a_device_that_vanishes_is_an_error() {
    let mut link = link();
    let mut watch = start(&mut link);
    watch.bus_mut().removed = true;
    let error = watch.period(HALF_A_SECOND, || false).unwrap_err().to_string();
    assert!(error.contains("absent, removed or not enabled"), "{error}");
}
