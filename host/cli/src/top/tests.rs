//! The screen, drawn from a model with a known workload.

use std::time::Duration;

use hsc_analysis::{Period, Plan, Size, StaticConfig, Watch};
use hsc_host::{
    ByteAddress, Cost, Driver, Event, Scope, TapFacts, Timing, TransactionType, Window,
};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::Model;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::view::View;
use super::{panels, screen};

/// Two periods of half a second. The second overruns the ring.
fn periods() -> [Period; 2] {
    let mut build = Build::new(Profile::CLASSIC);
    build.monitors = Monitors::Both;
    let text = r#"event = [{ name = "grid", from = 0x1000, to = 0x2fff }]
                  counter = [{ name = "grid_hits", count = "grid" }]"#;
    let config = StaticConfig::read("stat.toml", text.as_bytes(), &build.profile).unwrap();
    let plan = Plan::new(&build.profile, Size(4096), Window::Aligned).unwrap();
    let driver = Driver::probe(Model::new(build).unwrap()).unwrap();
    let (mut watch, _) = Watch::start(driver, &plan, Some(config)).unwrap();
    [(12, 1200), (600, 1)].map(|(pages, most)| {
        for page in 1..=pages {
            for access in 0..(most / page).max(1) {
                let kind =
                    if access % 4 == 3 { TransactionType::WRITE } else { TransactionType::READ };
                let address = ByteAddress::new(page << 12).to_word();
                watch.bus_mut().observe(Event::new(page as u16 % 3, 0, address, kind));
            }
            watch.sample().unwrap();
        }
        watch.end_period(Duration::from_millis(500)).unwrap()
    })
}

fn press(view: &mut View, keys: &str) {
    keys.chars().for_each(|key| view.press(KeyCode::Char(key).into()));
}

fn after(keys: &str) -> View {
    let mut view = View::new(500, Vec::new(), None);
    let [calm, _] = periods();
    view.update(calm);
    press(&mut view, keys);
    view
}

fn picture(view: &View, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::draw(frame, view)).unwrap();
    terminal.backend().to_string()
}

#[test]
fn every_panel_fits_80_by_24() {
    insta::assert_snapshot!("default", picture(&after(""), 80, 24));
}

#[test]
fn panels_that_are_off_leave_their_room_to_the_rest() {
    insta::assert_snapshot!("panels_off", picture(&after("eusc"), 80, 24));
}

#[test]
fn ranges_sort_by_falling_address() {
    insta::assert_snapshot!("sorted", picture(&after("oor"), 80, 24));
}

#[test]
fn a_paused_picture_stays_and_then_catches_up() {
    let [calm, lossy] = periods();
    let mut view = View::new(500, Vec::new(), None);
    view.update(calm);
    press(&mut view, "p");
    view.update(lossy);
    insta::assert_snapshot!("paused", picture(&view, 80, 24));
    press(&mut view, "p");
    insta::assert_snapshot!("losing", picture(&view, 80, 24));
}

#[test]
fn frl_map_shows_bytes_and_latency_by_source_also_while_the_next_sweep_runs() {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.metrics, build.ring_depth) = (Monitors::All, Metrics::Latency, 16);
    build.map_entries = 16;
    let plan = Plan::new(&build.profile, Size(4096), Window::Aligned).unwrap();
    let driver = Driver::probe(Model::new(build).unwrap()).unwrap();
    let (mut watch, _) =
        Watch::start(driver, &plan.with_map(Scope::default()).unwrap(), None).unwrap();
    let mut access = |src, address, kind, bytes, clocks| {
        let event = Event::new(src, 0, ByteAddress::new(address).to_word(), kind);
        watch.bus_mut().observe_with(event, Cost::new(bytes, Some(Timing::new(clocks, 0))));
    };
    (0..600).for_each(|_| access(0, 0x1000, TransactionType::READ, 4, 3));
    (0..400).for_each(|page| access(1, page << 12, TransactionType::WRITE, 256, 40));
    let swept = watch.end_period(Duration::from_millis(500)).unwrap();
    let mut waiting = swept.clone();
    (waiting.sweep, waiting.ranges, waiting.sources) = Default::default();

    let mut view = View::new(500, Vec::new(), None);
    view.update(waiting.clone());
    assert!(picture(&view, 80, 24).contains("waiting for the first sweep"));
    view.update(swept);
    view.update(waiting);
    let picture = picture(&view, 80, 24);
    let squeezed = Vec::from_iter(picture.split_whitespace()).join(" ");
    for part in ["bytes/s latency", "0 1200 600 4800 3.0", "1 800 400 204.8k 40.0", "% resolved"] {
        assert!(squeezed.contains(part), "{part}: {picture}");
    }

    let taps = &mut view.period.as_mut().unwrap().facts.taps;
    *taps = vec![TapFacts::new("cpu", "ahb", 0..=0), TapFacts::new("dma", "axi", 1..=1)];
    taps[1].clock = Some("dma_clk".into());
    assert!(!picture.contains("clocks"));
    assert!(self::picture(&view, 80, 24).contains("Sources, in own clocks"));
}

