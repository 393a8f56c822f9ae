//! The ring of records in dual-port RAM.

use hsc_regmap::{Build, reg};
use rust_hdl::prelude::*;

use super::pointers::Pointers;
use crate::parts::Ram;
use crate::record::{Record, RecordInput};
use crate::register_bus::{Access, Request, Window};

/// Takes one record a clock until it is full, and never overwrites one that the host has not freed.
///
/// It stores only the bits that can vary in a record of FRL_dyn or FRL_stat.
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

    pointers: Pointers,
    ram: Ram<Record<I, A>>,
    window: Window<I, A>,
    pushing: Signal<Local, Bit>,
}

impl<const I: usize, const A: usize> Ring<I, A> {
    pub fn new(build: &Build) -> Self {
        let layout = build.record_format();
        Self {
            pointers: Pointers::new(build.ring_depth),
            ram: Ram::new(build.ring_depth as usize),
            window: Window::new(reg::ring::OFFSET, build.ring_depth, layout.words as u32, layout),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Ring<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pointers, window);
        self.records.ready.next = self.pointers.room.val();
        self.pushing.next = self.records.valid.val() && self.pointers.room.val();
        self.pointers.reset.next = self.reset.val();
        self.pointers.push.next = self.pushing.val();
        self.pointers.access.next = self.access.val();
        self.value.next = self.pointers.value.val();
        self.filled.next = self.pointers.filled.val();

        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = self.pushing.val();
        self.ram.write_address.next = self.pointers.written.val();
        self.ram.write_data.next = self.records.record.val();
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = self.window.position.val();
        self.window.request.next = self.request.val();
        self.window.record.next = self.ram.read_data.val();
        self.read_data.next = self.window.read_data.val();
    }
}
