//! Names that one language or the other would trip over, and exports that share a design.

use std::fs;

use hsc_flow::{Language, export};
use hsc_hdl::{frl_dyn, ports};
use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use crate::export_gates::{assert_faithful, shaken, tool};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Step {
    Wait,
    Busy,
}

#[derive(LogicBlock, Default)]
struct Awkward {
    clock: Signal<In, Clock>,
    range: Signal<In, Bits<4>>,
    resize: Signal<In, Bits<4>>,
    busy: Signal<Out, Bit>,
    severity: Signal<Out, Bits<5>>,
    work: Signal<Local, Bits<4>>,
    shift_left: Signal<Local, Bits<4>>,
    rising_edge: DFF<Step>,
}
ports!(Awkward { clock, range, resize, busy, severity });

impl Logic for Awkward {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rising_edge);
        self.work.next = self.range.val() + self.resize.val();
        self.shift_left.next = self.work.val() << self.range.val();
        self.severity.next = bit_cast::<5, 4>(self.shift_left.val()) + 1;
        self.busy.next = self.rising_edge.q.val() == Step::Busy;
        self.rising_edge.d.next = Step::Wait;
        if self.work.val().any() {
            self.rising_edge.d.next = Step::Busy;
        }
    }
}

#[test]
fn vhdls_keywords_standard_names_and_blindness_to_case_are_worked_around() {
    let bench = shaken(Box::new(Awkward::default()), "clock", 100);
    assert_faithful(&bench);
    let text = bench.export(Language::Vhdl).unwrap();
    for name in ["\\range\\", "\\resize\\", "work_s", "rising_edge_s", "BUSY_C", "WAIT_C"] {
        assert!(text.contains(name), "no {name} in {text}");
    }
}

#[test]
fn exports_with_different_names_share_a_design() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    for (name, profile) in [("near", Profile::CLASSIC), ("far", Profile::SOC)] {
        for (extension, language) in [("v", Language::Verilog), ("vhd", Language::Vhdl)] {
            let text = export(&*frl_dyn(profile), name, language).unwrap();
            fs::write(directory.join(format!("{name}.{extension}")), text).unwrap();
        }
    }
    let both = ["-s", "near", "-s", "far", "near.v", "far.v"];
    assert_eq!(tool(directory, "iverilog", "iverilog", &both), "");
    // GHDL warns of a unit that is defined again, and then finds the first one's users obsolete.
    let ghdl = |arguments: &[&str]| assert_eq!(tool(directory, "ghdl", "ghdl", arguments), "");
    ghdl(&["-a", "--std=08", "-Wlibrary", "--warn-error", "near.vhd", "far.vhd"]);
    ghdl(&["-e", "--std=08", "near"]);
    ghdl(&["-e", "--std=08", "far"]);
}
