//! Every bus in one pass.

use std::fmt::Write;

use hsc_input::{BusProtocol, SignalRole, WaveformOptions};
use hsc_regmap::Metrics;
use proptest::prelude::*;

use super::{Reading, costs, fst, options, read, vcd};

fn all(change: impl FnOnce(&mut WaveformOptions)) -> WaveformOptions {
    options(|o| {
        o.all_buses = true;
        change(o);
    })
}

fn read_all(text: impl AsRef<[u8]>) -> Reading {
    read(text, &all(|_| ())).unwrap()
}

/// Each as its name, its sources and its totals.
fn taps(reading: &Reading) -> Vec<String> {
    let taps = reading.facts.taps.iter();
    taps.map(|it| format!("{} {:?} {}-{}", it.name, it.sources, it.seen.unwrap(), it.lost.unwrap()))
        .collect()
}

/// A Wishbone bus under a prefix, whose codes are `code` for its strobes and `codeA` for its address.
fn wishbone(prefix: &str, code: &str) -> String {
    format!("{prefix}cyc:1:{code} {prefix}ack:1:{code} {prefix}adr:32:{code}A {prefix}sel:4:sel ")
}

/// An AHB master, and an OBI master on a clock of half the rate.
fn two_clocks() -> String {
    let signals = "{u_cpu m_ahb_htrans:2:t m_ahb_haddr:32:a m_ahb_hready:1:r m_ahb_hsize:3:s m_ahb_hmaster:2:m } \
                   {i_dma clk_i:1:k req_o:1:q gnt_i:1:g addr_o:32:b be_o:4:e rvalid_i:1:v }";
    let clocks = [
        "k=0 t=0 a=100 r s=10 m=10 q=0 g b=1000 e=1 v=0",
        "k q t=10",
        "k=0 t=0 r=0",
        "k q=0 r t=10 m=1",
        "k=0 t=0",
        "k v",
        "k=0",
        "k v=0",
    ];
    vcd(signals, &clocks)
}

#[test]
fn each_bus_is_a_named_source_on_its_own_clock() {
    for reading in [read_all(two_clocks()), read_all(fst(two_clocks().as_bytes(), "-4"))] {
        assert_eq!(reading.events, ["R 0x4 from 1", "R 0x8 from 0", "R 0x4 from 1"]);
        assert_eq!(reading.times, [25, 35, 45]);
        assert_eq!(costs(&reading), ["4 B in 2 after 0", "1 B in 2 after 0", "4 B in 1 after 0"]);
        assert_eq!(taps(&reading), ["dma 0..=0 1-0", "cpu 1..=1 2-0"]);
        assert_eq!(reading.facts.names, [(0, "dma".to_owned()), (1, "cpu".to_owned())].into());
        let dma = &reading.facts.taps[0];
        assert_eq!((&*dma.protocol, dma.clock.as_deref()), ("obi", Some("tb.i_dma.clk_i")));
        assert!(!reading.facts.cut_short, "{:?}", reading.facts.notes);
        reading.assert_notes("cpu is ahb at tb.u_cpu.m_ahb_*, on the clock tb.clk.");
    }
}

#[test]
fn other_options_narrow_split_and_merge() {
    let with = |change: fn(&mut WaveformOptions)| read(two_clocks(), &all(change));
    assert_eq!(taps(&with(|o| o.bus = Some(BusProtocol::Obi)).unwrap()), ["dma 0..=0 1-0"]);
    assert_eq!(taps(&with(|o| o.prefix = Some("tb.u_".into())).unwrap()), ["cpu 0..=0 2-0"]);
    let split = with(|o| o.source_bits = "1".parse().ok()).unwrap();
    assert_eq!(split.events, ["R 0x4 from 2", "R 0x8 from 0", "R 0x4 from 1"]);
    assert_eq!(Vec::from_iter(split.facts.names.values()), ["dma", "cpu.0", "cpu.1"]);
    let merged = with(|o| o.merge_sources = true).unwrap();
    assert!(
        merged.events.iter().all(|event| event.ends_with("from 0")) && merged.facts.taps.is_empty()
    );

    let refusal = |change| with(change).unwrap_err();
    assert!(refusal(|o| o.source_bits = "2".parse().ok()).contains("reaches beyond"));
    assert!(refusal(|o| o.source_limit = Some(1)).contains("need more than 1 sources"));
    assert!(refusal(|o| o.prefix = Some("td".into())).contains("no bus has the prefix"));
    assert!(
        refusal(|o| o.signals.push((SignalRole::We, "tb.clk".into())))
            .contains("read its bus alone")
    );
}

