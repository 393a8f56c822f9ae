//! FRL_dyn, the dynamic monitor: it finds the ranges that are touched and counts each.

mod brink;
mod counts;
mod entries;
mod filter;
mod five_state;
mod interfaces;
mod mirror;
mod pipeline;
mod plug;
mod recency;
mod slots;
mod store;
mod table;
mod top;

use hsc_regmap::{Core, Profile};
use rust_hdl::prelude::*;

use self::entries::Entries;
use self::five_state::FiveState;
use self::interfaces::{EntriesOutput, Front};
use self::mirror::Mirror;
use self::pipeline::Pipeline;
pub use self::plug::FrlDynPlug;
pub use self::top::{FrlDynBlock, FrlDynClassic, FrlDynSoc, FrlDynWide, frl_dyn};
use crate::parts::{Fitted, Parameter};
use crate::record::{Record, RecordOutput};

/// One of the two cores, and the entries that count for it.
#[derive(LogicBlock, Settle, Default)]
pub struct FrlDyn<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub front: Front<I, A>,
    pub records: RecordOutput<I, A>,
    pub live_slot: Signal<In, Bits<5>>,
    /// The slot's contents one clock later, if the live counters are fitted.
    pub live: Signal<Out, Record<I, A>>,

    five_state: Fitted<FiveState<I, A, N>>,
    pipeline: Fitted<Pipeline<I, A, N>>,
    entries: Entries<I, A, N>,
    mirror: Fitted<Mirror<I, A, N>>,
    no_record: Parameter<Record<I, A>>,
}

impl<const I: usize, const A: usize, const N: usize> FrlDyn<I, A, N> {
    pub fn new(profile: Profile, live_counters: bool) -> Self {
        Self {
            five_state: Fitted::when(profile.core == Core::FiveState, FiveState::new),
            pipeline: Fitted::when(profile.core == Core::Pipeline, Pipeline::new),
            entries: Entries::new(),
            mirror: Fitted::when(live_counters, Mirror::new),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for FrlDyn<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, entries);
        self.entries.reset.next = self.reset.val();
        RecordOutput::<I, A>::link(&mut self.records, &mut self.entries.records);

        for i in 0..self.five_state.count() {
            self.five_state[i].clock.next = self.clock.val();
            self.five_state[i].reset.next = self.reset.val();
            Front::<I, A>::link(&mut self.front, &mut self.five_state[i].front);
            EntriesOutput::<I, A, N>::join(&mut self.five_state[i].entries, &mut self.entries.core);
        }
        for i in 0..self.pipeline.count() {
            self.pipeline[i].clock.next = self.clock.val();
            self.pipeline[i].reset.next = self.reset.val();
            Front::<I, A>::link(&mut self.front, &mut self.pipeline[i].front);
            EntriesOutput::<I, A, N>::join(&mut self.pipeline[i].entries, &mut self.entries.core);
        }

        self.live.next = self.no_record.val();
        for i in 0..self.mirror.count() {
            self.mirror[i].clock.next = self.clock.val();
            self.mirror[i].writes.next = self.entries.writes.val();
            self.mirror[i].valid.next = self.entries.core.valid.val();
            self.mirror[i].slot.next = self.live_slot.val();
            self.live.next = self.mirror[i].record.val();
        }
    }
}
