//! Expressions that mean one thing in Rust and, copied as they stand, another in an HDL.

use hsc_flow::Language;
use hsc_hdl::ports;
use hsc_sim::bench::{Bench, CheckError, PCI_PERIOD};
use rust_hdl::prelude::*;

use crate::export_gates::{assert_faithful, shaken};

#[derive(LogicBlock, Default)]
struct Widths {
    clock: Signal<In, Clock>,
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<8>>,
    flag: Signal<In, Bit>,
    wide: Signal<In, Bits<100>>,
    masked: Signal<Out, Bit>,
    follows: Signal<Out, Bit>,
    large: Signal<Out, Bit>,
    all_ones: Signal<Out, Bit>,
    sum: Signal<Out, Bits<9>>,
    inverse: Signal<Out, Bits<9>>,
    low_ones: Signal<Out, Bit>,
    bumped: Signal<Out, Bits<8>>,
    mean: Signal<Out, Bits<8>>,
    product: Signal<Out, Bits<32>>,
    wide_sum: Signal<Out, Bits<100>>,
    foregone: Signal<Out, Bit>,
    parity: Signal<Out, Bit>,
}
ports!(Widths {
    clock,
    a,
    b,
    flag,
    wide,
    masked,
    follows,
    large,
    all_ones,
    sum,
    inverse,
    low_ones,
    bumped,
    mean,
    product,
    wide_sum,
    foregone,
    parity,
});

impl Logic for Widths {
    #[hdl_gen]
    fn update(&mut self) {
        self.masked.next = self.a.val() & 3 == self.b.val() >> 6;
        self.follows.next = (self.a.val() + 1) == self.b.val();
        self.large.next = (self.a.val() + self.b.val()) > 100;
        self.all_ones.next = !self.a.val() == 0;
        self.sum.next = bit_cast::<9, 8>(self.a.val() + self.b.val());
        self.inverse.next = bit_cast::<9, 8>(!self.a.val());
        self.low_ones.next = bit_cast::<2, 8>(self.a.val()).all();
        self.bumped.next = self.a.val() + !self.flag.val() - (self.b.val() - 3);
        self.mean.next = (self.a.val() + self.b.val()) >> 1;
        self.product.next = bit_cast::<16, 100>(self.wide.val()) * bit_cast::<16, 8>(self.a.val());
        self.wide_sum.next = (self.wide.val() << 3) + 0x1_0000_0001_u64 - !self.wide.val();
        self.foregone.next = self.a.val() >= 0 && self.b.val() <= 255 && self.flag.val();
        self.parity.next = (!self.a.val()).xor() ^ !self.b.val().any() & self.a.val().all();
    }
}

#[derive(LogicBlock)]
struct Selections {
    clock: Signal<In, Clock>,
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<12>>,
    at: Signal<In, Bits<3>>,
    far: Signal<In, Bits<5>>,
    of_sum: Signal<Out, Bits<4>>,
    past_top: Signal<Out, Bits<8>>,
    moving: Signal<Out, Bits<4>>,
    next_bit: Signal<Out, Bit>,
    wrapped_bit: Signal<Out, Bit>,
    replaced: Signal<Out, Bits<8>>,
    shifted: Signal<Out, Bits<12>>,
    one_hot: Signal<Out, Bits<20>>,
    reversed: Signal<Out, Bits<8>>,
    chosen: Signal<Out, Bits<8>>,
    start: Constant<Bits<2>>,
}
ports!(Selections {
    clock,
    a,
    b,
    at,
    far,
    of_sum,
    past_top,
    moving,
    next_bit,
    wrapped_bit,
    replaced,
    shifted,
    one_hot,
    reversed,
    chosen,
});

impl Logic for Selections {
    #[hdl_gen]
    fn update(&mut self) {
        self.of_sum.next = (self.b.val() + 77).get_bits::<4>(self.start.val().index() + 2);
        self.past_top.next = self.b.val().get_bits::<8>(9);
        self.moving.next = self.a.val().get_bits::<4>(self.at.val().index());
        self.next_bit.next = self.b.val().get_bit(self.at.val().index() + 1);
        self.wrapped_bit.next = self.b.val().get_bit((self.at.val() + 1).index());
        self.replaced.next = self.a.val().replace_bit(self.at.val().index(), !self.next_bit.val());
        self.shifted.next = (self.b.val() << self.far.val()) >> self.at.val();
        self.one_hot.next = bit_cast::<20, 64>(1 << self.far.val());
        self.reversed.next = 0.into();
        for i in 0..8 {
            self.reversed.next = self.reversed.val().replace_bit(i, self.a.val().get_bit(7 - i));
        }
        match self.far.val().index() {
            0 => self.chosen.next = self.a.val(),
            0x1f => self.chosen.next = !self.a.val(),
            _ => self.chosen.next = bits::<8>(0xa5),
        }
    }
}

