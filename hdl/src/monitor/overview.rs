//! What the monitor is, what it is doing, and whether it wants attention.

use hsc_regmap::reg::{self, interrupt_enable, interrupt_status, status};
use hsc_regmap::{Build, code};
use rust_hdl::prelude::*;

use crate::parts::Parameter;
use crate::register_bus::{Access, Setting};
use crate::{bundle, constants};

bundle! {
    /// The fields of the `status` register, but for IDLE, which follows from them.
    pub struct Activity {
        command_pending: Bit,
        ring_full: Bit,
        fifo_full: Bit,
        fifo_busy: Bit,
        dynamic_busy: Bit,
        static_busy: Bit,
        map_busy: Bit,
        sweeping: Bit,
    }
}

constants! {
    struct Map {
        identity: 15 = reg::identity::OFFSET / 4,
        version: 15 = reg::version::OFFSET / 4,
        capability: 15 = reg::capability::OFFSET / 4,
        geometry: 15 = reg::geometry::OFFSET / 4,
        status: 15 = status::OFFSET / 4,
        interrupt_status: 15 = interrupt_status::OFFSET / 4,
    }
}

constants! {
    struct Fixed {
        identity: 32 = code::IDENTITY,
        version: 32 = code::VERSION,
    }
}

constants! {
    struct Places {
        idle: 5 = status::IDLE.lsb,
        command_pending: 5 = status::COMMAND_PENDING.lsb,
        ring_full: 5 = status::RING_FULL.lsb,
        fifo_full: 5 = status::FIFO_FULL.lsb,
        fifo_busy: 5 = status::FIFO_BUSY.lsb,
        dynamic_busy: 5 = status::DYNAMIC_BUSY.lsb,
        static_busy: 5 = status::STATIC_BUSY.lsb,
        map_busy: 5 = status::MAP_BUSY.lsb,
        sweeping: 5 = status::SWEEPING.lsb,
        overflow_interrupt: 5 = interrupt_status::OVERFLOW.lsb,
        ring_interrupt: 5 = interrupt_status::RING.lsb,
    }
}

/// The identity, capability, status and interrupt registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Overview {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    /// Shows in `status` one clock later, but for a pending command, which shows at once.
    pub activity: Signal<In, Activity>,
    pub ring_filled: Signal<In, Bit>,
    pub overflowed: Signal<In, Bit>,
    pub interrupt: Signal<Out, Bit>,

    sampled: DFF<Activity>,
    raised: DFF<Bit>,
    interrupt_enable: Setting,
    status: Signal<Local, Bits<32>>,
    causes: Signal<Local, Bits<32>>,
    capability: Parameter<Bits<32>>,
    geometry: Parameter<Bits<32>>,
    fixed: Fixed,
    map: Map,
    at: Places,
}

impl Overview {
    pub fn new(build: &Build) -> Self {
        Self {
            interrupt_enable: Setting::new(interrupt_enable::REGISTER),
            capability: Parameter::new(build.capability()),
            geometry: Parameter::new(build.geometry()),
            ..Self::default()
        }
    }
}

impl Logic for Overview {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sampled, raised);
        clock!(self, clock, interrupt_enable);
        self.sampled.d.next = self.activity.val();
        self.status.next = 0.into();
        self.status.next = self
            .status
            .val()
            .replace_bit(
                self.at.idle.val().index(),
                !self.activity.val().command_pending
                    && !self.sampled.q.val().fifo_busy
                    && !self.sampled.q.val().dynamic_busy
                    && !self.sampled.q.val().static_busy
                    && !self.sampled.q.val().map_busy,
            )
            .replace_bit(self.at.command_pending.val().index(), self.activity.val().command_pending)
            .replace_bit(self.at.ring_full.val().index(), self.sampled.q.val().ring_full)
            .replace_bit(self.at.fifo_full.val().index(), self.sampled.q.val().fifo_full)
            .replace_bit(self.at.fifo_busy.val().index(), self.sampled.q.val().fifo_busy)
            .replace_bit(self.at.dynamic_busy.val().index(), self.sampled.q.val().dynamic_busy)
            .replace_bit(self.at.static_busy.val().index(), self.sampled.q.val().static_busy)
            .replace_bit(self.at.map_busy.val().index(), self.sampled.q.val().map_busy)
            .replace_bit(self.at.sweeping.val().index(), self.sampled.q.val().sweeping);

        self.interrupt_enable.reset.next = self.reset.val();
        self.interrupt_enable.access.next = self.access.val();
        self.causes.next = 0.into();
        self.causes.next = self
            .causes
            .val()
            .replace_bit(self.at.ring_interrupt.val().index(), self.ring_filled.val())
            .replace_bit(self.at.overflow_interrupt.val().index(), self.overflowed.val());
        self.raised.d.next = (self.causes.val() & self.interrupt_enable.word.val()).any();
        self.interrupt.next = self.raised.q.val();

        self.value.next = self.interrupt_enable.value.val();
        if self.access.val().address == self.map.identity.val() {
            self.value.next = self.fixed.identity.val();
        } else if self.access.val().address == self.map.version.val() {
            self.value.next = self.fixed.version.val();
        } else if self.access.val().address == self.map.capability.val() {
            self.value.next = self.capability.val();
        } else if self.access.val().address == self.map.geometry.val() {
            self.value.next = self.geometry.val();
        } else if self.access.val().address == self.map.status.val() {
            self.value.next = self.status.val();
        } else if self.access.val().address == self.map.interrupt_status.val() {
            self.value.next = self.causes.val();
        }
    }
}
