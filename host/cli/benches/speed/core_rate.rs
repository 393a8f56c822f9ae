//! The events that FRL_dyn's exported Verilog takes in a clock, when every one evicts.

use std::path::Path;

use anyhow::{Result, ensure};
use hsc_host::{ByteAddress, Event, InitWord, TransactionType, TypeMask};
use hsc_regmap::Profile;
use hsc_sim::EventPins;
use hsc_sim::bench::Bench;
use hsc_sim::verilator::Verilator;

use crate::table::{Target, row};

const EVENTS: u64 = 1_000_000;

pub fn run(directory: &Path) -> Result<()> {
    let verilator = Verilator::default().with_cache(directory);
    for (profile, target) in
        [(Profile::SOC, Target::AtLeast(1.0)), (Profile::CLASSIC, Target::None)]
    {
        let bench = Bench::verilated(&*hsc_hdl::frl_dyn(profile), "clk", &verilator)?;
        let clocks = clocks_to_take_all(bench, &profile)?;
        let what = format!("`{profile}` FRL_dyn when every event evicts");
        let detail = format!("{EVENTS} events in {clocks} clocks");
        row(what, EVENTS as f64 / clocks as f64, "events a clock", target, detail);
    }
    Ok(())
}

fn clocks_to_take_all(mut bench: Bench, profile: &Profile) -> Result<u64> {
    let [reset, init, word, aligned, ready, record_valid, record_ready, idle] =
        ["rst", "init", "din", "aligned", "ev_ready", "rec_valid", "rec_ready", "idle"]
            .map(|name| bench.pin(name));
    bench.set(word, InitWord::new(true, 15, TypeMask::ALL)?.pack());
    bench.set(aligned, true);
    bench.set(record_ready, true);
    for pulse in [reset, init] {
        bench.set(pulse, true);
        bench.tick();
        bench.set(pulse, false);
        bench.tick();
    }

    let pins = EventPins::find(&bench);
    let (mut taken, mut records, mut clocks) = (0, 0, 0);
    while taken < EVENTS || !bench.is_high(idle) {
        let line = ByteAddress::new(64 * taken).to_word();
        let event = (taken < EVENTS).then(|| Event::new(0, 1, line, TransactionType::READ));
        pins.drive(&mut bench, event);
        bench.settle();
        clocks += u64::from(event.is_some());
        taken += u64::from(event.is_some() && bench.is_high(ready));
        records += u64::from(bench.is_high(record_valid));
        bench.rise();
        ensure!(bench.clocks() < 100 * EVENTS, "{profile} hangs");
    }
    ensure!(records == EVENTS - profile.entries as u64, "{profile} evicted {records} times");
    Ok(clocks)
}
