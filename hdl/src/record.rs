//! What a monitor writes to the ring.

use hsc_regmap::record::{self, Layout};
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::{bundle, constants};

pub const COUNT_BITS: usize = record::COUNT.width as usize;

bundle! {
    /// What tells one counted range from another.
    pub struct Key<I, A> {
        src: Bits<I>,
        dst: Bits<I>,
        kind: Bits<2>,
        base: Bits<A>,
    }
}

bundle! {
    /// A swapped-out counter, with only the bits that can vary. A `reason` of zero is no record.
    pub struct Record<I, A> {
        count: Bits<COUNT_BITS>,
        reason: Bits<2>,
        /// The low bit of the tag.
        is_static: Bit,
        key: Key<I, A>,
    }
}

/// Gives a record in each clock in which `valid` and `ready` are both high. Once `valid` is high,
/// it and `record` stay as they are until then.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "RecordInput"]
pub struct RecordOutput<const I: usize, const A: usize> {
    pub valid: Signal<Out, Bit>,
    pub record: Signal<Out, Record<I, A>>,
    pub ready: Signal<In, Bit>,
}

/// The other end of a [`RecordOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct RecordInput<const I: usize, const A: usize> {
    pub valid: Signal<In, Bit>,
    pub record: Signal<In, Record<I, A>>,
    pub ready: Signal<Out, Bit>,
}

/// Gives a record as its words in the build's format, low word first, one in each clock in which
/// `valid` and `ready` are both high. Once `valid` is high, it and the word stay until then.
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "WordInput"]
pub struct WordOutput {
    /// `word` holds a word of a record.
    pub valid: Signal<Out, Bit>,
    /// A record leaves with its first word first.
    pub word: Signal<Out, Bits<32>>,
    /// The word ends its record.
    pub last: Signal<Out, Bit>,
    /// The word would be taken in this clock.
    pub ready: Signal<In, Bit>,
}

/// The other end of a [`WordOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct WordInput {
    pub valid: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub last: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
}

constants! {
    struct Places {
        count: 8 = record::COUNT.lsb,
        reason: 8 = record::REASON.lsb,
        kind: 8 = record::KIND.lsb,
        tag: 8 = record::TAG.lsb,
    }
}

/// Lays a record out as the host reads it. Only wiring.
#[derive(LogicBlock, Settle, Default)]
pub struct RecordPacker<const I: usize, const A: usize> {
    pub record: Signal<In, Record<I, A>>,
    pub packed: Signal<Out, Bits<128>>,
    at: Places,
    source_at: Parameter<Bits<8>>,
    destination_at: Parameter<Bits<8>>,
    base_at: Parameter<Bits<8>>,
}

impl<const I: usize, const A: usize> RecordPacker<I, A> {
    pub fn new(layout: Layout) -> Self {
        Self {
            source_at: Parameter::new(layout.source.lsb),
            destination_at: Parameter::new(layout.destination.lsb),
            base_at: Parameter::new(layout.base.lsb),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for RecordPacker<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.packed.next = (bit_cast::<128, COUNT_BITS>(self.record.val().count)
            << self.at.count.val())
            | (bit_cast::<128, 2>(self.record.val().reason) << self.at.reason.val())
            | (bit_cast::<128, 2>(self.record.val().key.kind) << self.at.kind.val())
            | (bit_cast::<128, I>(self.record.val().key.src) << self.source_at.val())
            | (bit_cast::<128, I>(self.record.val().key.dst) << self.destination_at.val())
            | (bit_cast::<128, A>(self.record.val().key.base) << self.base_at.val());
        self.packed.next =
            self.packed.val().replace_bit(self.at.tag.val().index(), self.record.val().is_static);
    }
}
