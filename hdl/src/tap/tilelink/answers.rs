//! TileLink's channel D.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::message::{Beat, Length};
use crate::tap::bus::{Beats, SOURCE_BITS};

/// Finds the last beat of each answer to an access.
#[derive(LogicBlock, Settle, Default)]
pub struct Answers {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// Likewise.
    pub reset: Signal<In, Bit>,
    /// Read in every clock.
    pub beat: Signal<In, Beat>,
    /// A request has begun, and will happen at a later edge.
    pub gathering: Signal<In, Bit>,
    /// Its source.
    pub gathered_source: Signal<In, Bits<SOURCE_BITS>>,
    /// The request with this beat's source ends. Combinational.
    pub answered: Signal<Out, Bit>,
    /// The request that is being gathered was answered at an earlier edge.
    pub outrun: Signal<Out, Bit>,

    length: Length,
    beats: Beats,
    was_early: DFF<Bit>,
    ends: Signal<Local, Bit>,
    is_early: Signal<Local, Bit>,
}

impl Answers {
    pub fn new(build: &Build) -> Self {
        let (length, beats) = Length::new(build);
        Self { length, beats, ..Self::default() }
    }
}

impl Logic for Answers {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_early);
        clock!(self, clock, beats);
        self.length.size.next = self.beat.val().size;
        self.beats.reset.next = self.reset.val();
        self.beats.moves.next = self.beat.val().valid && self.beat.val().ready;
        self.beats.more.next = self.length.more.val();
        // The odd opcodes carry data.
        self.beats.alone.next = !self.beat.val().opcode.get_bit(0);
        self.beats.bytes.next = 0.into();

        // HintAck and ReleaseAck are 2 and 6.
        self.ends.next = self.beat.val().valid
            && self.beat.val().ready
            && self.beats.last.val()
            && !self.beat.val().opcode.get_bit(1);
        self.is_early.next =
            self.gathering.val() && self.beat.val().source == self.gathered_source.val();
        self.answered.next = self.ends.val() && !self.is_early.val();
        self.outrun.next = self.was_early.q.val();
        self.was_early.d.next = self.gathering.val()
            && !self.reset.val()
            && (self.was_early.q.val() || (self.ends.val() && self.is_early.val()));
    }
}
