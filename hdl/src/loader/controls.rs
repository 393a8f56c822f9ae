//! The loader's page of registers.

use hsc_regmap::code::KEY;
use hsc_regmap::reg::loader_code::{IDENTITY, mode};
use hsc_regmap::reg::{self, loader_command, loader_geometry, loader_status};
use rust_hdl::prelude::*;

use super::{ImageRam, Job, Report, SPAN_BITS};
use crate::constants;
use crate::parts::Parameter;
use crate::register_bus::{Access, Page, Request, Setting};

constants! {
    struct Map {
        identity: 15 = reg::loader_identity::OFFSET / 4,
        geometry: 15 = loader_geometry::OFFSET / 4,
        status: 15 = loader_status::OFFSET / 4,
        command: 15 = loader_command::OFFSET / 4,
    }
}

constants! {
    struct Fixed {
        identity: 32 = IDENTITY,
        key: 32 = loader_command::KEY.put(KEY),
        kept: 32 = loader_command::MODE.mask() | loader_command::SEQUENCE.mask(),
        serial: 8 = mode::SERIAL,
        wide: 8 = mode::BYTE,
        spi: 8 = mode::SPI,
    }
}

constants! {
    struct Places {
        mode: 5 = loader_command::MODE.lsb,
        sequence: 5 = loader_command::SEQUENCE.lsb,
        busy: 5 = loader_status::BUSY.lsb,
        running: 5 = loader_status::RUNNING.lsb,
        init: 5 = loader_status::INIT.lsb,
        done: 5 = loader_status::DONE.lsb,
        error: 5 = loader_status::ERROR.lsb,
    }
}

#[derive(LogicBlock, Settle, Default)]
pub(super) struct Controls {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Request>,
    pub read_data: Signal<Out, Bits<32>>,
    pub report: Signal<In, Report>,
    pub job: Signal<Out, Job>,
    /// High for one clock, before the first in which `job` has the new mode.
    pub start: Signal<Out, Bit>,
    pub page: Signal<Out, Bits<32>>,

    registers: Page,
    last: DFF<Bits<32>>,
    sound: DFF<Bit>,
    window_page: Setting,
    first: Setting,
    length: Setting,
    divider: Setting,
    pulse: Setting,
    settle: Setting,
    timeout: Setting,
    access: Signal<Local, Access>,
    mode: Signal<Local, Bits<8>>,
    status: Signal<Local, Bits<32>>,
    ram_bytes: Parameter<Bits<32>>,
    geometry: Parameter<Bits<32>>,
    map: Map,
    fixed: Fixed,
    at: Places,
}

impl Controls {
    pub(super) fn new(ram: ImageRam) -> Self {
        Self {
            registers: Page::at(reg::loader_identity::OFFSET),
            window_page: Setting::new(reg::loader_page::REGISTER),
            first: Setting::new(reg::loader_start::REGISTER),
            length: Setting::new(reg::loader_length::REGISTER),
            divider: Setting::new(reg::loader_divider::REGISTER),
            pulse: Setting::new(reg::loader_pulse::REGISTER),
            settle: Setting::new(reg::loader_settle::REGISTER),
            timeout: Setting::new(reg::loader_timeout::REGISTER),
            ram_bytes: Parameter::new(ram.bytes()),
            geometry: Parameter::new(loader_geometry::RAM_LOG2.put(ram.bytes().ilog2())),
            ..Self::default()
        }
    }
}

impl Logic for Controls {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, last, sound);
        clock!(self, clock, registers, window_page, first, length, divider, pulse, settle, timeout);
        self.registers.request.next = self.request.val();
        self.read_data.next = self.registers.read_data.val();

        self.access.next = self.registers.access.val();
        if self.report.val().busy {
            self.access.next.write = false;
            self.access.next.keyed = false;
        }
        self.window_page.reset.next = self.reset.val();
        self.window_page.access.next = self.access.val();
        self.first.reset.next = self.reset.val();
        self.first.access.next = self.access.val();
        self.length.reset.next = self.reset.val();
        self.length.access.next = self.access.val();
        self.divider.reset.next = self.reset.val();
        self.divider.access.next = self.access.val();
        self.pulse.reset.next = self.reset.val();
        self.pulse.access.next = self.access.val();
        self.settle.reset.next = self.reset.val();
        self.settle.access.next = self.access.val();
        self.timeout.reset.next = self.reset.val();
        self.timeout.access.next = self.access.val();

        self.page.next = self.window_page.word.val();
        self.mode.next = self.last.q.val().get_bits::<8>(self.at.mode.val().index());
        self.job.next.sound = self.sound.q.val();
        self.job.next.wide = self.mode.val() == self.fixed.wide.val();
        self.job.next.spi = self.mode.val() == self.fixed.spi.val();
        self.job.next.start = self.first.word.val().get_bits::<SPAN_BITS>(0);
        self.job.next.length = self.length.word.val().get_bits::<SPAN_BITS>(0);
        self.job.next.half = self.divider.word.val().get_bits::<4>(0);
        self.job.next.pulse = self.pulse.word.val().get_bits::<SPAN_BITS>(0);
        self.job.next.settle = self.settle.word.val().get_bits::<SPAN_BITS>(0);
        self.job.next.timeout = self.timeout.word.val().get_bits::<SPAN_BITS>(0);
        self.sound.d.next = self.length.word.val().any()
            && (self.first.word.val() + self.length.word.val()) <= self.ram_bytes.val()
            && (self.mode.val() == self.fixed.serial.val()
                || self.mode.val() == self.fixed.wide.val()
                || self.mode.val() == self.fixed.spi.val());

        self.start.next = self.access.val().keyed
            && self.access.val().address == self.map.command.val()
            && self.access.val().data.get_bits::<8>(self.at.sequence.val().index())
                == self.last.q.val().get_bits::<8>(self.at.sequence.val().index()) + 1;
        if self.start.val() {
            self.last.d.next = self.access.val().data & self.fixed.kept.val();
        }
        if self.reset.val() {
            self.last.d.next = 0.into();
        }

        self.status.next = bit_cast::<32, 4>(self.report.val().error) << self.at.error.val();
        self.status.next =
            self.status.val().replace_bit(self.at.busy.val().index(), self.report.val().busy);
        self.status.next =
            self.status.val().replace_bit(self.at.running.val().index(), self.report.val().running);
        self.status.next =
            self.status.val().replace_bit(self.at.init.val().index(), self.report.val().init);
        self.status.next =
            self.status.val().replace_bit(self.at.done.val().index(), self.report.val().done);

        self.registers.value.next = self.window_page.value.val()
            | self.first.value.val()
            | self.length.value.val()
            | self.divider.value.val()
            | self.pulse.value.val()
            | self.settle.value.val()
            | self.timeout.value.val();
        if self.access.val().address == self.map.identity.val() {
            self.registers.value.next = self.fixed.identity.val();
        } else if self.access.val().address == self.map.geometry.val() {
            self.registers.value.next = self.geometry.val();
        } else if self.access.val().address == self.map.status.val() {
            self.registers.value.next = self.status.val();
        } else if self.access.val().address == self.map.command.val() {
            self.registers.value.next = self.last.q.val() | self.fixed.key.val();
        }
    }
}
