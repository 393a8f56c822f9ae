//! The ring of records in dual-port RAM.

use hsc_regmap::reg::{self, ring_read, ring_threshold, ring_write};
use hsc_regmap::{Build, code};
use rust_hdl::prelude::*;

use crate::constants;
use crate::parts::{Parameter, Ram};
use crate::record::{Record, RecordInput};
use crate::register_bus::{Access, Request, Setting, Window};

constants! {
    struct Map {
        ring_write: 15 = ring_write::OFFSET / 4,
        ring_read: 15 = ring_read::OFFSET / 4,
        key: 32 = ring_read::KEY.put(code::KEY),
        pointer_at: 5 = ring_read::POINTER.lsb,
        threshold_at: 5 = ring_threshold::RECORDS.lsb,
    }
}

/// Takes one record a clock until it is full, and never overwrites one that the host has not freed.
///
/// Both pointers count records modulo 65536, so a full ring differs from an empty one and a
/// repeated write of the read pointer changes nothing.
#[derive(LogicBlock, Settle, Default)]
pub struct Ring<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub records: RecordInput<I, A>,
    /// More records are unread than the threshold allows.
    pub filled: Signal<Out, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    pub request: Signal<In, Request>,
    pub read_data: Signal<Out, Bits<32>>,

    write_pointer: DFF<Bits<16>>,
    read_pointer: DFF<Bits<16>>,
    /// Falls one clock after the host frees a record.
    full: DFF<Bit>,
    over_threshold: DFF<Bit>,
    threshold: Setting,
    ram: Ram<Record<I, A>>,
    window: Window<I, A>,
    pushing: Signal<Local, Bit>,
    unread: Signal<Local, Bits<16>>,
    asked: Signal<Local, Bits<16>>,
    depth: Parameter<Bits<16>>,
    map: Map,
}

impl<const I: usize, const A: usize> Ring<I, A> {
    pub fn new(build: &Build) -> Self {
        let layout = build.record_format();
        Self {
            threshold: Setting::new(ring_threshold::REGISTER),
            ram: Ram::new(build.ring_depth as usize),
            window: Window::new(reg::ring::OFFSET, build.ring_depth, layout.words as u32, layout),
            depth: Parameter::new(build.ring_depth),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Ring<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, write_pointer, read_pointer, full, over_threshold);
        clock!(self, clock, threshold, window);
        self.records.ready.next = !self.full.q.val();
        self.pushing.next = self.records.valid.val() && !self.full.q.val();
        self.unread.next = self.write_pointer.q.val() - self.read_pointer.q.val();
        self.full.d.next = self.unread.val() == self.depth.val();
        if self.pushing.val() {
            self.write_pointer.d.next = self.write_pointer.q.val() + 1;
            self.full.d.next = self.unread.val() == self.depth.val() - 1;
        }

        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.pushing.val();
        self.ram.write_address.next = self.write_pointer.q.val();
        self.ram.write_data.next = self.records.record.val();
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = self.window.position.val();
        self.window.request.next = self.request.val();
        self.window.record.next = self.ram.read_data.val();
        self.read_data.next = self.window.read_data.val();

        self.threshold.reset.next = self.reset.val();
        self.threshold.access.next = self.access.val();
        self.over_threshold.d.next = self.unread.val()
            > self.threshold.word.val().get_bits::<16>(self.map.threshold_at.val().index());
        self.filled.next = self.over_threshold.q.val();

        self.asked.next = self.access.val().data.get_bits::<16>(self.map.pointer_at.val().index());
        self.value.next = self.threshold.value.val();
        if self.access.val().address == self.map.ring_write.val() {
            self.value.next = self.map.key.val()
                | (bit_cast::<32, 16>(self.write_pointer.q.val()) << self.map.pointer_at.val());
        }
        if self.access.val().address == self.map.ring_read.val() {
            self.value.next = self.map.key.val()
                | (bit_cast::<32, 16>(self.read_pointer.q.val()) << self.map.pointer_at.val());
            if self.access.val().keyed
                && self.write_pointer.q.val() - self.asked.val() <= self.unread.val()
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
