//! Decides which coarse entry or row a leftover gets.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use super::keys::Recent;
use super::lookup::Lookup;
use super::store::Route;
use crate::frl_map::token::{SlotProbe, WAYS};
use crate::parts::{Delay, Parameter};
use crate::record::Key;

const LEVELS: usize = Shape::COARSE_SHIFTS.len();

/// The bits of a row's number: a kind, then a source.
pub fn row_bits(shape: &Shape) -> u32 {
    shape.source_bits + 2
}

/// The bits of an address in the ledger. The rows have its first quarter, the finer level the
/// second, and the coarser level the rest.
pub fn address_bits(shape: &Shape) -> u32 {
    let [finer, coarser] = shape.coarse_bits;
    (row_bits(shape).max(finer) + 2).max(coarser + 1)
}

/// Takes one key or one probe in every clock. Its outputs follow its inputs by five clocks.
///
/// A slot stays with the first key that comes to it, until it is probed. So nothing is displaced,
/// and a leftover needs only one access to the ledger.
#[derive(LogicBlock, Settle, Default)]
pub struct Levels<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The bits of a word address that a fine key keeps.
    pub kept: Signal<In, Bits<A>>,
    pub valid: Signal<In, Bit>,
    pub key: Signal<In, Key<I, A>>,
    /// Its parts are the levels and then the rows. Never with `valid`.
    pub probe: Signal<In, SlotProbe>,
    pub address: Signal<Out, Bits<16>>,
    /// What the entry held goes.
    pub claimed: Signal<Out, Bit>,
    /// The part in which a probe has emptied a slot that may have held something.
    pub emptied: Signal<Out, Bits<3>>,
    /// That slot's key.
    pub leaving: Signal<Out, Key<I, A>>,

    /// Of the finer level's keys. The coarser takes a recent claim by another of those for a miss.
    recent: Recent<I, A>,
    lookup: [Lookup<I, A>; LEVELS],
    present: Delay<Bit, 4>,
    probing: Delay<Bits<WAYS>, 4>,
    row: Delay<Bits<16>, 4>,
    place: DFF<Bits<16>>,
    claiming: DFF<Bit>,
    emptying: DFF<Bits<3>>,
    larger: Signal<Local, Key<I, A>>,
    route: Signal<Local, Route>,
    searching: Signal<Local, Bit>,
    takes: Signal<Local, Bit>,
    found: Signal<Local, Bits<3>>,
    shift: [Parameter<Bits<4>>; LEVELS],
    first_address: [Parameter<Bits<16>>; LEVELS],
    last_row: Parameter<Bits<16>>,
}

impl<const I: usize, const A: usize> Levels<I, A> {
    pub fn new(shape: &Shape) -> Self {
        Self {
            lookup: std::array::from_fn(|level| Lookup::level(shape, level)),
            shift: Shape::COARSE_SHIFTS.map(Parameter::new),
            first_address: [1_u32, 2]
                .map(|quarters| Parameter::new(quarters << (address_bits(shape) - 2))),
            last_row: Parameter::new((1_u32 << row_bits(shape)) - 1),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Levels<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, place, claiming, emptying);
        clock!(self, clock, recent, present, probing, row);
        self.recent.key.next = self.key.val();
        self.recent.key.next.base = self.key.val().base & (self.kept.val() << self.shift[0].val());
        self.present.early.next = self.valid.val();
        self.probing.early.next = self.probe.val().part;
        self.row.early.next =
            (bit_cast::<16, I>(self.key.val().src) << 2) | bit_cast::<16, 2>(self.key.val().kind);
        if self.probe.val().part.any() {
            self.row.early.next = self.probe.val().slot & self.last_row.val();
        }

        self.searching.next = self.present.late.val();
        self.found.next = 0.into();
        self.found.next = self.found.val().replace_bit(2, self.probing.late.val().get_bit(2));
        self.place.d.next = self.row.late.val();
        self.claiming.d.next = self.probing.late.val().get_bit(2);
        self.leaving.next.kind = self.place.q.val().get_bits::<2>(0);
        self.leaving.next.src = bit_cast::<I, 16>((self.place.q.val() & self.last_row.val()) >> 2);
        self.leaving.next.dst = 0.into();
        self.leaving.next.base = 0.into();
        for i in 0..self.lookup.len() {
            self.lookup[i].clock.next = self.clock.val();
            self.larger.next = self.key.val();
            self.larger.next.base = self.key.val().base & (self.kept.val() << self.shift[i].val());
            self.lookup[i].key.next = self.larger.val();
            self.route.next = self.lookup[i].route.val();
            self.lookup[i].probe.next = self.probe.val();
            self.lookup[i].repeats.next = self.recent.repeats.val();
            self.lookup[i].in_use.next = false;
            self.lookup[i].fill.next = self.present.late.val();

            // A probe leaves a slot that has only just been taken, whose key the RAM did not give.
            self.takes.next = (self.searching.val() && !self.lookup[i].used.val())
                || (self.probing.late.val().get_bit(i) && !self.lookup[i].newcomer.val().any());
            self.lookup[i].claim.next = self.takes.val();
            self.found.next =
                self.found.val().replace_bit(i, self.takes.val() && self.lookup[i].used.val());
            if self.takes.val() {
                self.claiming.d.next = true;
            }
            if self.takes.val() || (self.searching.val() && self.lookup[i].hit.val()) {
                self.place.d.next = self.first_address[i].val() | self.route.val().writing;
                self.searching.next = false;
            }
            if self.emptying.q.val().get_bit(i) {
                self.leaving.next = self.lookup[i].stored.val();
            }
        }
        self.emptying.d.next = self.found.val();
        self.address.next = self.place.q.val();
        self.claimed.next = self.claiming.q.val();
        self.emptied.next = self.emptying.q.val();
    }
}
