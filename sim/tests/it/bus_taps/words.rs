//! Addresses that count words, which are as wide as the data bus.

use hsc_analysis::{BusProtocol, Waveform, WaveformOptions};
use hsc_host::{Batch, EventSource};
use hsc_regmap::{AddressUnit, Build, ControlPort, Profile, Tap};
use hsc_sim::{Detail, Oscilloscope};

use super::host::Host;
use super::traffic::Load;
use super::{Histogram, build, measure};

fn counting_words(data_bits: u32) -> Build {
    let mut build = build(Tap::Wishbone, ControlPort::AxiLite);
    (build.bus.address_unit, build.bus.data_bits) = (AddressUnit::Word, data_bits);
    build
}

fn histogram_of(vcd: &str) -> Histogram {
    let mut options = WaveformOptions::default();
    options.bus = Some(BusProtocol::Wishbone);
    options.address_unit = Some(hsc_analysis::AddressUnit::Word);
    let mut waveform = Waveform::open("run.vcd", vcd.as_bytes(), &options).unwrap();
    let mut batch = Batch::default();
    waveform.fill(&mut batch).unwrap();
    let mut histogram = Histogram::new();
    for event in batch.events() {
        let page = event.address.to_bytes().get() & !0xfff;
        *histogram.entry((0, page, event.transaction.kind())).or_default() += 1;
    }
    histogram
}

#[test]
fn the_tap_and_a_waveform_of_the_same_run_agree_at_any_data_width() {
    for data_bits in [8, 16, 32, 64, 512] {
        let mut host = Host::new(counting_words(data_bits), 3);
        let scope = Oscilloscope::start(&mut host.bench, Detail::default());
        let load = Load { clocks: 100, busy: 0.7, sources: 1, top_bit: false };
        let (_, histogram, tally, mut host) = measure(host, load);
        assert_eq!(histogram, tally, "{data_bits} bits");

        // The tap has no data pins, so they are added to the dump of its ports.
        host.bench.finish().unwrap();
        let data = format!("$var wire {data_bits} data mon_wb_dat_w $end\n$var");
        let vcd = String::from_utf8(scope.bytes()).unwrap().replacen("$var", &data, 1);
        assert_eq!(histogram_of(&vcd), histogram, "{data_bits} bits");
    }
}

#[test]
fn a_word_beyond_the_profile_s_bytes_is_lost_and_not_aliased() {
    for (profile, address_bits) in [(Profile::SOC, 30), (Profile::WIDE, 64)] {
        let mut build = counting_words(64);
        (build.profile, build.bus.address_bits) = (profile, address_bits);
        let load = Load { clocks: 100, busy: 0.7, sources: 1, top_bit: true };
        let (totals, histogram, mut tally, _) = measure(Host::new(build, 4), load);
        assert_eq!(totals.seen, tally.values().sum::<u64>());
        tally.retain(|&(_, address, _), _| address < 0x2000_0000);
        assert!(totals.lost > 0 && totals.counted > 0);
        assert_eq!(histogram, tally, "{profile}");
    }
}
