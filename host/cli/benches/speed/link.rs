//! What each counter keeps of a fast bus behind a serial link. No figure depends on the machine.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use hsc_analysis::{Plan, Size};
use hsc_host::{Claim, Driver, Event, Kind, Link, MapRecord, Record, Scope, Totals, Window};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::{Linked, Model};

use crate::patterns::{self, Traffic};
use crate::table::{Target, row};

const EVENTS: usize = 10_000_000;
const RATE: u64 = 100_000_000;
const BAUDS: [u64; 2] = [115_200, 3_000_000];
const PAGE_LOG2: u8 = 12;
const HOTTEST: usize = 50;

/// The events of each source, kind and page.
type Counts = HashMap<(u16, Kind, u64), u64>;

pub fn loss(_: &Path) -> Result<()> {
    for (name, traffic) in [
        ("memcpy", patterns::memcpy()),
        ("DMA stream", patterns::dma_stream()),
        ("matrix multiply", patterns::matrix_multiply()),
        ("hash table", patterns::hash_table()),
    ] {
        let (events, truth) = collect(traffic);
        for baud in BAUDS {
            let dynamic = share(replay(&events, Monitors::Dynamic, baud)?.0.lost, EVENTS as u64);
            let (lost, fine) = mapped(&events, &truth, baud)?;
            let resolved = share(fine.values().sum(), EVENTS as u64);
            let what = format!("Lost by FRL_map at {baud} baud: {name}");
            let detail = format!("it resolves {resolved:.1}%; FRL_dyn loses {dynamic:.1}%");
            row(what, lost as f64, "events", Target::AtMost(0.0), detail);
        }
    }
    Ok(())
}

pub fn hottest(_: &Path) -> Result<()> {
    for (name, traffic) in [
        ("Zipf over 65,536 pages", patterns::zipf()),
        ("a hot set that appears late beside a stream", patterns::late_hot_set(EVENTS as u64 / 2)),
    ] {
        let (events, truth) = collect(traffic);
        let (_, fine) = mapped(&events, &truth, BAUDS[0])?;
        let mut keys: Vec<_> = truth.iter().collect();
        keys.sort_by_key(|&(&(src, kind, page), count)| (Reverse(count), src, kind as u8, page));
        let hottest = &keys[..HOTTEST];
        let resolved = hottest.iter().filter_map(|(key, _)| fine.get(key)).sum();
        let figure = share(resolved, hottest.iter().map(|&(_, count)| count).sum());
        let of_all = share(fine.values().sum(), EVENTS as u64);
        let detail =
            format!("{} keys at {} baud; {of_all:.1}% of all events", keys.len(), BAUDS[0]);
        let what = format!("Resolved of the {HOTTEST} hottest keys' events: {name}");
        row(what, figure, "%", Target::AtLeast(95.0), detail);
    }
    Ok(())
}

fn collect(traffic: Traffic) -> (Vec<Event>, Counts) {
    let (events, mut truth) = (traffic.take(EVENTS).collect::<Vec<_>>(), Counts::new());
    for event in &events {
        let page = event.address.to_bytes().get() >> PAGE_LOG2;
        *truth.entry((event.src, event.transaction.kind(), page)).or_default() += 1;
    }
    (events, truth)
}

fn replay(events: &[Event], monitors: Monitors, baud: u64) -> Result<(Totals, Vec<MapRecord>)> {
    let mut build = Build::new(Profile::SOC);
    build.monitors = monitors;
    let mut plan = Plan::new(&build.profile, Size(1 << PAGE_LOG2), Window::Aligned)?;
    if monitors.has_map() {
        plan = plan.with_map(Scope::default())?;
    }
    let mut driver = Driver::probe(Linked::new(Model::new(build)?, Link::new(baud, RATE)?))?;
    let mut records = (Vec::<Record>::new(), Vec::new());
    driver.start_with(Claim::Fresh, plan.settings(), plan.map(), None, &mut records)?;
    driver.feed(events, &mut records)?;
    driver.finish(&mut records)?;
    Ok((driver.audit(Some(events.len() as u64))?, records.1))
}

/// What FRL_map loses and what it resolves, checked against the truth.
fn mapped(events: &[Event], truth: &Counts, baud: u64) -> Result<(u64, Counts)> {
    let (totals, records) = replay(events, Monitors::Map, baud)?;
    let (mut fine, mut missing) = (Counts::new(), HashMap::<_, i128>::new());
    for (&(src, kind, _), &count) in truth {
        *missing.entry((src, kind)).or_default() += i128::from(count);
    }
    for MapRecord { src, kind, place, tally, .. } in records {
        *missing.entry((src, kind)).or_default() -= i128::from(tally.count);
        if let Some(place) = place.filter(|place| place.bytes_log2 == PAGE_LOG2) {
            let page = place.base.to_bytes().get() >> PAGE_LOG2;
            *fine.entry((src, kind, page)).or_default() += tally.count;
        }
    }
    ensure!(missing.values().all(|&count| count == 0), "the totals by source and kind are wrong");
    let is_bound = |(key, count)| truth.get(key).is_some_and(|most| count <= most);
    ensure!(fine.iter().all(is_bound), "a page has more than its true count");
    Ok((totals.lost, fine))
}

fn share(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}
