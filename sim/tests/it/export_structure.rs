//! Hierarchy, bundles, registers and RAM in an export.

use hsc_flow::Language;
use hsc_hdl::parts::{Fifo, Fitted};
use hsc_hdl::{bundle, constants, ports};
use rust_hdl::prelude::*;

use crate::export_gates::{assert_clean, assert_faithful, assert_synthesisable, shaken};

bundle! {
    struct Key {
        source: Bits<2>,
        write: Bit,
    }
}

bundle! {
    struct Item {
        key: Key,
        count: Bits<6>,
    }
}

constants! {
    struct Limits {
        most: 6 = 40_u8,
        flag_bit: 3 = 5_u8,
    }
}

#[derive(LogicInterface, Default)]
#[join = "Sink"]
struct Stream {
    item: Signal<Out, Item>,
    ready: Signal<In, Bit>,
}
ports!(Stream { item, ready });

#[derive(LogicInterface, Default)]
struct Sink {
    item: Signal<In, Item>,
    ready: Signal<Out, Bit>,
}
ports!(Sink { item, ready });

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Count,
    SwapAll,
}

#[derive(LogicBlock, Default)]
struct Stage {
    clock: Signal<In, Clock>,
    from: Sink,
    to: Stream,
    phase: DFF<Phase>,
    held: DFF<Item>,
    event: Signal<Local, Bit>,
    limits: Limits,
}

impl Logic for Stage {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, held);
        self.event.next = self.from.item.val().key != self.held.q.val().key;
        self.to.item.next = self.held.q.val();
        match self.phase.q.val() {
            Phase::Idle => {
                self.from.ready.next = true;
                if self.event.val() {
                    self.held.d.next = self.from.item.val();
                    self.phase.d.next = Phase::Count;
                }
            }
            Phase::Count => {
                self.from.ready.next = false;
                self.held.d.next.count = self.held.q.val().count + 9;
                if self.held.q.val().count > self.limits.most.val() {
                    self.phase.d.next = Phase::SwapAll;
                }
            }
            Phase::SwapAll => {
                self.from.ready.next = self.to.ready.val();
                self.to.item.next.key.write =
                    self.held.q.val().count.get_bit(self.limits.flag_bit.val().index());
                self.held.d.next.key.source = !self.held.q.val().key.source;
                self.phase.d.next = Phase::Idle;
            }
        }
    }
}

/// As `always @*`, this would never run.
#[derive(LogicBlock, Default)]
struct Tie {
    byte: Signal<Out, Bits<6>>,
}

impl Logic for Tie {
    #[hdl_gen]
    fn update(&mut self) {
        self.byte.next = 1.into();
        self.byte.next = self.byte.val() | 4;
    }
}

#[derive(LogicBlock)]
struct Chain {
    clock: Signal<In, Clock>,
    from: Sink,
    to: Stream,
    /// A keyword, which a top's port may still be named.
    final_: Signal<Out, Bits<6>>,
    stages: Vec<Stage>,
    tie_with_a_name_so_long_that_the_compiler_breaks_the_line_inside_its_path: Fitted<Tie>,
    total: Signal<Local, Bits<6>>,
    _stages: usize,
}
ports!(Chain { clock, from, to, final_ });

impl Logic for Chain {
    #[hdl_gen]
    fn update(&mut self) {
        self.total.next = self.from.item.val().count;
        for i in 0..self._stages {
            self.stages[i].clock.next = self.clock.val();
            if self.total.val().get_bit(i + 1) {
                self.total.next = (self.total.val() + 3) >> 1;
            }
        }
        Sink::link(&mut self.from, &mut self.stages[0].from);
        for i in 0..1 {
            for j in 0..2 {
                self.stages[2 * i + j + 1].from.item.next = self.stages[2 * i + j].to.item.val();
                self.stages[j].to.ready.next = self.stages[j + 1].from.ready.val();
            }
        }
        Stream::link(&mut self.to, &mut self.stages[2].to);
        for i in 0..self
            .tie_with_a_name_so_long_that_the_compiler_breaks_the_line_inside_its_path
            .count()
        {
            self.total.next = self.total.val()
                ^ self.tie_with_a_name_so_long_that_the_compiler_breaks_the_line_inside_its_path[i]
                    .byte
                    .val();
        }
        self.final_.next = self.total.val();
    }
}

