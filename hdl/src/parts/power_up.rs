//! Power-up for a chip whose registers and RAM have no initial values.
//!
//! The exporter puts these two blocks around a design. Nothing else holds them.

use rust_hdl::prelude::*;

use super::{Parameter, Ram, Synchronizer};
use crate::settle::scheduled;
use crate::{Design, ports};

/// Brings one clock domain out of reset: it wipes the RAM, frees the registers, and then ends the
/// synchronous reset.
///
/// Its own registers are cleared by the reset pin, which takes no clock.
#[derive(LogicBlock, Settle, Default)]
pub struct ResetRelease {
    /// The domain's.
    pub clock: Signal<In, Clock>,
    /// Each edge writes zero to every RAM.
    pub wiping: Signal<Out, Bit>,
    /// Counts the words, from the third edge after the pin.
    pub wipe_address: Signal<Out, Bits<16>>,
    /// Clears the domain's registers. It lasts one edge longer than `wiping`.
    pub clearing: Signal<Out, Bit>,
    /// The synchronous reset, which lasts one more.
    pub resetting: Signal<Out, Bit>,

    released: Synchronizer<Bit>,
    address: DFF<Bits<16>>,
    wiped: DFF<Bit>,
    awake: DFF<Bit>,
    running: DFF<Bit>,
    last: Parameter<Bits<16>>,
}
ports!(ResetRelease { clock, wiping, wipe_address, clearing, resetting });

impl ResetRelease {
    /// For a domain whose deepest RAM has `words`, a power of two, and the edges of its `clearing`.
    pub fn design(words: usize) -> (Box<dyn Design>, usize) {
        (scheduled(Self { last: Parameter::new(words - 1), ..Self::default() }), words + 3)
    }
}

impl Logic for ResetRelease {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, wiped, awake, running);
        clock!(self, clock, released);
        self.released.foreign.next = true;
        if self.released.safe.val() && !self.wiped.q.val() {
            self.address.d.next = (self.address.q.val() + 1) & self.last.val();
            self.wiped.d.next = self.address.q.val() == self.last.val();
        }
        self.awake.d.next = self.wiped.q.val();
        self.running.d.next = self.awake.q.val();
        self.wiping.next = !self.wiped.q.val();
        self.wipe_address.next = self.address.q.val();
        self.clearing.next = !self.awake.q.val();
        self.resetting.next = !self.running.q.val();
    }
}

/// A RAM that holds zeros after a reset. A macro can take the place of `ram` and its read register.
#[derive(LogicBlock, Settle, Default)]
pub struct WipedRam {
    write_clock: Signal<In, Clock>,
    write_enable: Signal<In, Bit>,
    write_address: Signal<In, Bits<16>>,
    write_data: Signal<In, Bits<2>>,
    read_clock: Signal<In, Clock>,
    read_enable: Signal<In, Bit>,
    read_address: Signal<In, Bits<16>>,
    /// Zero until the first read.
    read_data: Signal<Out, Bits<2>>,
    /// Writes zero at `wipe_address`, whatever else is asked.
    wiping: Signal<In, Bit>,
    wipe_address: Signal<In, Bits<16>>,

    ram: Ram<Bits<2>>,
    has_read: DFF<Bit>,
}
ports!(WipedRam {
    write_clock,
    write_enable,
    write_address,
    write_data,
    read_clock,
    read_enable,
    read_address,
    read_data,
    wiping,
    wipe_address,
});

impl WipedRam {
    /// Its logic holds for words of any width, which the exporter gives to the signals `*_data`.
    pub fn design(depth: usize) -> Box<dyn Design> {
        scheduled(Self { ram: Ram::new(depth), ..Self::default() })
    }
}

impl Logic for WipedRam {
    #[hdl_gen]
    fn update(&mut self) {
        self.ram.write_clock.next = self.write_clock.val();
        self.ram.write_enable.next = self.write_enable.val() || self.wiping.val();
        self.ram.write_address.next = self.write_address.val();
        self.ram.write_data.next = self.write_data.val();
        if self.wiping.val() {
            self.ram.write_address.next = self.wipe_address.val();
            self.ram.write_data.next = 0.into();
        }

        dff_setup!(self, read_clock, has_read);
        self.ram.read_clock.next = self.read_clock.val();
        self.ram.read_enable.next = self.read_enable.val();
        self.ram.read_address.next = self.read_address.val();
        self.has_read.d.next = self.has_read.q.val() || self.read_enable.val();
        self.read_data.next = 0.into();
        if self.has_read.q.val() {
            self.read_data.next = self.ram.read_data.val();
        }
    }
}
