//! The keys of one way or one coarse level.

use hsc_regmap::Shape;
use rust_hdl::prelude::*;

use super::hash::Hash;
use super::keys::SameKey;
use super::store::{Route, Trail};
use crate::bundle;
use crate::frl_map::token::SlotProbe;
use crate::frl_map::trim::Trim;
use crate::parts::{Delay, Parameter, Ram};
use crate::record::Key;

bundle! {
    /// A key in a RAM. The bits that a bus leaves zero come last, since synthesis drops only whole
    /// blocks of RAM that nothing reads. At a coarse level, the base's lowest bit marks a slot in use.
    struct Resident<I, A> {
        base: Bits<A>,
        kind: Bits<2>,
        src: Bits<I>,
        dst: Bits<I>,
    }
}

/// Looks one key up in every clock. The steps are those of a [`Trail`].
///
/// A slot that an access ahead has claimed is not compared with what the RAM gave. That access's
/// key was compared a clock earlier, which keeps wide logic out of the loop around `claim`.
#[derive(LogicBlock, Settle, Default)]
pub struct Lookup<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    /// The key that is in step 0 in the next clock.
    pub key: Signal<In, Key<I, A>>,
    /// With `key`: if it names a part, its slot is looked at in place of the key's.
    pub probe: Signal<In, SlotProbe>,
    pub route: Signal<Out, Route>,
    /// In step 2: a [`Recent`](super::keys::Recent)'s.
    pub repeats: Signal<In, Bits<3>>,
    /// In step 2: the slot is in use, if the owner keeps that. It may leave out recent claims.
    pub in_use: Signal<In, Bit>,

    /// In step 3: the slot holds a key.
    pub used: Signal<Out, Bit>,
    /// In step 3: it holds this one.
    pub hit: Signal<Out, Bit>,
    /// In step 3: bit n is high if the resident is the key that is n + 1 clocks ahead.
    pub newcomer: Signal<Out, Bits<3>>,
    /// In step 3: the resident goes.
    pub claim: Signal<In, Bit>,
    /// With `claim`: the key takes its place.
    pub fill: Signal<In, Bit>,
    /// In step 4: the resident, unless it was a `newcomer`.
    pub stored: Signal<Out, Key<I, A>>,

    hash: Hash<I, A>,
    trail: Trail,
    ram: Ram<Resident<I, A>>,
    trim: Trim<I, A>,
    asking: Delay<Key<I, A>, 3>,
    deciding: DFF<Key<I, A>>,
    found: DFF<Key<I, A>>,
    marked: DFF<Bit>,
    compare: SameKey<I, A>,
    former: Delay<Key<I, A>, 2>,
    /// `claim` and `fill`, one and two clocks ago.
    claimed: DFF<Bits<2>>,
    filled: DFF<Bits<2>>,
    is_used: DFF<Bit>,
    is_hit: DFF<Bit>,
    latest: DFF<Bits<3>>,
    /// The nearer of those two accesses that has claimed the slot.
    nearest: Signal<Local, Bits<2>>,
    keeps_use: Parameter<Bit>,
}

impl<const I: usize, const A: usize> Lookup<I, A> {
    /// A way, whose credits say which slots are in use. That leaves a key all 36 bits of a RAM.
    pub fn way(shape: &Shape, way: usize) -> Self {
        Self::new(way, shape.way_bits, Trim::new(shape, 0))
    }

    fn new(way: usize, slot_bits: u32, trim: Trim<I, A>) -> Self {
        Self {
            trim,
            hash: Hash::new(way, slot_bits),
            trail: Trail::new(slot_bits),
            ram: Ram::new(1 << slot_bits),
            ..Self::default()
        }
    }

    /// A coarse level, which knows that itself.
    pub fn level(shape: &Shape, level: usize) -> Self {
        let trim = Trim::new(shape, Shape::COARSE_SHIFTS[level]);
        Self { keeps_use: Parameter::flag(true), ..Self::new(0, shape.coarse_bits[level], trim) }
    }
}

impl<const I: usize, const A: usize> Logic for Lookup<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, deciding, found, marked, claimed, filled, is_used, is_hit, latest);
        clock!(self, clock, trail, asking, former);
        self.hash.key.next = self.key.val();
        self.trail.address.next = self.hash.slot.val();
        if self.probe.val().part.any() {
            self.trail.address.next = self.probe.val().slot;
        }
        self.route.next = self.trail.route.val();
        self.asking.early.next = self.key.val();
        self.deciding.d.next = self.asking.late.val();

        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = self.trail.route.val().reading;
        self.trim.whole.next.base = self.ram.read_data.val().base;
        self.trim.whole.next.kind = self.ram.read_data.val().kind;
        self.trim.whole.next.src = self.ram.read_data.val().src;
        self.trim.whole.next.dst = self.ram.read_data.val().dst;
        self.found.d.next = self.trim.trimmed.val();
        self.marked.d.next = self.keeps_use.val() && self.ram.read_data.val().base.get_bit(0);
        self.former.early.next = self.found.q.val();
        self.stored.next = self.former.late.val();

        self.claimed.d.next = (self.claimed.q.val() << 1).replace_bit(0, self.claim.val());
        self.filled.d.next = (self.filled.q.val() << 1).replace_bit(0, self.fill.val());
        self.nearest.next = self.claimed.q.val() & self.trail.route.val().meets.get_bits::<2>(1);
        self.nearest.next = self.nearest.val() & !(self.nearest.val() << 1);
        self.latest.d.next = bit_cast::<3, 2>(self.nearest.val()) << 1;

        self.compare.one.next = self.found.q.val();
        self.compare.other.next = self.asking.late.val();
        self.is_used.d.next = self.marked.q.val() || self.in_use.val();
        self.is_hit.d.next = (self.marked.q.val() || self.in_use.val()) && self.compare.same.val();
        if self.nearest.val().any() {
            self.is_used.d.next = (self.nearest.val() & self.filled.q.val()).any();
            self.is_hit.d.next =
                (self.nearest.val() & self.filled.q.val() & self.repeats.val().get_bits::<2>(1))
                    .any();
        }
        // `claim` is late, so it has only this choice to make.
        if self.claim.val() && self.trail.route.val().meets.get_bit(0) {
            self.latest.d.next = 1.into();
            self.is_used.d.next = self.fill.val();
            self.is_hit.d.next = self.fill.val() && self.repeats.val().get_bit(0);
        }
        self.used.next = self.is_used.q.val();
        self.hit.next = self.is_hit.q.val();
        self.newcomer.next = self.latest.q.val();

        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.claim.val();
        self.ram.write_address.next = self.trail.route.val().writing;
        self.ram.write_data.next.base = self.deciding.q.val().base;
        self.ram.write_data.next.kind = self.deciding.q.val().kind;
        self.ram.write_data.next.src = self.deciding.q.val().src;
        self.ram.write_data.next.dst = self.deciding.q.val().dst;
        if self.keeps_use.val() {
            self.ram.write_data.next.base =
                self.deciding.q.val().base.replace_bit(0, self.fill.val());
        }
    }
}
