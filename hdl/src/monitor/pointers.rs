//! The two pointers of a ring, and its fill interrupt.

use hsc_regmap::code;
use hsc_regmap::reg::{ring_read, ring_threshold, ring_write};
use rust_hdl::prelude::*;

use crate::constants;
use crate::parts::Parameter;
use crate::register_bus::{Access, Setting};

constants! {
    struct Map {
        ring_write: 15 = ring_write::OFFSET / 4,
        ring_read: 15 = ring_read::OFFSET / 4,
        key: 32 = ring_read::KEY.put(code::KEY),
        pointer_at: 5 = ring_read::POINTER.lsb,
        threshold_at: 5 = ring_threshold::RECORDS.lsb,
    }
}

/// The `ring_write`, `ring_read` and `ring_threshold` registers.
///
/// Both pointers count records modulo 65536, so a full ring differs from an empty one and a
/// repeated write of the read pointer changes nothing.
#[derive(LogicBlock, Settle, Default)]
pub struct Pointers {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The record at `written` is complete at this edge. Only with `room`.
    pub push: Signal<In, Bit>,
    /// The records so far, which is the number of the next.
    pub written: Signal<Out, Bits<16>>,
    /// The host has freed that record's place. It falls only with a push.
    pub room: Signal<Out, Bit>,
    /// More records are unread than the threshold allows.
    pub filled: Signal<Out, Bit>,
    /// From the control page.
    pub access: Signal<In, Access>,
    /// The register that `access` names, or zero.
    pub value: Signal<Out, Bits<32>>,

    write_pointer: DFF<Bits<16>>,
    read_pointer: DFF<Bits<16>>,
    /// Falls one clock after the host frees a record.
    full: DFF<Bit>,
    over_threshold: DFF<Bit>,
    threshold: Setting,
    unread: Signal<Local, Bits<16>>,
    asked: Signal<Local, Bits<16>>,
    /// Differences with their borrows: `unread`, and how far `asked` is from each pointer.
    between: Signal<Local, Bits<17>>,
    freed: Signal<Local, Bits<17>>,
    left: Signal<Local, Bits<17>>,
    depth: Parameter<Bits<16>>,
    map: Map,
}

impl Pointers {
    pub fn new(depth: u32) -> Self {
        let threshold = Setting::new(ring_threshold::REGISTER);
        Self { threshold, depth: Parameter::new(depth), ..Self::default() }
    }
}

impl Logic for Pointers {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, write_pointer, read_pointer, full, over_threshold);
        clock!(self, clock, threshold);
        self.room.next = !self.full.q.val();
        self.written.next = self.write_pointer.q.val();
        self.between.next = bit_cast::<17, 16>(self.write_pointer.q.val())
            - bit_cast::<17, 16>(self.read_pointer.q.val());
        self.unread.next = self.between.val().get_bits::<16>(0);
        self.full.d.next = self.unread.val() == self.depth.val();
        if self.push.val() {
            self.write_pointer.d.next = self.write_pointer.q.val() + 1;
            self.full.d.next = self.unread.val() == self.depth.val() - 1;
        }

        self.threshold.reset.next = self.reset.val();
        self.threshold.access.next = self.access.val();
        self.over_threshold.d.next = self.unread.val()
            > self.threshold.word.val().get_bits::<16>(self.map.threshold_at.val().index());
        self.filled.next = self.over_threshold.q.val();

        self.asked.next = self.access.val().data.get_bits::<16>(self.map.pointer_at.val().index());
        self.freed.next =
            bit_cast::<17, 16>(self.asked.val()) - bit_cast::<17, 16>(self.read_pointer.q.val());
        self.left.next =
            bit_cast::<17, 16>(self.write_pointer.q.val()) - bit_cast::<17, 16>(self.asked.val());
        self.value.next = self.threshold.value.val();
        if self.access.val().address == self.map.ring_write.val() {
            self.value.next = self.map.key.val()
                | (bit_cast::<32, 16>(self.write_pointer.q.val()) << self.map.pointer_at.val());
        }
        if self.access.val().address == self.map.ring_read.val() {
            self.value.next = self.map.key.val()
                | (bit_cast::<32, 16>(self.read_pointer.q.val()) << self.map.pointer_at.val());
            // `asked` lies between the pointers if the way through it wraps as often as the direct
            // one. So no subtractor waits for another.
            if self.access.val().keyed
                && !(self.freed.val() ^ self.left.val() ^ self.between.val()).get_bit(16)
            {
                self.read_pointer.d.next = self.asked.val();
            }
        }

        if self.reset.val() {
            self.write_pointer.d.next = 0.into();
            self.read_pointer.d.next = 0.into();
            self.full.d.next = false;
            self.over_threshold.d.next = false;
        }
    }
}
