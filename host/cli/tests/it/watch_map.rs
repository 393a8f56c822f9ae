//! The figures behind `hsc top` when FRL_map counts.

use std::time::Duration;

use hsc_analysis::{Period, Plan, Size, Watch};
use hsc_host::{
    Bus, BusError, ByteAddress, Claim, Cost, Driver, Event, Scope, Timing, TransactionType, Window,
};
use hsc_regmap::reg::{ring, status};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::Model;

const SECOND: Duration = Duration::from_secs(1);

/// A link on which a sweep lasts for as long as the test likes.
struct Link {
    model: Model,
    holds_sweep: bool,
    ring_words: usize,
}

impl Link {
    /// Each write moves 64 bytes.
    fn write_pages(&mut self, src: u16, pages: impl Iterator<Item = u64>, clocks: u32) {
        for page in pages {
            let address = ByteAddress::new(page << 12).to_word();
            let cost = Cost::new(64, Some(Timing::new(clocks, 0)));
            self.model.observe_with(Event::new(src, 0, address, TransactionType::WRITE), cost);
        }
    }
}

impl Bus for Link {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.model.read(offset, words)?;
        if offset == status::OFFSET && self.holds_sweep {
            words[0] |= status::SWEEPING.mask();
        }
        self.ring_words += if offset >= ring::OFFSET { words.len() } else { 0 };
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.model.write(offset, words)
    }
}

fn monitor() -> (Driver<Link>, Plan) {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.metrics) = (Monitors::Map, Metrics::Latency);
    (build.map_entries, build.ring_depth) = (64, 64);
    let link = Link { model: Model::new(build).unwrap(), holds_sweep: false, ring_words: 0 };
    let plan = Plan::new(&build.profile, Size(4096), Window::Aligned).unwrap();
    (Driver::probe(link).unwrap(), plan.with_map(Scope::default()).unwrap())
}

fn started() -> Watch<Link> {
    let (driver, plan) = monitor();
    Watch::start(driver, &plan, None).unwrap().0
}

fn counts(period: &Period) -> Vec<(u16, u64, u64)> {
    period.sources.iter().map(|(src, it)| (*src, it.count, it.total)).collect()
}

#[test]
fn sources_stay_exact_when_the_ranges_are_coarse() {
    let mut watch = started();
    watch.bus_mut().write_pages(1, 0..5000, 40);
    watch.bus_mut().write_pages(2, 0..10, 7);
    let period = watch.end_period(2 * SECOND).unwrap();
    assert_eq!(counts(&period), [(1, 5000, 5000), (2, 10, 10)]);
    assert_eq!([1, 2].map(|src| period.byte_rate(src)), [Some(160_000.0), Some(320.0)]);
    assert_eq!(period.usage(2).unwrap().mean_latency(), Some(7.0));
    let resolved: u64 = period.ranges.iter().map(|range| range.activity.count).sum();
    assert!(resolved < 5010 && !period.is_exact());
    assert_eq!(period.sweep.unwrap().resolved(), resolved);

    watch.bus_mut().write_pages(2, 0..3, 9);
    let period = watch.end_period(SECOND).unwrap();
    assert_eq!((counts(&period), period.is_exact()), (vec![(2, 3, 13), (1, 0, 5000)], true));
    assert_eq!([1, 2].map(|src| period.usage(src).unwrap().mean_latency()), [None, Some(9.0)]);
}

#[test]
fn periods_go_on_while_a_sweep_lasts_and_its_rates_are_over_all_of_them() {
    let mut watch = started();
    watch.bus_mut().holds_sweep = true;
    assert!(watch.period(Duration::ZERO, || false).unwrap().awaits_sweep());
    for _ in 0..3 {
        watch.bus_mut().write_pages(1, 0..2, 5);
        let period = watch.end_period(SECOND).unwrap();
        assert_eq!((period.events.counted, counts(&period), period.is_exact()), (2, vec![], false));
    }
    watch.bus_mut().holds_sweep = false;
    assert_eq!(counts(&watch.end_period(SECOND).unwrap()), []);
    let period = watch.end_period(SECOND).unwrap();
    assert_eq!((counts(&period), period.byte_rate(1)), (vec![(1, 6, 6)], Some(96.0)));
}

#[test]
fn joining_waits_for_no_full_ring_and_puts_what_was_there_in_no_period() {
    let (mut driver, plan) = monitor();
    driver.start_with(Claim::Fresh, plan.settings(), plan.map(), None, &mut Vec::new()).unwrap();
    driver.bus_mut().write_pages(1, 0..1000, 5);
    let mut watch = Watch::attach(driver, None).unwrap();
    assert!(watch.bus_mut().ring_words < 64 * 16 / 2);
    let mut periods = (0..1000).map(|_| watch.end_period(SECOND).unwrap());
    assert_eq!(counts(&periods.find(|it| !it.awaits_sweep()).unwrap()), [(1, 0, 1000)]);
}

#[test]
fn events_that_a_slow_sweep_takes_along_do_not_raise_its_rates() {
    let mut watch = started();
    watch.bus_mut().holds_sweep = true;
    watch.period(Duration::ZERO, || false).unwrap();
    watch.bus_mut().write_pages(1, 0..1000, 5);
    watch.bus_mut().holds_sweep = false;
    // A thousand events a second, of which many leave the small table ahead of their sweep.
    let periods = [(); 12].map(|()| {
        let period = watch.end_period(SECOND).unwrap();
        watch.bus_mut().write_pages(1, 0..1000, 5);
        period
    });
    let swept = Vec::from_iter(periods.iter().filter(|it| !it.awaits_sweep()).skip(1));
    assert!(swept.iter().any(|it| !counts(it)[0].1.is_multiple_of(1000)));
    assert!(swept.iter().all(|it| it.byte_rate(1).unwrap().round() == 64_000.0));
}
