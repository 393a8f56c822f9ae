//! Blocks that have no faithful translation.

use hsc_flow::{ExportError, Fault, Language, export};
use hsc_hdl::ports;
use rust_hdl::prelude::*;

const LIMIT: u64 = 5;

#[derive(LogicBlock, Default)]
struct Buffer {
    clock: Signal<In, Clock>,
    buffered: Signal<Out, Clock>,
}

impl Logic for Buffer {
    #[hdl_gen]
    fn update(&mut self) {
        self.buffered.next = self.clock.val();
    }
}

/// Exports a block with this `update`, and gives its first fault.
macro_rules! fault_of {
    ($($update:tt)*) => {{
        #[derive(LogicBlock, Default)]
        struct Faulty {
            clock: Signal<In, Clock>,
            a: Signal<In, Bits<4>>,
            y: Signal<Out, Bits<8>>,
            scratch: Signal<Local, Bits<8>>,
            table: [Signal<Local, Bits<8>>; 2],
            count: DFF<Bits<8>>,
            buffer: Buffer,
        }
        ports!(Faulty { clock, a, y });

        impl Logic for Faulty {
            $($update)*
        }

        match export(&Faulty::default(), "top", Language::Verilog) {
            Err(ExportError::Block { block, fault }) if block == "top" => fault,
            other => panic!("{other:?}"),
        }
    }};
}

#[test]
fn a_rust_constant_is_an_undefined_name() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = LIMIT.into();
        }
    );
    assert_eq!(fault, Fault::UndefinedName("LIMIT".into()));
}

#[test]
fn an_output_assigned_on_one_path_is_a_latch() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            if self.a.val().any() {
                self.y.next = 1.into();
            }
        }
    );
    assert_eq!(fault, Fault::Latch("y".into()));
}

#[test]
fn a_local_read_after_a_branch_that_may_skip_it_is_a_latch() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            if self.a.val().any() {
                self.scratch.next = 1.into();
            }
            self.y.next = self.scratch.val();
        }
    );
    assert_eq!(fault, Fault::Latch("scratch".into()));
}

#[test]
fn an_output_and_a_childs_input_need_drivers() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.count.d.next = 0.into();
        }
    );
    assert_eq!(fault, Fault::Undriven("y".into()));
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = 0.into();
        }
    );
    assert_eq!(fault, Fault::Undriven("count.d".into()));
}

#[test]
fn a_local_cannot_be_read_before_it_is_written() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.scratch.val();
            self.scratch.next = 1.into();
        }
    );
    assert_eq!(fault, Fault::ReadBeforeWrite("scratch".into()));
}

#[test]
fn a_childs_input_cannot_be_read() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.count.d.next = 1.into();
            self.y.next = self.count.d.val();
        }
    );
    assert_eq!(fault, Fault::ReadOfChildInput("count.d".into()));
}

#[test]
fn an_input_cannot_be_assigned() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.a.next = 1.into();
        }
    );
    assert_eq!(fault, Fault::NotAssignable("a".into()));
}

#[test]
fn a_clock_cannot_come_from_a_child() {
    let fault = fault_of!(
        #[hdl_gen]
        fn update(&mut self) {
            self.count.clock.next = self.buffer.buffered.val();
        }
    );
    assert_eq!(fault, Fault::DerivedClock("count.clock".into()));
}

#[test]
fn what_the_syntax_tree_leaves_in_doubt_is_unsupported() {
    let faults = [
        fault_of!(
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = (self.a.val().index() + 1).to_bits();
            }
        ),
        fault_of!(
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = self.count.q.val().get_bits::<8>((self.a.val().index() + 1) * 2);
            }
        ),
        fault_of!(
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = self.table[self.a.val().index()].val();
            }
        ),
    ];
    for (fault, word) in faults.iter().zip(["widening", "parentheses", "indexing"]) {
        assert!(matches!(fault, Fault::Unsupported(what) if what.contains(word)), "{fault}");
    }
}

#[derive(LogicBlock, Default)]
struct Pad {
    pin: Signal<InOut, Bit>,
}

impl Logic for Pad {
    fn update(&mut self) {}
}

#[derive(LogicBlock, Default)]
struct Board {
    clock: Signal<In, Clock>,
    unlisted: Signal<In, Bit>,
    pads: Vec<Pad>,
}
ports!(Board { clock });

impl Logic for Board {
    fn update(&mut self) {}
}

#[test]
fn an_error_names_the_block_by_its_path() {
    let board = Board { pads: vec![Pad::default()], ..Board::default() };
    assert_eq!(
        export(&board, "board", Language::Verilog).unwrap_err().to_string(),
        "cannot export block `board.pads.0`: the InOut `pin` is not supported"
    );
}

#[test]
fn a_top_must_list_every_port() {
    assert_eq!(
        export(&Board::default(), "board", Language::Verilog),
        Err(ExportError::Block {
            block: "board".into(),
            fault: Fault::PortMismatch("unlisted".into())
        })
    );
}