#[test]
fn a_small_terminal_shows_what_fits() {
    for view in [after(""), after("h"), after("eusch")] {
        for (width, height) in [(1, 1), (80, 1), (2, 24), (20, 5), (300, 100)] {
            assert_eq!(picture(&view, width, height).lines().count(), usize::from(height));
        }
        assert!(picture(&view, 40, 12).contains("hsc top"));
    }
}

#[test]
fn every_tiny_terminal_shows_what_fits_also_before_the_first_period() {
    let notes = || vec!["a note".to_owned(); 3];
    let mut losing = View::new(500, notes(), None);
    periods().into_iter().for_each(|period| losing.update(period));
    for view in
        [View::new(500, Vec::new(), None), View::new(500, notes(), None), losing, after("h")]
    {
        for (width, height) in (1..12).chain([80]).flat_map(|x| (1..12).map(move |y| (x, y))) {
            assert_eq!(picture(&view, width, height).lines().count(), usize::from(height));
        }
        // A terminal that was never given a size.
        assert!(!picture(&view, 80, 0).contains("hsc"));
    }
}

#[test]
fn the_screen_names_threads_and_tells_of_a_reset_and_of_the_trace_s_end() {
    let [mut period, _] = periods();
    (period.was_reset, period.trace_ended) = (true, Some(true));
    period.facts.threads = vec![4_100_000, 4_100_001, 4_100_002];
    period.facts.notes = vec!["odd \x1b[2J".to_owned()];
    let mut view = View::new(500, Vec::new(), None);
    view.update(period);
    let picture = picture(&view, 80, 24);
    for part in ["TRACE ENDED", "was reset", "may be skewed", "0x1000 4100001", "odd \u{fffd}[2J"] {
        assert!(picture.contains(part), "{picture}");
    }
}

#[test]
fn the_screen_names_sources_and_the_taps_that_lose() {
    let [_, mut period] = periods();
    let names = ["cpu", "dma\x1b[2J", "soc.peripherals.crossbar.m2"];
    period.facts.names = (0..).zip(names.map(String::from)).collect();
    period.taps = vec![TapFacts::new("cpu", "ahb", 0..=0), TapFacts::new("xbar", "axi", 1..=2)];
    (period.taps[0].lost, period.taps[1].lost) = (Some(0), Some(period.events.lost));
    let mut view = View::new(500, Vec::new(), None);
    view.update(period);
    insta::assert_snapshot!("named", picture(&view, 80, 24));
}

#[test]
fn the_period_steps_between_its_limits_and_control_c_quits() {
    let periods = ["+", "-", "-----", "++++++"].map(|keys| after(keys).milliseconds);
    assert_eq!(periods, [1000, 200, 100, 10_000]);
    let mut view = after("c");
    assert!(!view.quit);
    view.press(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL));
    assert!(view.quit && after("q").quit);
}

#[test]
fn numbers_take_six_columns() {
    let numbers = [0.0, 0.1, 99_999.0, 100_000.0, 999_960.0, 2.8e14].map(panels::short);
    assert_eq!(numbers, ["0", "0.10", "99999", "100.0k", "1.0M", "280.0T"]);
}
