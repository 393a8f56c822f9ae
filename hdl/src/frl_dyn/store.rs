//! Every slot's key and count, in RAM.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::parts::Ram;
use crate::record::{COUNT_BITS, Key};

bundle! {
    /// What is written to a store in one clock. A key is written only when it is new, so reading
    /// it never collides with a hit.
    pub struct Writes<I, A> {
        key_enable: Bit,
        key_slot: Bits<5>,
        key: Key<I, A>,
        count_enable: Bit,
        count_slot: Bits<5>,
        count: Bits<COUNT_BITS>,
    }
}

/// `key` and `count` follow `slot` one clock later.
#[derive(LogicBlock, Settle, Default)]
pub struct Store<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub writes: Signal<In, Writes<I, A>>,
    pub slot: Signal<In, Bits<5>>,
    pub key: Signal<Out, Key<I, A>>,
    pub count: Signal<Out, Bits<COUNT_BITS>>,

    keys: Ram<Key<I, A>>,
    counts: Ram<Bits<COUNT_BITS>>,
}

impl<const I: usize, const A: usize> Store<I, A> {
    pub fn new(slots: usize) -> Self {
        Self { keys: Ram::new(slots), counts: Ram::new(slots), ..Self::default() }
    }
}

impl<const I: usize, const A: usize> Logic for Store<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.keys.write_clock.next = self.clock.val();
        self.keys.write_enable.next = self.writes.val().key_enable;
        self.keys.write_address.next = bit_cast::<16, 5>(self.writes.val().key_slot);
        self.keys.write_data.next = self.writes.val().key;
        self.keys.read_clock.next = self.clock.val();
        self.keys.read_enable.next = true;
        self.keys.read_address.next = bit_cast::<16, 5>(self.slot.val());
        self.key.next = self.keys.read_data.val();

        self.counts.write_clock.next = self.clock.val();
        self.counts.write_enable.next = self.writes.val().count_enable;
        self.counts.write_address.next = bit_cast::<16, 5>(self.writes.val().count_slot);
        self.counts.write_data.next = self.writes.val().count;
        self.counts.read_clock.next = self.clock.val();
        self.counts.read_enable.next = true;
        self.counts.read_address.next = bit_cast::<16, 5>(self.slot.val());
        self.count.next = self.counts.read_data.val();
    }
}
