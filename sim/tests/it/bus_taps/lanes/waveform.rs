//! The lanes against a waveform of the same run.

use hsc_analysis::{BusProtocol, SignalRole, Waveform, WaveformOptions};
use hsc_host::{Batch, EventSource, Kind};
use hsc_regmap::Tap;
use hsc_sim::bench::PCI_PERIOD;
use hsc_sim::{Detail, Oscilloscope};

use super::agents::{Habits, Transfer};
use super::rig::{Rig, sorted};
use super::{BUSY, UNRULY, every_timing_build};

fn transfers_in(vcd: &str, tap: Tap, clock: &str, has_tied_pin: bool) -> Vec<Transfer> {
    let mut options = WaveformOptions::default();
    options.signals.extend(has_tied_pin.then(|| (SignalRole::WriteResponseValid, "none".into())));
    options.clock = Some(format!("hsc.{clock}"));
    let protocol = BusProtocol::ALL.iter().find(|protocol| protocol.name() == tap.name());
    options.bus = Some(*protocol.unwrap_or(&BusProtocol::Axi));
    let mut batch = Batch::default();
    Waveform::open("run.vcd", vcd.as_bytes(), &options).unwrap().fill(&mut batch).unwrap();
    sorted(batch.events().iter().enumerate().map(|(index, event)| {
        let cost = batch.costs().get(index);
        Transfer {
            word: event.address.get(),
            source: event.src.into(),
            write: event.transaction.kind() == Kind::Write,
            lock: event.transaction.kind() == Kind::Lock,
            bytes: cost.bytes.into(),
            timing: cost.timing.map(|timing| (timing.latency.into(), timing.waited.into())),
        }
    }))
}

#[test]
fn a_waveform_gives_each_transfer_the_cost_that_the_tap_gives_it() {
    for (seed, build) in (20..).zip(every_timing_build()) {
        let mut rig = Rig::new(build, Some(PCI_PERIOD + 4000), seed);
        let scope = Oscilloscope::start(&mut rig.bench, Detail::default());
        rig.command(true);
        // A waveform has no tag to tell sources by.
        let sources = if [Tap::Axi, Tap::Ahb, Tap::TileLink, Tap::Obi].contains(&build.tap) {
            BUSY.sources
        } else {
            1
        };
        rig.run(Habits { sources, ..UNRULY }, 300);
        rig.finish();
        rig.bench.finish().unwrap();

        // The tap has no data pins, so they are added to the dump of its ports.
        let data =
            ["axi_rdata", "ahb_hrdata", "apb_prdata", "avm_readdata", "tl_d_data", "obi_rdata"];
        let data =
            &(data.map(|name| format!("$var wire 32 {name} mon_{name} $end\n")).concat() + "$var");
        let vcd = String::from_utf8(scope.bytes()).unwrap().replacen("$var", data, 1);
        let clock = if build.bus.own_clock { "mon_clk" } else { "clk" };
        assert!(rig.given.len() > 30);
        let has_tied_pin = build.tap == Tap::Avalon && !rig.agents.borrow().answers_writes;
        assert_eq!(
            transfers_in(&vcd, build.tap, clock, has_tied_pin),
            rig.counted(),
            "{:?}",
            build.tap
        );
    }
}