fn chain(tied: bool) -> Box<Chain> {
    Box::new(Chain {
        clock: Signal::default(),
        from: Sink::default(),
        to: Stream::default(),
        final_: Signal::default(),
        stages: (0..3).map(|_| Stage::default()).collect(),
        tie_with_a_name_so_long_that_the_compiler_breaks_the_line_inside_its_path: Fitted::when(
            tied,
            Tie::default,
        ),
        total: Signal::default(),
        _stages: 3,
    })
}

#[derive(LogicBlock, Default)]
struct Pair {
    clock: Signal<In, Clock>,
    from: Sink,
    to: Stream,
    first: Stage,
    second: Stage,
}
ports!(Pair { clock, from, to });

impl Logic for Pair {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, first, second);
        Sink::link(&mut self.from, &mut self.first.from);
        Stream::join(&mut self.first.to, &mut self.second.from);
        Stream::link(&mut self.to, &mut self.second.to);
    }
}

#[derive(LogicBlock)]
struct Queue {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    push: Signal<In, Bit>,
    from: Sink,
    to: Stream,
    valid: Signal<Out, Bit>,
    level: Signal<Out, Bits<16>>,
    fifo: Fifo<Item>,
}
ports!(Queue { clock, reset, push, from, to, valid, level });

impl Logic for Queue {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, fifo);
        self.fifo.reset.next = self.reset.val();
        self.fifo.push.next = self.push.val();
        self.fifo.tail.next = self.from.item.val();
        self.fifo.pop.next = self.to.ready.val();
        self.from.ready.next = !self.fifo.full.val();
        self.to.item.next = self.fifo.head.val();
        self.valid.next = self.fifo.head_valid.val();
        self.level.next = self.fifo.level.val();
    }
}

fn queue(depth: usize) -> Box<Queue> {
    Box::new(Queue {
        clock: Signal::default(),
        reset: Signal::default(),
        push: Signal::default(),
        from: Sink::default(),
        to: Stream::default(),
        valid: Signal::default(),
        level: Signal::default(),
        fifo: Fifo::new(depth),
    })
}

#[test]
fn equal_blocks_share_a_module_and_an_absent_part_has_none() {
    for (tied, modules) in [(true, 3), (false, 2)] {
        let text = assert_faithful(&shaken(chain(tied), "clock", 300));
        assert_eq!(text.matches("endmodule").count(), modules, "{text}");
        let vhdl = hsc_flow::export(&*chain(tied), "chain", Language::Vhdl).unwrap();
        assert_eq!(vhdl.matches("end entity;").count(), modules, "{vhdl}");
    }
}

#[test]
fn an_export_reads_like_its_source() {
    assert_faithful(&shaken(Box::new(Pair::default()), "clock", 300));
    let text = hsc_flow::export(&Pair::default(), "pair", Language::Verilog).unwrap();
    insta::assert_snapshot!(text.split_once("\n\n").unwrap().1);
    let text = hsc_flow::export(&Pair::default(), "pair", Language::Vhdl).unwrap();
    insta::assert_snapshot!("vhdl", text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn a_fifo_of_bundles_matches_from_power_up() {
    assert_faithful(&shaken(queue(4), "clock", 2000));
}

#[test]
fn a_ram_is_inferred_as_one_block_ram() {
    let text = shaken(queue(256), "clock", 0).export(Language::Verilog).unwrap();
    assert_clean(&text, "synth_ice40 -run :map_ffram; select -assert-count 1 t:SB_RAM40_4K");
    let notes =
        assert_synthesisable(&shaken(queue(256), "clock", 0).export(Language::Vhdl).unwrap());
    assert_eq!(notes.matches("found RAM").count(), 1, "{notes}");
}

#[derive(LogicBlock, Default)]
struct Relay {
    clock: Signal<In, Clock>,
    a: Signal<In, Bits<4>>,
    y: Signal<Out, Bits<4>>,
    copy: Signal<Local, Clock>,
    first: DFF<Bits<4>>,
    second: DFF<Bits<4>>,
}
ports!(Relay { clock, a, y });

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        self.copy.next = self.clock.val();
        self.first.clock.next = self.clock.val();
        self.second.clock.next = self.copy.val();
        self.first.d.next = self.a.val();
        self.second.d.next = self.first.q.val();
        self.y.next = self.second.q.val();
    }
}

#[test]
fn no_clock_passes_through_an_assignment() {
    let text = hsc_flow::export(&Relay::default(), "relay", Language::Vhdl).unwrap();
    assert!(!text.contains("copy"), "{text}");
    assert_faithful(&shaken(Box::new(Relay::default()), "clock", 50));
}
