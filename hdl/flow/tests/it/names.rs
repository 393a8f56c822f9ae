//! What modules and signals are called.

use hsc_flow::{ExportError, Language, export};
use hsc_hdl::ports;
use rust_hdl::prelude::*;

#[derive(LogicBlock)]
struct Adder {
    select: Signal<In, Bits<4>>,
    byte: Signal<Out, Bits<4>>,
    step: Constant<Bits<4>>,
}

impl Logic for Adder {
    #[hdl_gen]
    fn update(&mut self) {
        self.byte.next = self.select.val() + self.step.val();
    }
}

#[derive(LogicBlock)]
struct Lane {
    a: Signal<In, Bits<4>>,
    adders: [[Adder; 2]; 1],
}

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..2 {
            self.adders[0][i].select.next = self.a.val();
        }
    }
}

#[derive(LogicBlock)]
struct Lanes {
    a: Signal<In, Bits<4>>,
    left: Lane,
    right: Lane,
}
ports!(Lanes { a });

impl Logic for Lanes {
    #[hdl_gen]
    fn update(&mut self) {
        self.left.a.next = self.a.val();
        self.right.a.next = self.a.val();
    }
}

fn exported(top_name: &str) -> Result<String, ExportError> {
    let adder = |step: u64| Adder {
        select: Signal::default(),
        byte: Signal::default(),
        step: Constant::new(step.into()),
    };
    let lane = |steps: [u64; 2]| Lane { a: Signal::default(), adders: [steps.map(adder)] };
    let lanes = Lanes { a: Signal::default(), left: lane([1, 1]), right: lane([2, 3]) };
    export(&lanes, top_name, Language::Verilog)
}

#[test]
fn modules_of_one_field_name_are_told_apart_by_parent_and_then_by_number() {
    let text = exported("my").unwrap();
    let modules = text.lines().filter_map(|line| line.strip_prefix("module ")?.strip_suffix(" ("));
    assert_eq!(
        modules.collect::<Vec<_>>(),
        ["my_left_adders", "my_left", "my_right_adders", "my_right_adders_2", "my_right", "my"]
    );
    assert_eq!(text, exported("my").unwrap());
}

#[test]
fn keywords_of_vhdl_and_systemverilog_are_renamed() {
    assert!(exported("my").unwrap().contains("assign byte_s = select_s + STEP;"));
}

#[test]
fn a_top_name_must_be_legal_in_every_language_and_not_a_ports() {
    for name in [
        "", "9lives", "a b", "a$b", "_x", "x_", "x__y", "module", "Entity", "é", "a", "Work",
        "unsigned",
    ] {
        assert_eq!(exported(name), Err(ExportError::TopName(name.into())));
    }
}