/// Operands whose type VHDL cannot tell from their text.
#[derive(LogicBlock, Default)]
struct Corners {
    clock: Signal<In, Clock>,
    a: Signal<In, Bits<8>>,
    p: Signal<In, Bits<1>>,
    q: Signal<In, Bits<1>>,
    far: Signal<In, Bits<40>>,
    narrow_sum: Signal<Out, Bits<1>>,
    narrow_less: Signal<Out, Bit>,
    narrow_shift: Signal<Out, Bits<1>>,
    far_shift: Signal<Out, Bits<8>>,
    joined: Signal<Out, Bit>,
    chosen: Signal<Out, Bits<8>>,
}
ports!(Corners {
    clock,
    a,
    p,
    q,
    far,
    narrow_sum,
    narrow_less,
    narrow_shift,
    far_shift,
    joined,
    chosen
});

impl Logic for Corners {
    #[hdl_gen]
    fn update(&mut self) {
        self.narrow_sum.next = self.p.val() + self.q.val();
        self.narrow_less.next = self.p.val() < self.q.val();
        self.narrow_shift.next = self.p.val() >> self.q.val();
        self.far_shift.next = self.a.val() >> (self.far.val() & 7);
        self.joined.next =
            ((self.a.val() << 7) == (self.a.val() >> 7)) ^ (!(self.a.val() << 6)).all();
        match (self.a.val() >> 6).index() {
            1 => self.chosen.next = bit_cast::<8, 1>(self.p.val()) + self.a.val(),
            _ => self.chosen.next = bits::<8>(3) - self.a.val(),
        }
    }
}

#[test]
fn single_bits_wide_distances_and_concatenations_are_operands_like_any_other() {
    assert_faithful(&shaken(Box::new(Corners::default()), "clock", 300));
}

#[test]
fn arithmetic_wraps_and_binds_as_in_rust() {
    assert_faithful(&shaken(Box::new(Widths::default()), "clock", 1000));
}

#[test]
fn slices_and_shifts_give_rusts_bits_and_no_x() {
    let design = Selections {
        clock: Signal::default(),
        a: Signal::default(),
        b: Signal::default(),
        at: Signal::default(),
        far: Signal::default(),
        of_sum: Signal::default(),
        past_top: Signal::default(),
        moving: Signal::default(),
        next_bit: Signal::default(),
        wrapped_bit: Signal::default(),
        replaced: Signal::default(),
        shifted: Signal::default(),
        one_hot: Signal::default(),
        reversed: Signal::default(),
        chosen: Signal::default(),
        start: Constant::new(3.into()),
    };
    assert_faithful(&shaken(Box::new(design), "clock", 1000));
}

/// `a` counts up from 250, so it first wraps in the sixth clock.
fn replay_in(language: Language, right: &str, wrong: &str) -> Result<(), CheckError> {
    let mut bench = Bench::new(Box::new(Widths::default()), "clock");
    bench.record();
    for a in 250..260_u32 {
        bench.set(bench.pin("a"), a);
        bench.tick();
    }
    let text = bench.export(language).unwrap();
    assert!(text.contains(right), "{text}");
    let check = if language == Language::Vhdl { Bench::check_vhdl } else { Bench::check_verilog };
    check(&bench, &text.replace(right, wrong))
}

fn replay_with(right: &str, wrong: &str) -> Result<(), CheckError> {
    replay_in(Language::Verilog, right, wrong)
}

#[test]
fn ghdl_finds_a_difference_an_unknown_bit_and_a_metavalue_warning() {
    let sum = "unsigned(a) + 1 =";
    let error = replay_in(Language::Vhdl, sum, "resize(unsigned(a), 9) + 1 =").unwrap_err();
    assert_eq!(error.to_string(), "at 150000 ps, `follows` is 1 in RustHDL but 0 in GHDL (hex)");
    let error = replay_in(Language::Vhdl, "'0' & not a", "'X' & not a").unwrap_err();
    assert!(matches!(error, CheckError::Mismatch { port, time: 0, .. } if port == "inverse"));
    let error = replay_in(Language::Vhdl, sum, "unsigned'(\"U\") =").unwrap_err();
    assert!(error.to_string().contains("metavalue"), "{error}");
}

#[test]
fn a_planted_difference_is_named_by_port_and_time() {
    let error = replay_with("(a + 8'd1) == b", "(a + 1) == b").unwrap_err();
    assert!(matches!(error, CheckError::Mismatch { time, .. } if time == 5 * PCI_PERIOD));
    assert_eq!(error.to_string(), "at 150000 ps, `follows` is 1 in RustHDL but 0 in Icarus (hex)");
}

#[test]
fn an_unknown_bit_is_a_difference() {
    let error = replay_with("{1'b0, ~a}", "{1'bx, ~a}").unwrap_err();
    assert!(matches!(error, CheckError::Mismatch { port, time: 0, .. } if port == "inverse"));
}

#[test]
fn a_replay_that_stops_early_or_does_not_compile_fails() {
    let early = replay_with("endmodule", "initial #4 $finish; endmodule");
    assert!(matches!(early, Err(CheckError::Incomplete { steps: 20, .. })), "{early:?}");
    assert!(matches!(replay_with("endmodule", ""), Err(CheckError::Tool { .. })));
}

#[test]
fn a_check_of_no_steps_fails() {
    let mut bench = Bench::new(Box::new(Widths::default()), "clock");
    assert!(matches!(bench.check_export(), Err(CheckError::NothingRecorded)));
    bench.record();
    assert!(matches!(bench.check_export(), Err(CheckError::NothingRecorded)));
}
