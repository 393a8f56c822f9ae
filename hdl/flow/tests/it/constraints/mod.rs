//! Constraints, run in Tcl against the registers and the paths that Yosys finds in the export.

mod netlist;

use std::collections::BTreeSet;
use std::fs;

use hsc_flow::{ConstraintFormat, ExportOptions, Language, export_constraints, export_with};
use hsc_hdl::parts::{ResetBridge, TwoClockFifo};
use hsc_hdl::{Design, ImageRam, NamedTap, PciIds, ports};
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};
use rust_hdl::prelude::*;
use tempfile::TempDir;

use self::netlist::Netlist;
use crate::tool::run;

const TOOLS: [(&str, ConstraintFormat); 3] = [
    ("vivado", ConstraintFormat::Xdc),
    ("quartus", ConstraintFormat::Sdc),
    ("synopsys", ConstraintFormat::Sdc),
];

/// A command, and the registers that it goes from and to.
type Constraint = (String, Vec<String>, Vec<String>);

fn applied(tool: &str, constraints: &str, netlist: &Netlist) -> Vec<Constraint> {
    let directory = TempDir::new().unwrap();
    let registers = netlist.stores.iter().map(|(name, store)| format!("{name} {}\n", store.width));
    for (file, text) in [
        ("registers.txt", &*registers.collect::<String>()),
        ("ports.txt", &netlist.wires.join("\n")),
        ("constraints", constraints),
        ("tools.tcl", include_str!("tools.tcl")),
    ] {
        fs::write(directory.path().join(file), text).unwrap();
    }
    let parse = |line: &str| {
        let fields: Vec<_> = line.split(';').collect();
        let names = |field: usize| fields[field].split_whitespace().map(str::to_owned).collect();
        (fields[0].to_owned(), names(1), names(2))
    };
    run(&directory, "tclsh", &["tools.tcl", tool, "constraints"]).lines().map(parse).collect()
}

/// Every path between two clocks is bounded, and no other. Only the registers that a pin may
/// change at any time lose their timing. Gives the number of each.
fn assert_covered(design: &dyn Design, initial_values: bool) -> (usize, usize) {
    let mut options = ExportOptions::new(Language::Verilog);
    options.initial_values = initial_values;
    let netlist = Netlist::of(&export_with(design, "top", &options).unwrap());
    let stores = &netlist.stores;
    let crossings = netlist.paths().filter(|(from, to)| stores[*from].clock != stores[*to].clock);
    let crossings: BTreeSet<_> = crossings.collect();
    let untimed = stores.iter().filter(|(_, store)| {
        store.is_cleared_by_a_pin || (store.is_synchronizer && store.takes_a_pin)
    });
    let untimed: BTreeSet<_> = untimed.map(|(name, _)| name).collect();

    for (tool, format) in TOOLS {
        let text = export_constraints(design, "top", &options, format).unwrap();
        let constraints = applied(tool, &text, &netlist);
        let named = |wanted| constraints.iter().filter(move |(command, ..)| command == wanted);
        let under = |command| -> BTreeSet<_> {
            let covers =
                |&(from, to): &_| named(command).any(|it| it.1.contains(from) && it.2.contains(to));
            netlist.paths().filter(covers).collect()
        };
        assert_eq!(under("set_max_delay"), crossings, "{tool}");
        let lifted: BTreeSet<_> = named("set_false_path").flat_map(|(_, _, to)| to).collect();
        assert_eq!(lifted, untimed, "{tool}");
        let gray = crossings.iter().filter(|(from, _)| from.ends_with("_gray")).copied().collect();
        match tool {
            "vivado" => assert_eq!(under("set_bus_skew"), gray),
            "quartus" => {
                assert_eq!((under("set_max_skew"), &under("set_net_delay")), (gray, &crossings))
            }
            _ => assert_eq!(under("set_false_path_hold"), crossings),
        }
    }
    (crossings.len(), untimed.len())
}

#[test]
fn the_b_link_tap_s_handshakes_and_fifo_are_covered() {
    let (crossings, untimed) = assert_covered(&*hsc_hdl::blink_tap(), true);
    assert!(crossings > 15 && untimed == 0, "{crossings} {untimed}");
    // The four fields that the FIFO reads are one word there.
    assert_eq!(assert_covered(&*hsc_hdl::blink_tap(), false), (crossings - 3, 2 * 6));
}

