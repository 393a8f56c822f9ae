//! The range table: one key and one comparator a slot.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::filter::RANGE_BITS;
use crate::parts::Parameter;
use crate::record::Key;

/// A difference of two addresses with its borrow, in the one profile that has windows.
const DISTANCE_BITS: usize = Profile::CLASSIC.address_bits as usize + 1;

/// Compares `probe` with every slot's key in the same clock. It does not know which are valid.
#[derive(LogicBlock, Settle, Default)]
pub struct Table<const I: usize, const A: usize, const N: usize> {
    pub clock: Signal<In, Clock>,
    /// The slots that take `key` at this edge.
    pub load: Signal<In, Bits<N>>,
    pub key: Signal<In, Key<I, A>>,
    pub probe: Signal<In, Key<I, A>>,
    /// How far above a base the probe may lie. A table of equal keys ignores it.
    pub reach: Signal<In, Bits<RANGE_BITS>>,
    pub matching: Signal<Out, Bits<N>>,

    entries: Vec<DFF<Key<I, A>>>,
    entry: Signal<Local, Key<I, A>>,
    inside: Signal<Local, Bit>,
    has_windows: Parameter<Bit>,
}

impl<const I: usize, const A: usize, const N: usize> Table<I, A, N> {
    /// Without windows the table matches equal keys only, which needs no subtractors.
    pub fn new(has_windows: bool) -> Self {
        assert!(!has_windows || A < DISTANCE_BITS, "windows on addresses of {A} bits");
        Self {
            entries: (0..N).map(|_| DFF::default()).collect(),
            has_windows: Parameter::flag(has_windows),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize, const N: usize> Logic for Table<I, A, N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.matching.next = 0.into();
        for slot in 0..N {
            self.entries[slot].clock.next = self.clock.val();
            self.entries[slot].d.next = self.entries[slot].q.val();
            if self.load.val().get_bit(slot) {
                self.entries[slot].d.next = self.key.val();
            }

            self.entry.next = self.entries[slot].q.val();
            if self.has_windows.val() {
                // Yosys shares a subtractor with a separate `>=` only if their names sort its way.
                self.inside.next = bit_cast::<DISTANCE_BITS, A>(self.probe.val().base)
                    - bit_cast::<DISTANCE_BITS, A>(self.entry.val().base)
                    <= bit_cast::<DISTANCE_BITS, RANGE_BITS>(self.reach.val());
            } else {
                self.inside.next = self.probe.val().base == self.entry.val().base;
            }
            // The same gates as one long conjunction, but a simulator can skip the rest.
            if self.inside.val() {
                self.matching.next = self.matching.val().replace_bit(
                    slot,
                    self.probe.val().src == self.entry.val().src
                        && self.probe.val().dst == self.entry.val().dst
                        && self.probe.val().kind == self.entry.val().kind,
                );
            }
        }
    }
}
