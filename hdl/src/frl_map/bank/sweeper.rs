//! Walks through a bank, and empties each slot.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use super::levels::row_bits;
use crate::frl_map::token::{SlotProbe, WAYS};
use crate::parts::Parameter;

/// The ways, the two coarse levels and the rows.
const PARTS: usize = WAYS + 3;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Fine,
    /// Until what the last probe found is in the queue or in a coarse entry.
    Settling,
    Coarse,
    /// Until the last coarse entry has been taken.
    Closing,
    /// Until the records that were in the queue then have been taken.
    Owing,
}

/// Probes the fine entries and then the coarse ones, since counts only ever move that way.
#[derive(LogicBlock, Settle, Default)]
pub struct Sweeper {
    pub clock: Signal<In, Clock>,
    /// Starts a wipe: a sweep that waits for nothing, and whose findings are dropped.
    pub reset: Signal<In, Bit>,
    /// Starts a sweep from the first slot, unless it is `wiping`.
    pub start: Signal<In, Bit>,
    pub wiping: Signal<Out, Bit>,
    pub sweeping: Signal<Out, Bit>,

    /// The next clock has an event, which a probe would put in a slot that is not its own.
    pub event_is_next: Signal<In, Bit>,
    /// The records in the queue.
    pub level: Signal<In, Bits<5>>,
    /// The queue has room for a few more.
    pub loose: Signal<In, Bit>,
    /// One of them is taken.
    pub taken: Signal<In, Bit>,
    /// A leftover goes to the coarse entries in the next clock.
    pub refusing: Signal<In, Bit>,
    /// They are busy with a probe.
    pub occupied: Signal<In, Bit>,
    pub fine: Signal<Out, SlotProbe>,
    pub coarse: Signal<Out, SlotProbe>,
    /// It wants a clock without a leftover for the coarse entries.
    pub wanting: Signal<Out, Bit>,

    phase: DFF<Phase>,
    is_wipe: DFF<Bit>,
    /// One high bit.
    part: DFF<Bits<PARTS>>,
    slot: DFF<Bits<16>>,
    /// The probe of this clock is for a fine entry, or for a coarse one.
    probing_fine: DFF<Bit>,
    probing_coarse: DFF<Bit>,
    wants: DFF<Bit>,
    /// Bit n: a fine entry was probed n + 1 clocks ago.
    age: DFF<Bits<16>>,
    /// Bit n: the bank has had an event in each of the last n + 1 clocks.
    streak: DFF<Bits<16>>,
    /// The link has refused something, so the sweep no longer gives way to evictions.
    overloaded: DFF<Bit>,
    owed: DFF<Bits<5>>,
    /// `slot` is the last of its part.
    at_last_slot: DFF<Bit>,
    next_is_last: Signal<Local, Bit>,
    last_slot: [Parameter<Bits<16>>; PARTS],
    any_slot: Parameter<Bits<16>>,
}

impl Sweeper {
    pub fn new(shape: &Shape) -> Self {
        let ([finer, coarser], way) = (shape.coarse_bits, shape.way_bits);
        let last =
            [way, way, way, way, finer, coarser, row_bits(shape)].map(|bits| (1_u32 << bits) - 1);
        Self {
            last_slot: last.map(Parameter::new),
            any_slot: Parameter::new(last.into_iter().fold(0, u32::max)),
            ..Self::default()
        }
    }
}

