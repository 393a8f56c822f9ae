//! TileLink's channel A.

use hsc_regmap::Build;
use rust_hdl::prelude::*;

use super::message::{Beat, Length};
use crate::constants;
use crate::parts::{Fitted, Parameter};
use crate::tap::bus::{ADDRESS_BITS, Beats, Detail, MOST_SELECTS, SOURCE_BITS, Selected, Transfer};

constants! {
    struct Opcodes {
        put_partial: 3 = 1_u8,
        hint: 3 = 5_u8,
        acquire_permission: 3 = 7_u8,
    }
}

/// Makes a transfer of each message that moves data, at its first beat. PutPartialData's comes at
/// its last, when its bytes are known.
#[derive(LogicBlock, Settle, Default)]
pub struct Requests {
    /// The bus's.
    pub clock: Signal<In, Clock>,
    /// Likewise.
    pub reset: Signal<In, Bit>,
    /// Read in every clock.
    pub beat: Signal<In, Beat>,
    /// The same in every beat of a message.
    pub address: Signal<In, Bits<ADDRESS_BITS>>,
    /// If bytes are measured.
    pub mask: Fitted<Signal<In, Bits<MOST_SELECTS>>>,
    /// Combinational, as the other outputs are.
    pub transfer: Signal<Out, Transfer>,
    /// All but the answer.
    pub detail: Signal<Out, Detail>,
    /// A PutPartialData has begun, and will not end at this edge.
    pub gathering: Signal<Out, Bit>,
    /// Its source.
    pub gathered_source: Signal<Out, Bits<SOURCE_BITS>>,

    length: Length,
    beats: Beats,
    selected: Fitted<Selected>,
    /// Those of the latest beat: between two beats the channel may show anything.
    was_partial: DFF<Bit>,
    latest_source: DFF<Bits<SOURCE_BITS>>,
    moves: Signal<Local, Bit>,
    has_data: Signal<Local, Bit>,
    is_partial: Signal<Local, Bit>,
    is_access: Signal<Local, Bit>,
    amid_partial: Signal<Local, Bit>,
    nothing: Parameter<Detail>,
    opcode: Opcodes,
}

impl Requests {
    pub fn new(build: &Build) -> Self {
        let (length, beats) = Length::new(build);
        let mask = Fitted::when(build.metrics.has_bytes(), Signal::default);
        Self { mask, length, beats, selected: Selected::fitted(build), ..Self::default() }
    }
}

impl Logic for Requests {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_partial, latest_source);
        clock!(self, clock, beats);
        self.moves.next = self.beat.val().valid && self.beat.val().ready;
        self.has_data.next = !self.beat.val().opcode.get_bit(2);
        self.is_partial.next = self.beat.val().opcode == self.opcode.put_partial.val();
        self.is_access.next = self.beat.val().opcode != self.opcode.hint.val()
            && self.beat.val().opcode != self.opcode.acquire_permission.val();
        if self.moves.val() {
            self.was_partial.d.next = self.is_partial.val();
            self.latest_source.d.next = self.beat.val().source;
        }

        self.length.size.next = self.beat.val().size;
        self.beats.reset.next = self.reset.val();
        self.beats.moves.next = self.moves.val();
        self.beats.more.next = self.length.more.val();
        self.beats.alone.next = !self.has_data.val();
        self.beats.bytes.next = 0.into();
        for i in 0..self.selected.count() {
            self.selected[i].selects.next = self.mask[i].val();
            self.beats.bytes.next = self.selected[i].bytes.val();
        }
        self.amid_partial.next = self.beats.amid.val() && self.was_partial.q.val();

        self.transfer.next.happens =
            self.moves.val() && self.is_access.val() && self.beats.first.val();
        // ArithmeticData and LogicalData are 2 and 3.
        self.transfer.next.lock = self.has_data.val() && self.beat.val().opcode.get_bit(1);
        self.transfer.next.write = self.has_data.val();
        self.transfer.next.source = self.beat.val().source;
        self.transfer.next.address = self.address.val();
        self.detail.next = self.nothing.val();
        self.detail.next.abandoned = self.reset.val();
        self.detail.next.id = self.beat.val().source;
        self.detail.next.offered = self.amid_partial.val()
            || (self.beat.val().valid && self.is_access.val() && self.beats.first.val());
        // Its Grant cannot be told from AcquireBlock's.
        self.detail.next.uncounted =
            self.moves.val() && self.beat.val().opcode == self.opcode.acquire_permission.val();
        self.detail.next.begun = self.amid_partial.val() || self.moves.val();
        self.detail.next.units = 1.into();
        self.detail.next.size = self.beat.val().size;
        if self.is_partial.val() {
            self.transfer.next.happens = self.moves.val() && self.beats.last.val();
            self.detail.next.units = self.beats.total.val();
            self.detail.next.size = 0.into();
        }

        self.gathering.next = self.amid_partial.val();
        self.gathered_source.next = self.latest_source.q.val();
        if self.moves.val() {
            self.gathering.next = self.is_partial.val() && !self.beats.last.val();
            self.gathered_source.next = self.beat.val().source;
        }
    }
}
