//! From findings to the words of records.

use hsc_regmap::{Build, Field, Shape, code, record};
use rust_hdl::prelude::*;

use super::token::{COARSE_COUNT, COARSE_SUM, Finding};
use crate::constants;
use crate::event::COST_BITS;
use crate::parts::Parameter;
use crate::record::WordOutput;

/// The queue and the coarse entries of each bank.
const SOURCES: usize = 4;

constants! {
    struct Fixed {
        tag: 2 = code::tag::MAP,
        finer: 6 = Shape::COARSE_SHIFTS[0],
        coarser: 6 = Shape::COARSE_SHIFTS[1],
    }
}

/// Puts a value in its field of a record, and gives one word of that. Combinational.
#[derive(LogicBlock, Settle, Default)]
struct Placer {
    value: Signal<In, Bits<64>>,
    index: Signal<In, Bits<4>>,
    word: Signal<Out, Bits<32>>,

    placed: Signal<Local, Bits<64>>,
    /// The field lies in this word and the next.
    first_word: Parameter<Bits<5>>,
    shift: Parameter<Bits<5>>,
    used: Parameter<Bits<64>>,
}

impl Placer {
    fn new(field: Field) -> Self {
        assert!(field.lsb % 32 + field.width <= 64, "{} lies in three words", field.name);
        Self {
            first_word: Parameter::new(field.lsb / 32),
            shift: Parameter::new(field.lsb % 32),
            used: Parameter::new(field.max()),
            ..Self::default()
        }
    }
}

impl Logic for Placer {
    #[hdl_gen]
    fn update(&mut self) {
        self.placed.next = (self.value.val() & self.used.val()) << self.shift.val();
        self.word.next = 0.into();
        if bit_cast::<5, 4>(self.index.val()) == self.first_word.val() {
            self.word.next = self.placed.val().get_bits::<32>(0);
        } else if bit_cast::<5, 4>(self.index.val()) == self.first_word.val() + 1 {
            self.word.next = self.placed.val().get_bits::<32>(32);
        }
    }
}

/// Serves its sources in turn.
#[derive(LogicBlock, Settle, Default)]
pub struct Outlet<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Drops the record that is on its way out, and takes no other.
    pub reset: Signal<In, Bit>,
    /// A fine range has two to this power of bytes.
    pub range_log2: Signal<In, Bits<5>>,
    pub finding: [Signal<In, Finding<I, A>>; SOURCES],
    /// Bit n: finding n moves at this edge.
    pub taken: Signal<Out, Bits<SOURCES>>,
    /// `valid` is low for a clock or more between two records.
    pub words: WordOutput,

    turn: DFF<Bits<2>>,
    picked: DFF<Finding<I, A>>,
    span: DFF<Bits<6>>,
    loaded: DFF<Bit>,
    index: DFF<Bits<4>>,
    placer: Vec<Placer>,
    offered: Signal<Local, Finding<I, A>>,
    number: [Parameter<Bits<2>>; SOURCES],
    last_word: Parameter<Bits<4>>,
    metrics: Parameter<Bits<2>>,
    fixed: Fixed,
}

impl<const I: usize, const A: usize> Outlet<I, A> {
    pub fn new(build: &Build) -> Self {
        use record::{BYTES, COUNT, KIND, LATENCY, LONGEST, REASON, TAG, TIMED, WAITED};

        let format = build.record_format();
        let own = format.map().expect("a build with FRL_map has one of its formats");
        let head = [TAG, own.metrics, own.span, REASON, KIND, format.source, format.destination];
        let rest = [format.base, COUNT, own.count_high, BYTES, TIMED, LATENCY, WAITED, LONGEST];
        Self {
            placer: head.into_iter().chain(rest).map(Placer::new).collect(),
            number: std::array::from_fn(Parameter::new),
            last_word: Parameter::new(format.words - 1),
            metrics: Parameter::new(build.metrics as u32),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Outlet<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, turn, picked, span, loaded, index);
        self.offered.next = self.finding[0].val();
        self.taken.next = 0.into();
        for i in 0..self.finding.len() {
            if self.turn.q.val() == self.number[i].val() {
                self.offered.next = self.finding[i].val();
                self.taken.next = self
                    .taken
                    .val()
                    .replace_bit(i, !self.loaded.q.val() && self.offered.val().reason.any());
            }
        }
        if !self.loaded.q.val() || !self.offered.val().reason.any() {
            self.turn.d.next = self.turn.q.val() + 1;
        }
        if !self.loaded.q.val() {
            self.picked.d.next = self.offered.val();
            self.loaded.d.next = self.offered.val().reason.any();
            self.span.d.next = bit_cast::<6, 5>(self.range_log2.val());
            if self.offered.val().part.get_bit(0) {
                self.span.d.next = bit_cast::<6, 5>(self.range_log2.val()) + self.fixed.finer.val();
            } else if self.offered.val().part.get_bit(1) {
                self.span.d.next =
                    bit_cast::<6, 5>(self.range_log2.val()) + self.fixed.coarser.val();
            } else if self.offered.val().part.get_bit(2) {
                self.span.d.next = 0.into();
            }
        }

        self.placer[0].value.next = bit_cast::<64, 2>(self.fixed.tag.val());
        self.placer[1].value.next = bit_cast::<64, 2>(self.metrics.val());
        self.placer[2].value.next = bit_cast::<64, 6>(self.span.q.val());
        self.placer[3].value.next = bit_cast::<64, 2>(self.picked.q.val().reason);
        self.placer[4].value.next = bit_cast::<64, 2>(self.picked.q.val().key.kind);
        self.placer[5].value.next = bit_cast::<64, I>(self.picked.q.val().key.src);
        self.placer[6].value.next = bit_cast::<64, I>(self.picked.q.val().key.dst);
        self.placer[7].value.next = bit_cast::<64, A>(self.picked.q.val().key.base);
        self.placer[8].value.next = bit_cast::<64, COARSE_COUNT>(self.picked.q.val().tally.count);
        self.placer[9].value.next =
            bit_cast::<64, COARSE_COUNT>(self.picked.q.val().tally.count) >> 16;
        self.placer[10].value.next = bit_cast::<64, COARSE_SUM>(self.picked.q.val().tally.bytes);
        self.placer[11].value.next = bit_cast::<64, COARSE_COUNT>(self.picked.q.val().tally.timed);
        self.placer[12].value.next = bit_cast::<64, COARSE_SUM>(self.picked.q.val().tally.latency);
        self.placer[13].value.next = bit_cast::<64, COARSE_SUM>(self.picked.q.val().tally.waited);
        self.placer[14].value.next = bit_cast::<64, COST_BITS>(self.picked.q.val().tally.longest);
        self.words.word.next = 0.into();
        for i in 0..self.placer.len() {
            self.placer[i].index.next = self.index.q.val();
            self.words.word.next = self.words.word.val() | self.placer[i].word.val();
        }

        self.words.valid.next = self.loaded.q.val();
        self.words.last.next = self.index.q.val() == self.last_word.val();
        if self.loaded.q.val() && self.words.ready.val() {
            self.index.d.next = (self.index.q.val() + 1) & self.last_word.val();
            self.loaded.d.next = !self.words.last.val();
        }
        if self.reset.val() {
            self.loaded.d.next = false;
            self.index.d.next = 0.into();
        }
    }
}
