//! What vendors' flows look for: attributes, and RAM that can be inferred.

use std::fs;

use hsc_flow::{ExportOptions, Language, export, export_with};
use hsc_hdl::{Design, PciIds, ports};
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};
use rust_hdl::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use crate::tool::run;

/// An AXI tap on its own clock, with every kind of RAM that HSC has behind it.
fn axi_monitor(monitors: Monitors) -> Box<dyn Design> {
    let mut build = Build::new(Profile::SOC);
    (build.tap, build.port, build.bus.own_clock) = (Tap::Axi, ControlPort::AxiLite, true);
    build.monitors = monitors;
    if monitors.has_map() {
        build.metrics = Metrics::Latency;
    }
    hsc_hdl::monitor(build, PciIds::default()).unwrap()
}

fn written(design: &dyn Design) -> TempDir {
    let directory = TempDir::new().unwrap();
    let text = export(design, "top", Language::Verilog).unwrap();
    fs::write(directory.path().join("design.v"), text).unwrap();
    directory
}

/// Each attribute that starts with `prefix`, as Yosys reads them from these modules, and as the
/// VHDL has them too.
fn attributes(design: &dyn Design, modules: &str, prefixes: &[&str]) -> String {
    let script = format!("read_verilog design.v; delete {modules} %n; proc; write_json");
    let directory = written(design);
    let json = run(&directory, "yosys", &["-q", "-p", &script]);
    let json: Value = serde_json::from_str(&json).unwrap();
    let mut options = ExportOptions::new(Language::Vhdl);
    options.port_attributes = true;
    let vhdl = export_with(design, "top", &options).unwrap();
    fs::write(directory.path().join("design.vhd"), &vhdl).unwrap();
    run(&directory, "ghdl", &["-a", "--std=93", "--warn-error", "design.vhd"]);
    let vhdl = vhdl.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines = String::new();
    for module in json["modules"].as_object().unwrap().values() {
        for (net, facts) in module["netnames"].as_object().unwrap() {
            for (name, value) in facts["attributes"].as_object().unwrap() {
                if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                    assert!(
                        vhdl.contains(&format!("attribute {name} of {net} : signal is {value};"))
                    );
                    lines += &format!("{net}: {name} = {value}\n");
                }
            }
        }
    }
    lines
}

#[test]
fn both_stages_of_a_synchroniser_are_marked() {
    let marks = attributes(&*hsc_hdl::blink_tap(), "top_request_there", &["ASYNC", "altera"]);
    insta::assert_snapshot!(marks, @r#"
    metastable: ASYNC_REG = "TRUE"
    metastable: altera_attribute = "-name SYNCHRONIZER_IDENTIFICATION FORCED_IF_ASYNCHRONOUS"
    stable: ASYNC_REG = "TRUE"
    stable: altera_attribute = "-name SYNCHRONIZER_IDENTIFICATION FORCED_IF_ASYNCHRONOUS"
    "#);
}

#[test]
fn a_monitor_s_ports_say_what_they_are() {
    insta::assert_snapshot!(attributes(&*axi_monitor(Monitors::Map), "top", &["X_"]));
}

/// Two buses under names of their own, one of them on its own clock.
#[derive(LogicBlock, Default)]
struct Named {
    clk: Signal<In, Clock>,
    main_cpu_ahb_hsel: Signal<In, Bit>,
    main_cpu_ahb_hexcl: Signal<In, Bit>,
    dma_clk: Signal<In, Clock>,
    dma_rst: Signal<In, Bit>,
    dma_apb_psel: Signal<In, Bit>,
    dma_tag: Signal<In, Bit>,
    cpu: DFF<Bit>,
    dma: DFF<Bit>,
}
ports!(Named {
    clk,
    main_cpu_ahb_hsel,
    main_cpu_ahb_hexcl,
    dma_clk,
    dma_rst,
    dma_apb_psel,
    dma_tag
});

impl Logic for Named {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, cpu);
        dff_setup!(self, dma_clk, dma);
        self.cpu.d.next = self.main_cpu_ahb_hsel.val() && self.main_cpu_ahb_hexcl.val();
        self.dma.d.next = self.dma_apb_psel.val() && self.dma_tag.val() && !self.dma_rst.val();
    }
}

#[test]
fn a_bus_belongs_to_the_clock_that_samples_it_whatever_its_prefix() {
    insta::assert_snapshot!(attributes(&Named::default(), "top", &["X_"]));
}

/// Yosys stops before it would make flip-flops of the memories that are left.
#[test]
fn slow_yosys_infers_every_ram_for_five_families() {
    let directory = written(&*axi_monitor(Monitors::All));
    // The modules that hold no RAM keep only their instances, which saves most of the time.
    let parts = "read_verilog design.v; hierarchy -top top; proc; delete m:* %m %n t:$* %i; \
                 setattr -set keep 1 t:top_*; opt_clean -purge; write_rtlil design.il";
    run(&directory, "yosys", &["-q", "-p", parts]);
    for (synthesis, block_ram) in [
        ("synth_xilinx", "RAMB*"),
        ("synth_intel_alm -noflatten", "MISTRAL_M10K"),
        ("synth_gowin -noflatten", "SDP*"),
        ("synth_ecp5 -noflatten", "*DP*16KD"),
        ("synth_ice40 -noflatten", "SB_RAM40_4K"),
    ] {
        let script = format!(
            "read_rtlil design.il; {synthesis} -top top -run :map_ffram; \
             select -assert-none t:$mem*; select -assert-min 8 t:{block_ram}"
        );
        run(&directory, "yosys", &["-q", "-p", &script]);
    }
}
