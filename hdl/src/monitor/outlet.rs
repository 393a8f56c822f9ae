//! The ring that a build needs, behind every counter that writes to it.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::ring::Ring;
use super::word_merger::WordMerger;
use super::word_ring::WordRing;
use crate::parts::Fitted;
use crate::record::{RecordInput, WordInput, WordOutput};
use crate::register_bus::{Access, Request};

/// An earlier counter's records go first, and FRL_map's last.
#[derive(LogicBlock, Settle, Default)]
pub struct Outlet<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// FRL_stat's and FRL_dyn's, as far as they are fitted.
    pub records: Vec<RecordInput<I, A>>,
    /// FRL_map's.
    pub words: Fitted<WordInput>,
    /// The ring has no room for a record.
    pub full: Signal<Out, Bit>,
    /// More records are unread than the threshold allows.
    pub filled: Signal<Out, Bit>,
    /// From the control page.
    pub access: Signal<In, Access>,
    /// The register that `access` names, or zero.
    pub value: Signal<Out, Bits<32>>,
    /// The register bus's request of this clock.
    pub request: Signal<In, Request>,
    /// A word of the ring with the bus's latency, otherwise zero.
    pub read_data: Signal<Out, Bits<32>>,

    ring: Fitted<Ring<I, A>>,
    /// An earlier counter has a record.
    offered: Fitted<Signal<Local, Bit>>,
    word_ring: Fitted<WordRing>,
    merger: Fitted<WordMerger<I, A>>,
}

impl<const I: usize, const A: usize> Outlet<I, A> {
    pub fn new(build: &Build) -> Self {
        let has_map = build.monitors.has_map();
        let counters =
            usize::from(build.monitors.has_static()) + usize::from(build.monitors.has_dynamic());
        Self {
            records: (0..counters).map(|_| RecordInput::default()).collect(),
            words: Fitted::when(has_map, WordInput::default),
            ring: Fitted::when(!has_map, || Ring::new(build)),
            offered: Fitted::when(!has_map, Signal::default),
            word_ring: Fitted::when(has_map, || WordRing::new(build)),
            merger: Fitted::when(has_map && counters > 0, || {
                WordMerger::new(counters, build.record_format())
            }),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Outlet<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.ring.count() {
            self.ring[i].clock.next = self.clock.val();
            self.ring[i].reset.next = self.reset.val();
            self.ring[i].access.next = self.access.val();
            self.ring[i].request.next = self.request.val();
            self.full.next = !self.ring[i].records.ready.val();
            self.filled.next = self.ring[i].filled.val();
            self.value.next = self.ring[i].value.val();
            self.read_data.next = self.ring[i].read_data.val();

            self.offered[i].next = false;
            self.ring[i].records.record.next = self.records[0].record.val();
            for counter in 0..self.records.len() {
                self.records[counter].ready.next = !self.full.val() && !self.offered[i].val();
                if !self.offered[i].val() {
                    self.ring[i].records.record.next = self.records[counter].record.val();
                }
                self.offered[i].next = self.offered[i].val() || self.records[counter].valid.val();
            }
            self.ring[i].records.valid.next = self.offered[i].val();
        }

        for i in 0..self.word_ring.count() {
            self.word_ring[i].clock.next = self.clock.val();
            self.word_ring[i].reset.next = self.reset.val();
            self.word_ring[i].access.next = self.access.val();
            self.word_ring[i].request.next = self.request.val();
            self.full.next = !self.word_ring[i].words.ready.val();
            self.filled.next = self.word_ring[i].filled.val();
            self.value.next = self.word_ring[i].value.val();
            self.read_data.next = self.word_ring[i].read_data.val();
        }
        for i in self.merger.count()..self.word_ring.count() {
            WordInput::link(&mut self.words[i], &mut self.word_ring[i].words);
        }
        for i in 0..self.merger.count() {
            self.merger[i].clock.next = self.clock.val();
            self.merger[i].reset.next = self.reset.val();
            for counter in 0..self.records.len() {
                RecordInput::<I, A>::link(
                    &mut self.records[counter],
                    &mut self.merger[i].records[counter],
                );
            }
            WordInput::link(&mut self.words[i], &mut self.merger[i].map);
            WordOutput::join(&mut self.merger[i].words, &mut self.word_ring[i].words);
        }
    }
}
