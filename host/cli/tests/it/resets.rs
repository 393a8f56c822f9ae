//! A monitor that is reset, reloaded or removed before any one access of a recording or a watch.

use std::time::Duration;

use hsc_analysis::{Merger, Period, Plan, Report, Size, Watch};
use hsc_host::capture::{Header, Recorder, RecorderError};
use hsc_host::{Bus, BusError, ByteAddress, Driver, Event, Settings, TransactionType, Window};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::Model;

/// Only another program's run touches the pages from here up.
const FOREIGN_PAGE: u64 = 0x1000;

type Upset = fn(&mut Board);

const RESETS: [Upset; 4] = [clear, reload, clear_and_run, reload_and_run];

fn clear(board: &mut Board) {
    Driver::probe(&mut board.model).unwrap().reset().unwrap();
}

fn reload(board: &mut Board) {
    board.model = Model::new(board.build).unwrap();
}

fn clear_and_run(board: &mut Board) {
    clear(board);
    run(board);
}

fn reload_and_run(board: &mut Board) {
    reload(board);
    run(board);
}

/// With the same settings, and with totals that soon pass the old ones.
fn run(board: &mut Board) {
    let mut driver = Driver::probe(&mut board.model).unwrap();
    driver.configure(settings(), &mut Vec::new()).unwrap();
    (0..3000).for_each(|event| driver.bus_mut().observe(read(FOREIGN_PAGE + event / 100)));
    driver.totals().unwrap();
}

fn settings() -> Settings {
    Settings::unpack(0x7ff, 3)
}

fn read(page: u64) -> Event {
    Event::new(0, 1, ByteAddress::new(page << 12).to_word(), TransactionType::READ)
}

/// Its bus carries an event with each access of the host's.
struct Board {
    build: Build,
    model: Model,
    accesses: u64,
    upset: (u64, Upset),
    removed: bool,
}

impl Board {
    fn new(totals_start: u64, upset: (u64, Upset)) -> Self {
        let mut build = Build::new(Profile::SOC);
        build.totals_start = totals_start;
        Self { build, model: Model::new(build).unwrap(), accesses: 0, upset, removed: false }
    }

    fn tick(&mut self) {
        self.accesses += 1;
        if self.accesses == self.upset.0 {
            self.upset.1(self);
        }
        self.model.observe(read(self.accesses / 3));
    }
}

impl Bus for Board {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.tick();
        self.model.read(offset, words)?;
        if self.removed {
            words.fill(u32::MAX);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.tick();
        self.model.write(offset, words)
    }
}

/// With the upset this many accesses after the start. It also tells whether the upset came.
fn record(totals_start: u64, upset: (u64, Upset)) -> (Result<(), RecorderError>, Report, bool) {
    let header = Header::new(Profile::SOC, Monitors::Dynamic, settings());
    let mut rehearsal = Driver::probe(Board::new(totals_start, (0, clear))).unwrap();
    Recorder::start(&mut rehearsal, &header, None, &mut Vec::new()).unwrap();
    let due = rehearsal.bus_mut().accesses + upset.0;

    let mut driver = Driver::probe(Board::new(totals_start, (due, upset.1))).unwrap();
    let mut capture = Vec::new();
    let mut recorder = Recorder::start(&mut driver, &header, None, &mut capture).unwrap();
    let polled = (0..40).try_for_each(|_| recorder.poll().map(drop));
    let outcome = polled.and_then(|()| recorder.finish().map(drop));
    let merger = Merger::new(false, 1 << 20).with_capture("c.hsc", &capture[..]).unwrap();
    (outcome, merger.finish().unwrap(), driver.bus_mut().accesses >= due)
}

/// Runs a recording for each moment of the upset, and gives the reports of those that failed.
fn failures(upset: Upset) -> Vec<Report> {
    let runs = (1..).map(|access| record(0, (access, upset))).take_while(|&(.., came)| came);
    let runs: Vec<_> = runs.collect();
    let clean = record(0, (1 << 40, upset)).1;
    let mut failures = Vec::new();
    for (index, (outcome, report, _)) in runs.iter().enumerate() {
        assert!(report.totals.is_balanced());
        assert!(report.ranges.iter().all(|range| range.address.get() < FOREIGN_PAGE << 12));
        assert_eq!(report.is_exact(), outcome.is_ok());
        match outcome {
            // An upset that comes within the very last check has taken nothing away.
            Ok(()) => {
                assert!(index + 2 >= runs.len() && report.totals.seen + 20 > clean.totals.seen)
            }
            Err(_) => failures.push(report.clone()),
        }
    }
    assert!(failures.last().unwrap().totals.counted > 50, "the capture keeps what it has");
    failures
}

fn assert_noted(reports: &[Report], cause: &str) {
    for report in reports {
        let notes = &report.facts.notes;
        assert!(notes.iter().any(|note| note.contains(cause)), "{notes:?}");
    }
}

#[test]
fn a_recording_that_meets_a_reset_at_any_moment_says_so_and_is_not_exact() {
    for upset in RESETS {
        assert_noted(&failures(upset), "reset or reloaded");
    }
}

#[test]
fn a_recording_says_that_its_card_was_removed() {
    assert_noted(&failures(|board| board.removed = true), "removed");
}

#[test]
fn a_recording_that_another_program_pauses_is_not_exact() {
    let pause = |board: &mut Board| {
        let mut driver = Driver::probe(&mut board.model).unwrap();
        driver.configure(settings(), &mut Vec::new()).unwrap();
    };
    assert_noted(&[record(0, (1, pause)).1], "another program");
}

#[test]
fn neither_a_wrap_nor_another_s_snapshot_spoils_a_recording() {
    let look = |board: &mut Board| _ = Driver::probe(&mut board.model).unwrap().totals().unwrap();
    let (outcome, report, came) = record((1 << 48) - 30, (1, look));
    assert!(outcome.is_ok() && came && report.is_exact() && report.totals.seen > 50);
}

/// Six periods, with the upset this many accesses after the start.
fn watch(totals_start: u64, (access, upset): (u64, Upset)) -> Vec<Period> {
    let plan = Plan::new(&Profile::SOC, Size(4096), Window::Aligned).unwrap();
    let driver = Driver::probe(Board::new(totals_start, (0, upset))).unwrap();
    let (mut watch, _) = Watch::start(driver, &plan, None).unwrap();
    let board = watch.bus_mut();
    board.upset.0 = board.accesses + access;
    (0..6).map(|_| watch.period(Duration::ZERO, || false).unwrap()).collect()
}

#[test]
fn a_watch_starts_again_after_a_reset_at_any_moment() {
    for (upset, access) in RESETS.into_iter().flat_map(|it| (1..80).map(move |at| (it, at))) {
        for totals_start in [0, (1 << 48) - 100_000] {
            let periods = watch(totals_start, (access, upset));
            assert_eq!(periods.iter().filter(|it| it.was_reset).count(), 1, "at {access}");
            for period in periods {
                assert!(period.events.seen < 4000 && period.events.is_balanced());
                assert!(!(period.was_reset && period.is_exact()));
            }
        }
    }
}

#[test]
fn a_watch_takes_a_wrap_for_no_reset() {
    let periods = watch((1 << 48) - 30, (1 << 40, clear));
    assert!(periods.iter().all(|period| period.is_exact() && period.events.seen < 100));
    assert!((1..1000).contains(&periods[5].totals.seen));
}