#[test]
fn slow_a_system_with_latency_and_three_clocks_is_covered() {
    let mut build = Build::new(Profile::SOC);
    (build.monitors, build.metrics) = (Monitors::Map, Metrics::Latency);
    let mut taps = [("cpu", Tap::Ahb, 0), ("dma", Tap::Axi, 1), ("io", Tap::Apb, 2)]
        .map(|(name, tap, source)| NamedTap::new(name, tap, source));
    taps[1..].iter_mut().for_each(|tap| tap.bus.own_clock = true);
    let system = hsc_hdl::system(build, &taps, PciIds::default()).unwrap();
    let (crossings, untimed) = assert_covered(&*system, true);
    assert!(crossings > 30 && untimed == 2, "{crossings} {untimed}");
}

#[test]
fn asynchronous_pins_lose_their_timing_and_a_design_without_any_gets_no_constraint() {
    let mut build = Build::new(Profile::SOC);
    build.port = ControlPort::Uart;
    assert_eq!(assert_covered(&*hsc_hdl::monitor(build, PciIds::default()).unwrap(), true), (0, 1));
    let loader = hsc_hdl::pci_target_with_loader(PciIds::default(), ImageRam::default());
    assert_eq!(assert_covered(&*loader, true), (0, 2));
    assert_eq!(assert_covered(&*hsc_hdl::pci_target(PciIds::default()), true), (0, 0));
}

/// Three equal FIFOs: from two clocks of their own, and from the reader's.
#[derive(LogicBlock)]
struct Gather {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    cpu_clk: Signal<In, Clock>,
    dma_clk: Signal<In, Clock>,
    sum: Signal<Out, Bits<4>>,
    fifo: [TwoClockFifo<Bits<4>>; 3],
    bridge: [ResetBridge; 3],
}
ports!(Gather { clk, rst, cpu_clk, dma_clk, sum });

impl Logic for Gather {
    #[hdl_gen]
    fn update(&mut self) {
        self.fifo[0].write_clock.next = self.cpu_clk.val();
        self.bridge[0].far_clock.next = self.cpu_clk.val();
        self.fifo[1].write_clock.next = self.dma_clk.val();
        self.bridge[1].far_clock.next = self.dma_clk.val();
        self.fifo[2].write_clock.next = self.clk.val();
        self.bridge[2].far_clock.next = self.clk.val();
        self.sum.next = 0.into();
        for i in 0..3 {
            self.bridge[i].clock.next = self.clk.val();
            self.bridge[i].reset.next = self.rst.val();
            self.fifo[i].write_reset.next = self.bridge[i].far_reset.val();
            self.fifo[i].push.next = true;
            self.fifo[i].tail.next = 1.into();
            self.fifo[i].read_clock.next = self.clk.val();
            self.fifo[i].read_reset.next = self.bridge[i].near_reset.val();
            self.fifo[i].pop.next = true;
            self.sum.next = self.sum.val() + self.fifo[i].head.val();
        }
    }
}

#[test]
fn each_instance_of_one_module_is_judged_by_its_own_clocks() {
    let (clk, rst, cpu_clk, dma_clk, sum, bridge) = Default::default();
    let fifo = [(); 3].map(|()| TwoClockFifo::new(4));
    let design = Gather { clk, rst, cpu_clk, dma_clk, sum, fifo, bridge };
    // Two pointers, the RAM, a request and its answer; and six registers to release each clock.
    assert_eq!(assert_covered(&design, true), (2 * 5, 0));
    assert_eq!(assert_covered(&design, false), (2 * 5, 3 * 6));
}

#[test]
fn constraints_for_vhdl_name_its_own_signals() {
    let (design, options) = (hsc_hdl::blink_tap(), ExportOptions::new(Language::Vhdl));
    let vhdl = export_with(&*design, "top", &options).unwrap();
    let inside = |entity: &str| {
        let rest = vhdl.split_once(&format!("architecture rtl of {entity} is")).unwrap().1;
        rest.split_once("end architecture").unwrap().0
    };
    let xdc = export_constraints(&*design, "top", &options, ConstraintFormat::Xdc).unwrap();
    let paths: Vec<_> =
        xdc.split([' ', '{']).filter_map(|word| Some(word.split_once("_reg*")?.0)).collect();
    for path in &paths {
        let (labels, signal) = path.rsplit_once('/').unwrap();
        let text = labels.split('/').fold(inside("top"), |text, label| {
            let rest = text.split_once(&format!(" {label} : entity work.")).unwrap().1;
            inside(rest.split(' ').next().unwrap())
        });
        assert!(text.contains(&format!("signal {signal} :")), "{path}");
    }
    assert!(paths.iter().any(|path| path.ends_with("/ram_word")));
    assert!(paths.iter().any(|path| path.ends_with("/open_s")));
}