#[test]
fn a_bus_in_several_scopes_counts_once_whatever_its_codes() {
    let signals = format!(
        "{} {{cpu {} }} {{ram {} }}",
        wishbone("wb_", "a"),
        wishbone("m_wb_", "a"),
        wishbone("s_", "b").replace(":32:", ":8:")
    );
    let reading = read_all(vcd(&signals, &["sel a b aA=100000100 bA=100", "a=0 b=0"]));
    assert_eq!(
        (taps(&reading), &*reading.events[0]),
        (vec!["cpu 0..=0 1-0".to_owned()], "R 0x104 from 0")
    );
    reading.assert_notes("same nets are at tb.cpu.m_wb_*");
    reading.assert_notes("same transfers at the same times are at tb.ram.s_*");
    assert_eq!(read_all(vcd(&signals, &["sel a b aA=100 bA=1000", "a=0 b=0"])).events.len(), 2);
}

#[test]
fn the_wires_for_both_ends_of_a_bus_are_one_bus() {
    for ends in [["cpu_m_", "ram_s_"], ["cpu_auto_out_", "xbar_auto_in_0_"]] {
        let signals = wishbone(ends[0], "a") + &wishbone(ends[1], "b");
        let reading = read_all(vcd(&signals, &["sel a b aA=100 bA=100", "a=0 b=0"]));
        assert_eq!(taps(&reading), ["cpu 0..=0 1-0"]);
    }
}

#[test]
fn masters_in_lockstep_are_not_copies() {
    let signals = [wishbone("x_", "a"), wishbone("y_", "b")].concat();
    let clocks = ["sel a b aA=100 bA=100", "a=0 b=0"];
    assert_eq!(taps(&read_all(vcd(&signals, &clocks))), ["x 0..=0 1-0", "y 1..=1 1-0"]);
    let signals = format!("{{core0 {} }} {{core1 {} }}", wishbone("", "a"), wishbone("", "b"));
    assert_eq!(taps(&read_all(vcd(&signals, &clocks))), ["core0 0..=0 1-0", "core1 1..=1 1-0"]);
}

#[test]
fn a_copy_that_goes_its_own_way_much_later_is_not_exact() {
    let signals = format!("{{cpu {} }} {{ram {} }}", wishbone("", "a"), wishbone("", "b"));
    for (last, cpu, ram) in [("a=0", 80_000, 80_001), ("b=0", 80_001, 80_000)] {
        let clocks = [&["sel a b aA=0 bA=0"][..], &vec![""; 79_999], &[last, "a=0 b=0"]].concat();
        let reading = read_all(vcd(&signals, &clocks));
        assert_eq!(
            taps(&reading),
            [format!("cpu 0..=0 {cpu}-0"), format!("ram 1..=1 {ram}-80000")]
        );
        assert_eq!(
            (reading.events.len(), reading.lost, reading.facts.cut_short),
            (80_001, 80_000, true)
        );
        reading.assert_notes("until 8000150 ns");
    }
}

#[test]
fn an_idle_bus_comes_last_and_one_that_cannot_be_read_matters_only_with_traffic_of_its_own() {
    let signals =
        [wishbone("boot_", "a"), wishbone("cpu_", "b")].concat() + "dma_cyc:1:c dma_adr:32:bA";
    for others in ["c=0", "c"] {
        let reading = read_all(vcd(&signals, &[&format!("sel a=0 b bA=0 {others}"), "b=0 c=0"]));
        assert_eq!(taps(&reading), ["cpu 0..=0 1-0", "boot 1..=1 0-0"]);
        assert!(!reading.facts.cut_short);
        reading.assert_notes("No transfer was seen on boot (tb.boot_*).");
    }
    let reading = read_all(vcd(&signals, &["sel a=0 b bA=0 c=0", "b=0 c"]));
    assert!(reading.facts.cut_short);
    reading.assert_notes("tb.dma_* has traffic that is not counted");
}