impl Logic for Sweeper {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, is_wipe, part, slot, probing_fine, probing_coarse, wants);
        dff_setup!(self, clock, age, streak, overloaded, owed, at_last_slot);
        self.wiping.next = self.is_wipe.q.val();
        self.sweeping.next = self.phase.q.val() != Phase::Idle && !self.is_wipe.q.val();
        self.wanting.next = self.wants.q.val();
        self.fine.next.slot = self.slot.q.val();
        self.coarse.next.slot = self.slot.q.val();
        self.fine.next.part = 0.into();
        self.coarse.next.part = 0.into();
        if self.probing_fine.q.val() {
            self.fine.next.part = self.part.q.val().get_bits::<4>(0);
        }
        if self.probing_coarse.q.val() {
            self.coarse.next.part = bit_cast::<4, 3>(self.part.q.val().get_bits::<3>(4));
        }

        self.next_is_last.next = false;
        for i in 0..self.last_slot.len() {
            if self.part.q.val().get_bit(i)
                && (self.slot.q.val() & self.last_slot[i].val()) == self.last_slot[i].val() - 1
            {
                self.next_is_last.next = true;
            }
        }
        if self.probing_fine.q.val() || self.probing_coarse.q.val() {
            self.slot.d.next = (self.slot.q.val() + 1) & self.any_slot.val();
            self.at_last_slot.d.next = self.next_is_last.val();
            if self.at_last_slot.q.val() {
                self.slot.d.next = 0.into();
                self.part.d.next = self.part.q.val() << 1;
            }
        }

        self.age.d.next = (self.age.q.val() << 1).replace_bit(0, self.probing_fine.q.val());
        self.streak.d.next = (self.streak.q.val() << 1) | 1;
        if !self.event_is_next.val() {
            self.streak.d.next = 0.into();
        }
        self.overloaded.d.next = self.overloaded.q.val() || self.refusing.val();
        self.probing_fine.d.next = false;
        self.probing_coarse.d.next = false;
        self.wants.d.next = false;
        match self.phase.q.val() {
            Phase::Idle => self.is_wipe.d.next = false,
            Phase::Fine => {
                // One probe in four clocks has few enough on their way to leave the queue calm.
                self.probing_fine.d.next = self.is_wipe.q.val()
                    || (!self.probing_fine.q.val()
                        && !self.age.q.val().get_bits::<2>(0).any()
                        && (!self.event_is_next.val() || self.streak.q.val().get_bit(15))
                        && (!(self.level.val() >> 1).any()
                            || (self.overloaded.q.val() && self.loose.val())));
                if self.probing_fine.q.val()
                    && self.at_last_slot.q.val()
                    && self.part.q.val().get_bit(3)
                {
                    self.probing_fine.d.next = false;
                    self.phase.d.next = Phase::Settling;
                }
            }
            Phase::Settling => {
                if !self.age.q.val().any() {
                    self.phase.d.next = Phase::Coarse;
                }
            }
            Phase::Coarse => {
                self.wants.d.next = !self.occupied.val() && !self.probing_coarse.q.val();
                self.probing_coarse.d.next = self.is_wipe.q.val()
                    || (self.wants.q.val() && !self.probing_coarse.q.val() && !self.refusing.val());
                if self.probing_coarse.q.val()
                    && self.at_last_slot.q.val()
                    && self.part.q.val().get_bit(6)
                {
                    self.probing_coarse.d.next = false;
                    self.phase.d.next = Phase::Closing;
                }
            }
            Phase::Closing => {
                self.owed.d.next = self.level.val();
                if self.taken.val() {
                    self.owed.d.next = self.level.val() - 1;
                }
                if !self.occupied.val() {
                    self.phase.d.next = Phase::Owing;
                }
            }
            Phase::Owing => {
                if self.taken.val() {
                    self.owed.d.next = self.owed.q.val() - 1;
                }
                if !self.owed.q.val().any() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }

        if self.reset.val() || (self.start.val() && !self.is_wipe.q.val()) {
            self.phase.d.next = Phase::Fine;
            self.is_wipe.d.next = self.reset.val();
            self.part.d.next = 1.into();
            self.at_last_slot.d.next = false;
            self.slot.d.next = 0.into();
            self.probing_fine.d.next = false;
            self.probing_coarse.d.next = false;
            self.wants.d.next = false;
            self.overloaded.d.next = false;
        }
    }
}
