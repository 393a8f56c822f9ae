//! VCD files, diagrams, and clocks that run beside the main one.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use hsc_hdl::ports;
use hsc_sim::bench::{Bench, Pins, Source};
use hsc_sim::waves::{DiagramError, diagram};
use hsc_sim::{Detail, Oscilloscope, Waves};
use rust_hdl::prelude::*;

use crate::export_gates::{assert_faithful, tool};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum State {
    Idle,
    SwapAll,
}

/// Busy for eight clocks after `start`, and sums `step` on a second clock.
#[derive(LogicBlock, Default)]
struct Timer {
    clock: Signal<In, Clock>,
    start: Signal<In, Bit>,
    busy: Signal<Out, Bit>,
    other_clock: Signal<In, Clock>,
    step: Signal<In, Bits<8>>,
    sum: Signal<Out, Bits<8>>,
    state: DFF<State>,
    elapsed: DFF<Bits<3>>,
    total: DFF<Bits<8>>,
}
ports!(Timer { clock, start, busy, other_clock, step, sum });

impl Logic for Timer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, elapsed);
        dff_setup!(self, other_clock, total);
        self.busy.next = self.state.q.val() == State::SwapAll;
        self.elapsed.d.next = self.elapsed.q.val() + self.busy.val();
        if self.start.val() {
            self.state.d.next = State::SwapAll;
        } else if self.elapsed.q.val().all() {
            self.state.d.next = State::Idle;
        }
        self.total.d.next = self.total.q.val() + self.step.val();
        self.sum.next = self.total.q.val();
    }
}

fn bench() -> Bench {
    Bench::new(Box::new(Timer::default()), "clock")
}

fn run(bench: &mut Bench) {
    for clock in 0..14 {
        bench.set(bench.pin("start"), clock == 1);
        bench.tick();
    }
}

fn vcd(mut bench: Bench, detail: Detail) -> String {
    let scope = Oscilloscope::start(&mut bench, detail);
    run(&mut bench);
    bench.finish().unwrap();
    String::from_utf8(scope.bytes()).unwrap()
}

#[test]
fn a_diagram_shows_what_each_edge_sampled_and_folds_quiet_clocks() {
    let mut bench = bench();
    let scope = Oscilloscope::start(&mut bench, Detail::EverySignal);
    run(&mut bench);
    insta::assert_snapshot!(scope.diagram(&mut bench, &["start", "busy", "state"], ..).unwrap(), @r"
    clock 0     1 2         ~ 9 10    11 12 13
    start ______‾‾__________~ _________________
    busy  ________‾‾‾‾‾‾‾‾‾‾~ ‾‾_______________
    state |IDLE   |SWAP_ALL ~   |IDLE
    ");
    insta::assert_snapshot!(scope.diagram(&mut bench, &["elapsed"], 8..12).unwrap(), @r"
    clock   8  9  10 11
    elapsed |6 |7 |0
    ");
}

#[test]
fn the_default_detail_has_states_but_no_other_register() {
    let vcd = vcd(bench(), Detail::default());
    assert!(diagram(vcd.as_bytes(), "clock", &["state", "sum"], ..).is_ok());
    let hidden = diagram(vcd.as_bytes(), "clock", &["elapsed"], ..);
    assert!(matches!(hidden, Err(DiagramError::UnknownSignal { .. })));
    let late = diagram(vcd.as_bytes(), "clock", &["state"], 14..);
    assert!(matches!(late, Err(DiagramError::NoClocks { clocks: 14 })));
}

#[test]
fn time_starts_with_a_dump_and_rises_strictly_even_when_edges_coincide() {
    let mut bench = bench();
    bench.add_clock("other_clock", 10_000, |_: &mut Pins| {});
    let vcd = vcd(bench, Detail::default());
    assert!(vcd.contains("$timescale 1 ps $end") && vcd.contains("#0\n$dumpvars\n"), "{vcd}");
    let times = vcd.lines().filter_map(|line| line.strip_prefix('#')?.parse::<u64>().ok());
    assert!(times.eq((0..=420_000).step_by(5_000)), "{vcd}");
}

#[test]
fn state_names_survive_gtkwaves_converters() {
    let (vcd, directory) = (vcd(bench(), Detail::default()), tempfile::tempdir().unwrap());
    std::fs::write(directory.path().join("run.vcd"), &vcd).unwrap();
    tool(directory.path(), "gtkwave", "vcd2fst", &["run.vcd", "run.fst"]);
    let back = tool(directory.path(), "gtkwave", "fst2vcd", &["run.fst"]);
    let draw = |vcd: &str| diagram(vcd.as_bytes(), "clock", &["busy", "state"], ..).unwrap();
    assert!(draw(&back).contains("SWAP_ALL"));
    assert_eq!(draw(&back), draw(&vcd));
}

#[test]
fn a_failed_write_is_reported_at_the_end() {
    let mut bench = bench();
    bench.watch(Waves::new(Box::new(io::Cursor::new([0; 100])), Detail::default()));
    run(&mut bench);
    assert_eq!(bench.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
}

/// Offers 1, 2, 3 and so on, and notes the sum before each edge.
struct Ramp(Rc<RefCell<Vec<u128>>>);

impl Source for Ramp {
    fn drive(&mut self, pins: &mut Pins) {
        pins.set(pins.pin("step"), self.0.borrow().len() as u128 + 1);
    }

    fn sample(&mut self, pins: &Pins) {
        self.0.borrow_mut().push(pins.get(pins.pin("sum")));
    }
}

#[test]
fn a_free_clock_runs_its_source_once_a_cycle_and_replays() {
    let (mut bench, sums) = (bench(), Rc::default());
    bench.record();
    bench.add_clock("other_clock", 70_001, Ramp(Rc::clone(&sums)));
    run(&mut bench);
    assert_eq!(*sums.borrow(), [0, 1, 3, 6, 10, 15]);
    assert_faithful(&bench);
}