#[test]
fn a_bus_with_less_to_tell_takes_from_the_others_only_what_it_must() {
    let signals = wishbone("cpu_", "a") + "dma_awvalid:1:b dma_awready:1:b dma_awaddr:32:aA";
    let metrics = |signals: &str, clock| read_all(vcd(signals, &["sel a aA=0 b=0", clock, "b=0"]));
    assert_eq!(metrics(&signals, "a=0").facts.metrics, Metrics::Latency);
    assert_eq!(metrics(&signals, "a=0 b").facts.metrics, Metrics::Count);
    metrics(&signals, "a=0 b").assert_notes("dma: Bytes and latency are not known");
    assert_eq!(costs(&metrics(&(signals + " dma_wdata:64"), "a=0 b")), ["1 B in 0 after 0", "8 B"]);
}

#[test]
fn names_are_short_telling_and_unique() {
    for (prefixes, names) in [
        (&["dut.core.instr_", "dut.core.data_"][..], &["data", "instr"][..]),
        (&["cpu0.data_", "cpu1.data_", "u_dma.m_wb_"], &["cpu0_data", "cpu1_data", "dma"]),
        (&["soc.bus_", "soc.s_wb_"], &["soc_bus", "soc_s_wb"]),
        (&["m_", "s_"], &["m", "s"]),
        (&["xbar.auto_in_0_", "g[1].wb_"], &["g_1", "in_0"]),
        (&["dut.wb_", "uut.wb_"], &["wishbone_0", "wishbone_1"]),
    ] {
        let buses =
            prefixes.iter().enumerate().map(|(at, prefix)| wishbone(prefix, &format!("c{at}")));
        let reading = read_all(vcd(&buses.collect::<String>(), &[""]));
        assert_eq!(Vec::from_iter(reading.facts.names.values()), names);
    }
}

#[test]
fn a_bus_that_waits_for_ever_does_not_hold_back_the_others() {
    let busy: String = (0..6).map(|at| wishbone(&format!("m{at}_"), &format!("c{at}"))).collect();
    let signals = busy + "x_req:1:r x_gnt:1:r x_addr:32:c0A x_be:4:sel x_rvalid:1:v";
    let start = (0..6).fold("sel r v=0".to_owned(), |all, at| format!("{all} c{at} c{at}A=0"));
    let reading =
        read_all(vcd(&signals, &[&[&start, "r=0"][..], &vec![""; 99_998], &["v"]].concat()));
    assert_eq!(reading.events.len(), 600_007);
    assert!(reading.times.is_sorted());
    assert_eq!(reading.costs.iter().filter(|cost| cost.timing.is_none()).count(), 1);
}

proptest! {
    #[test]
    fn each_bus_gives_what_it_gives_alone(seed: u64, has_clocks: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut text, mut changes) = (String::new(), std::collections::BTreeMap::<_, String>::new());
        for bus in 0..3 {
            let roles = [("clk", 1), ("req", 1), ("gnt", 1), ("rvalid", 1), ("addr", 16), ("be", 4)];
            for (role, width) in &roles[usize::from(!has_clocks)..] {
                writeln!(text, "$var wire {width} {role}{bus} m{bus}.{role} $end").unwrap();
            }
            let (period, mut open) = (if has_clocks { random.u64(1..5) } else { 1 }, 0);
            for clock in 0..40 {
                let [asks, answers] = [random.bool(), open > 0 && random.bool()].map(u64::from);
                open += asks;
                open -= answers;
                let values = [1, asks, 1, answers, 4 * random.u64(..999), random.u64(..16)];
                for ((role, _), value) in roles.iter().zip(values).skip(usize::from(!has_clocks)) {
                    writeln!(changes.entry(2 * period * clock).or_default(), "b{value:b} {role}{bus}").unwrap();
                }
                if has_clocks {
                    writeln!(changes.entry(2 * period * clock + period).or_default(), "0clk{bus}").unwrap();
                }
            }
        }
        text += "$enddefinitions $end\n";
        changes.iter().for_each(|(time, values)| write!(text, "#{time}\n{values}").unwrap());
        let clock = (!has_clocks).then(|| "none".to_owned());
        let together = read(&text, &all(|o| o.clock = clock.clone())).unwrap();
        prop_assert!(together.times.is_sorted() && !together.facts.cut_short);
        for bus in 0..3 {
            let alone = options(|o| (o.prefix, o.clock) = (Some(format!("m{bus}")), clock.clone()));
            let alone = read(&text, &alone).unwrap();
            let own = together.events.iter().zip(&together.costs).filter_map(|(event, cost)| {
                Some((format!("{}0", event.strip_suffix(&bus.to_string())?), *cost))
            });
            prop_assert_eq!(Vec::from_iter(own), Vec::from_iter(alone.events.into_iter().zip(alone.costs)));
        }
    }
}
