//! The registers that say what is watched.

use hsc_regmap::reg::{watch_first, watch_ignored, watch_last, watch_start, watch_stop};
use rust_hdl::prelude::*;

use crate::bundle;
use crate::parts::Parameter;
use crate::register_bus::{ADDRESS_BITS, Access};

bundle! {
    /// The word addresses of the `watch_` registers.
    pub struct Marks<A> {
        first: Bits<A>,
        last: Bits<A>,
        start: Bits<A>,
        stop: Bits<A>,
    }
}

/// One word of them.
#[derive(LogicBlock, Settle, Default)]
struct Word {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    /// `access.write` is high only for a write that is taken.
    access: Signal<In, Access>,
    /// `word` if it is addressed, otherwise zero.
    value: Signal<Out, Bits<32>>,
    word: Signal<Out, Bits<32>>,

    held: DFF<Bits<32>>,
    address: Parameter<Bits<ADDRESS_BITS>>,
    used: Parameter<Bits<32>>,
}

impl Word {
    fn new(offset: u32, used: u64) -> Self {
        let (address, used) = (Parameter::new(offset / 4), Parameter::new(used as u32));
        Self { address, used, ..Self::default() }
    }
}

impl Logic for Word {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        self.word.next = self.held.q.val() & self.used.val();
        self.value.next = 0.into();
        if self.access.val().address == self.address.val() {
            self.value.next = self.word.val();
            if self.access.val().write {
                self.held.d.next = self.access.val().data;
            }
        }
        if self.reset.val() {
            self.held.d.next = 0.into();
        }
    }
}

/// The `watch_` registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Watch<const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Writes are ignored.
    pub enabled: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    pub marks: Signal<Out, Marks<A>>,
    /// A source of each lane.
    pub source: [Signal<In, Bits<8>>; 2],
    /// Whether it is left out, in the same clock.
    pub ignored: [Signal<Out, Bit>; 2],

    /// The two words of each mark, and then those of the sources.
    word: Vec<Word>,
    number: Vec<Parameter<Bits<3>>>,
    mark: [Signal<Local, Bits<64>>; 4],
    allowed: Signal<Local, Access>,
    high: Signal<Local, Bits<32>>,
    low: Signal<Local, Bits<32>>,
    group: Signal<Local, Bits<32>>,
}

impl<const A: usize> Watch<A> {
    pub fn new(source_bits: u32) -> Self {
        let address = u64::MAX >> (64 - A) << 2;
        let marks =
            [watch_first::OFFSET, watch_last::OFFSET, watch_start::OFFSET, watch_stop::OFFSET]
                .map(|offset| [Word::new(offset, address), Word::new(offset + 4, address >> 32)]);
        let groups = (1_u32 << source_bits).div_ceil(32);
        let ignored =
            (0..groups).map(|group| Word::new(watch_ignored::OFFSET + 4 * group, u64::MAX));
        Self {
            word: marks.into_iter().flatten().chain(ignored).collect(),
            number: (0..groups).map(Parameter::new).collect(),
            ..Self::default()
        }
    }
}

impl<const A: usize> Logic for Watch<A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.allowed.next = self.access.val();
        self.allowed.next.write =
            self.access.val().write && self.access.val().mask.all() && !self.enabled.val();
        self.value.next = 0.into();
        for i in 0..self.word.len() {
            self.word[i].clock.next = self.clock.val();
            self.word[i].reset.next = self.reset.val();
            self.word[i].access.next = self.allowed.val();
            self.value.next = self.value.val() | self.word[i].value.val();
        }

        for i in 0..4 {
            self.low.next = self.word[2 * i].word.val();
            self.high.next = self.word[2 * i + 1].word.val();
            self.mark[i].next =
                (bit_cast::<64, 32>(self.high.val()) << 32) | bit_cast::<64, 32>(self.low.val());
        }
        self.marks.next.first = self.mark[0].val().get_bits::<A>(2);
        self.marks.next.last = self.mark[1].val().get_bits::<A>(2);
        self.marks.next.start = self.mark[2].val().get_bits::<A>(2);
        self.marks.next.stop = self.mark[3].val().get_bits::<A>(2);

        for lane in 0..2 {
            self.group.next = 0.into();
            for i in 0..self.number.len() {
                if self.source[lane].val().get_bits::<3>(5) == self.number[i].val() {
                    self.group.next = self.word[i + 8].word.val();
                }
            }
            self.group.next = self.group.val() >> self.source[lane].val().get_bits::<5>(0);
            self.ignored[lane].next = self.group.val().get_bit(0);
        }
    }
}
