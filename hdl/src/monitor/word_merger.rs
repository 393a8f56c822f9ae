//! From the records of several counters to one stream of words.

use hsc_regmap::RecordFormat;
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::record::{RecordInput, RecordPacker, WordInput, WordOutput};

/// Gives FRL_map's words, and between its records those of the other counters, padded with zeros to
/// the same length. An earlier counter goes first, and FRL_map last. A clock passes between records.
#[derive(LogicBlock, Settle, Default)]
pub struct WordMerger<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// At most two. A record is taken with its last word.
    pub records: Vec<RecordInput<I, A>>,
    /// FRL_map's.
    pub map: WordInput,
    /// `ready` must not fall within a record.
    pub words: WordOutput,

    /// Bit n: the words are those of `records[n]`.
    giving: DFF<Bits<2>>,
    giving_map: DFF<Bit>,
    /// The words of the record that have left.
    given: DFF<Bits<4>>,
    packer: RecordPacker<I, A>,
    chosen: Signal<Local, Bits<2>>,
    last_word: Parameter<Bits<4>>,
}

impl<const I: usize, const A: usize> WordMerger<I, A> {
    pub fn new(counters: usize, format: RecordFormat) -> Self {
        Self {
            records: (0..counters).map(|_| RecordInput::default()).collect(),
            packer: RecordPacker::new(format),
            last_word: Parameter::new(format.words - 1),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for WordMerger<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, giving, giving_map, given);
        self.words.valid.next = self.giving.q.val().any();
        self.words.last.next = self.given.q.val() == self.last_word.val();
        self.packer.record.next = self.records[0].record.val();
        self.chosen.next = 0.into();
        for i in 0..self.records.len() {
            if self.giving.q.val().get_bit(i) {
                self.packer.record.next = self.records[i].record.val();
            }
            self.records[i].ready.next =
                self.giving.q.val().get_bit(i) && self.words.last.val() && self.words.ready.val();
            if self.records[i].valid.val() && !self.chosen.val().any() {
                self.chosen.next = self.chosen.val().replace_bit(i, true);
            }
        }

        self.words.word.next = 0.into();
        for word in 0..4 {
            if self.given.q.val().index() == word {
                self.words.word.next = self.packer.packed.val().get_bits::<32>(32 * word);
            }
        }
        self.map.ready.next = self.giving_map.q.val() && self.words.ready.val();
        if self.giving_map.q.val() {
            self.words.valid.next = self.map.valid.val();
            self.words.word.next = self.map.word.val();
            self.words.last.next = self.map.last.val();
        }

        if self.words.ready.val() {
            if !self.giving.q.val().any() && !self.giving_map.q.val() {
                self.giving.d.next = self.chosen.val();
                self.giving_map.d.next = self.map.valid.val() && !self.chosen.val().any();
            } else if self.words.valid.val() {
                self.given.d.next = self.given.q.val() + 1;
            }
        }
        if self.reset.val()
            || (self.words.ready.val() && self.words.valid.val() && self.words.last.val())
        {
            self.giving.d.next = 0.into();
            self.giving_map.d.next = false;
            self.given.d.next = 0.into();
        }
    }
}
