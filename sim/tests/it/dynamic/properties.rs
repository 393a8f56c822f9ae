//! Both cores against the reference.

use hsc_flow::Language;
use hsc_host::{Event, InitWord, Reason, Settings, TransactionType, TypeMask, Window, WordAddress};
use hsc_regmap::Profile;
use hsc_sim::bench::Bench;

use super::reference::expected;
use super::rig::Rig;
use super::script::{Step, overflow_script, pages, random_script, read};

/// Stalls and gaps: none, light, and heavy enough to fill the record queue.
const PRESSURES: [(f32, f32); 4] = [(0.0, 0.0), (0.3, 0.3), (0.9, 0.0), (0.0, 0.6)];

fn follows_the_reference(profile: Profile, seeds: u64) {
    let mut evictions = 0;
    for seed in 0..seeds {
        let script = random_script(seed, profile);
        let mut rig = Rig::new(profile, seed);
        (rig.stalls, rig.gaps) = PRESSURES[seed as usize % PRESSURES.len()];
        rig.run(&script);
        assert_eq!(rig.outcome, expected(profile, &script), "seed {seed}");
        let records = rig.outcome.records.iter().filter_map(|record| record.as_dynamic());
        evictions += records.filter(|record| record.reason == Reason::Evicted).count() as u64;
    }
    assert!(evictions > 50 * seeds, "only {evictions} evictions: the scripts are too tame");
}

#[test]
fn classic_follows_the_reference_under_any_back_pressure() {
    follows_the_reference(Profile::CLASSIC, 24);
}

#[test]
fn soc_follows_the_reference_under_any_back_pressure() {
    follows_the_reference(Profile::SOC, 48);
}

#[test]
fn wide_follows_the_reference_under_any_back_pressure() {
    follows_the_reference(Profile::WIDE, 8);
}

/// A recorded run with evictions and back-pressure.
pub fn exercised(profile: Profile) -> Bench {
    let mut rig = Rig::new(profile, 1);
    rig.bench.record();
    rig.reset();
    (rig.stalls, rig.gaps) = (0.7, 0.1);
    rig.run(&random_script(1, profile));
    assert!(rig.outcome.records.len() > 2 * profile.entries);
    rig.bench
}

#[test]
fn an_overflow_frees_its_slot_for_the_very_next_event() {
    let script = overflow_script(Profile::SOC);
    let mut rig = Rig::new(Profile::SOC, 0);
    rig.bench.record();
    rig.run(&script);
    assert_eq!(rig.outcome, expected(Profile::SOC, &script));
    let first = rig.outcome.records[0].as_dynamic().unwrap();
    assert_eq!((first.count, first.reason), (65535, Reason::Overflow));
    rig.bench.check_verilog(&rig.bench.export(Language::Verilog).unwrap()).unwrap();
}

#[test]
fn the_pipeline_takes_an_event_every_clock_even_when_each_evicts() {
    for profile in [Profile::SOC, Profile::WIDE] {
        let mut rig = Rig::new(profile, 0);
        rig.step(Step::Init(pages("")));
        assert!((0..500).all(|page| rig.clock(Some(read(page)))), "{profile} stalled");
        rig.wait_until_idle();
        assert_eq!(rig.outcome.records.len(), 500 - profile.entries);
    }
}

#[test]
fn a_reset_in_any_clock_leaves_the_monitor_disabled_and_empty() {
    for profile in [Profile::CLASSIC, Profile::SOC] {
        for clocks in 0..12 {
            let mut rig = Rig::new(profile, 0);
            rig.stalls = 0.5;
            rig.step(Step::Init(pages("")));
            (0..20).for_each(|page| rig.step(Step::Event(read(page))));
            if clocks >= 6 {
                rig.step(Step::SwapAll);
            }
            (0..clocks % 6).for_each(|_| _ = rig.clock(None));
            rig.reset();
            assert!(rig.is_idle());

            rig.outcome = Default::default();
            let script =
                [Step::Event(read(1)), Step::Init(pages("")), Step::Event(read(19)), Step::SwapAll];
            rig.run(&script);
            assert_eq!(rig.outcome, expected(profile, &script));
        }
    }
}

#[test]
fn an_anchored_window_does_not_wrap_round_the_address_space() {
    let at =
        |address| Step::Event(Event::new(0, 0, WordAddress::new(address), TransactionType::READ));
    let settings =
        Settings::new(InitWord::new(true, 9, TypeMask::ALL).unwrap(), Window::Anchored, false);
    let mut rig = Rig::new(Profile::CLASSIC, 0);
    rig.run(&[
        Step::Init(settings),
        at(0xfff_fffe),
        at(0xfff_ffff),
        at(1),
        at(10),
        at(11),
        at(0),
        Step::SwapAll,
    ]);
    let records = rig.outcome.records.iter().filter_map(|record| record.as_dynamic());
    let windows: Vec<_> = records.map(|record| (record.base.get(), record.count)).collect();
    assert_eq!(windows, [(0xfff_fffe, 2), (1, 2), (11, 1), (0, 1)]);
}

#[test]
fn records_have_the_documented_bits() {
    let cases = [
        (Profile::CLASSIC, 0x0abc_dc00_151b_0001),
        (Profile::SOC, 0x0abc_dc00_151b_0001),
        (Profile::WIDE, 0x0000_0000_0abc_dc00_0000_0a11_000b_0001),
    ];
    for (profile, bits) in cases {
        let mut rig = Rig::new(profile, 0);
        rig.set("din", 0x0000_17ff_u32);
        rig.set("aligned", true);
        rig.set("split", true);
        rig.pulse("init");
        rig.step(Step::Event(Event::new(
            17,
            10,
            WordAddress::new(0xabc_def0),
            TransactionType::WRITE,
        )));
        rig.step(Step::SwapAll);
        rig.stalls = 1.0;
        (0..10).for_each(|_| _ = rig.clock(None));
        assert_eq!(rig.bench.get(rig.bench.pin("rec_data")), bits, "{profile}");
    }
}
