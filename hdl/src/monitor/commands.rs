//! Latches the host's commands, and issues each when the counter behind the event FIFO is idle.

use hsc_regmap::code::{self, opcode};
use hsc_regmap::reg::{STAT_ENTRIES, command, init, mode, settings};
use rust_hdl::prelude::*;

use crate::constants;
use crate::counter::Orders;
use crate::register_bus::{Access, Setting};

constants! {
    struct Map {
        command: 15 = command::OFFSET / 4,
        settings: 15 = settings::OFFSET / 4,
        key: 32 = command::KEY.put(code::KEY),
        key_mask: 32 = command::KEY.mask(),
        first_counter: 16 = 1_u8,
        all_counters: 16 = u16::MAX,
    }
}

constants! {
    struct Places {
        opcode: 5 = command::OPCODE.lsb,
        sequence: 5 = command::SEQUENCE.lsb,
        argument: 5 = command::ARGUMENT.lsb,
        init: 5 = settings::INIT.lsb,
        mode: 5 = settings::MODE.lsb,
        enable: 5 = settings::INIT.lsb + init::ENABLE.lsb,
        staged_enable: 5 = init::ENABLE.lsb,
        aligned: 5 = settings::MODE.lsb + mode::ALIGNED.lsb,
        split: 5 = settings::MODE.lsb + mode::SPLIT.lsb,
        staged_split: 5 = mode::SPLIT.lsb,
    }
}

constants! {
    struct Opcodes {
        reset: 8 = opcode::RESET,
        init: 8 = opcode::INIT,
        swap_all: 8 = opcode::SWAP_ALL,
        global: 8 = opcode::GLOBAL,
        swap_counter: 8 = opcode::SWAP_COUNTER,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Progress {
    Ready,
    /// Looks at the opcode.
    Taken,
    /// For the events ahead of the command, and their records.
    Waiting,
    Issuing,
    /// For the command's own records.
    Finishing,
}

/// The `command`, `init`, `mode` and `settings` registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Commands {
    pub clock: Signal<In, Clock>,
    /// The reset pin.
    pub reset: Signal<In, Bit>,
    /// Resets the rest of the monitor: one clock after the pin, or on the RESET command.
    pub clear: Signal<Out, Bit>,
    pub access: Signal<In, Access>,
    pub value: Signal<Out, Bits<32>>,
    pub pending: Signal<Out, Bit>,
    /// What the command asks for, for as long as it is pending. `enable` always says whether the
    /// monitor is enabled once it has acted.
    pub wanted: Signal<Out, Orders>,
    /// No event is ahead of the command, and the counter that takes `orders` is idle.
    pub quiet: Signal<In, Bit>,
    pub orders: Signal<Out, Orders>,
    /// FRL_map counts in that counter's place, so `orders` leaves it disabled.
    pub replaced: Signal<In, Bit>,
    /// The counters that take `wanted` in their own time have finished with it.
    pub others_done: Signal<In, Bit>,
    /// The last reset has not finished, so only another is taken.
    pub wiping: Signal<In, Bit>,

    progress: DFF<Progress>,
    last: DFF<Bits<32>>,
    applied: DFF<Bits<32>>,
    /// The enable bit of `applied`, a clock sooner: a tap needs it as soon as `pending` rises.
    enabling: DFF<Bit>,
    clearing: DFF<Bit>,
    issue_init: DFF<Bit>,
    issue_swap_all: DFF<Bit>,
    issue_swap_static: DFF<Bits<STAT_ENTRIES>>,
    issue_global: DFF<Bit>,
    staged_init: Setting,
    staged_mode: Setting,
    operation: Signal<Local, Bits<8>>,
    argument: Signal<Local, Bits<4>>,
    sequence: Signal<Local, Bits<8>>,
    previous: Signal<Local, Bits<8>>,
    in_sequence: Signal<Local, Bit>,
    asked: Signal<Local, Bits<8>>,
    asks_reset: Signal<Local, Bit>,
    map: Map,
    at: Places,
    opcode: Opcodes,
}

impl Commands {
    pub fn new() -> Self {
        Self {
            staged_init: Setting::new(init::REGISTER),
            staged_mode: Setting::new(mode::REGISTER),
            ..Self::default()
        }
    }
}

impl Logic for Commands {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, progress, last, applied, enabling, clearing);
        dff_setup!(self, clock, issue_init, issue_swap_all, issue_swap_static, issue_global);
        clock!(self, clock, staged_init, staged_mode);
        self.staged_init.reset.next = self.clearing.q.val();
        self.staged_init.access.next = self.access.val();
        self.staged_mode.reset.next = self.clearing.q.val();
        self.staged_mode.access.next = self.access.val();

        self.clear.next = self.clearing.q.val();
        self.pending.next = self.progress.q.val() != Progress::Ready;
        self.orders.next.init = self.issue_init.q.val();
        self.orders.next.swap_all = self.issue_swap_all.q.val();
        self.orders.next.swap_static = self.issue_swap_static.q.val();
        self.argument.next = self.last.q.val().get_bits::<4>(self.at.argument.val().index());
        self.orders.next.global.valid = self.issue_global.q.val();
        self.orders.next.global.number = self.argument.val();
        self.orders.next.enable = self.applied.q.val().get_bit(self.at.enable.val().index());
        self.orders.next.settings.word = self.applied.q.val() >> self.at.init.val();
        self.orders.next.settings.aligned =
            self.applied.q.val().get_bit(self.at.aligned.val().index());
        self.orders.next.settings.split = self.applied.q.val().get_bit(self.at.split.val().index());

        self.operation.next = self.last.q.val().get_bits::<8>(self.at.opcode.val().index());
        self.wanted.next = self.orders.val();
        self.wanted.next.enable = self.enabling.q.val();
        self.wanted.next.init = self.operation.val() == self.opcode.init.val();
        self.wanted.next.swap_all = self.operation.val() == self.opcode.swap_all.val();
        self.wanted.next.global.valid = self.operation.val() == self.opcode.global.val();
        self.wanted.next.swap_static = 0.into();
        if self.wanted.val().swap_all {
            self.wanted.next.swap_static = self.map.all_counters.val();
        } else if self.operation.val() == self.opcode.swap_counter.val() {
            self.wanted.next.swap_static = self.map.first_counter.val() << self.argument.val();
        }
        if self.progress.q.val() == Progress::Taken {
            self.wanted.next.settings.word = self.staged_init.word.val();
            self.wanted.next.settings.split =
                self.staged_mode.word.val().get_bit(self.at.staged_split.val().index());
        }
        if self.replaced.val() {
            self.orders.next.settings.word = self
                .orders
                .val()
                .settings
                .word
                .replace_bit(self.at.staged_enable.val().index(), false);
        }

        self.issue_init.d.next = false;
        self.issue_swap_all.d.next = false;
        self.issue_swap_static.d.next = 0.into();
        self.issue_global.d.next = false;
        match self.progress.q.val() {
            Progress::Ready => {}
            Progress::Taken => {
                self.progress.d.next = Progress::Waiting;
                if self.wanted.val().init {
                    self.applied.d.next = (self.staged_init.word.val() << self.at.init.val())
                        | (self.staged_mode.word.val() << self.at.mode.val());
                }
            }
            Progress::Waiting => {
                if self.quiet.val() {
                    self.progress.d.next = Progress::Issuing;
                    self.issue_init.d.next = self.wanted.val().init;
                    self.issue_swap_all.d.next = self.wanted.val().swap_all;
                    self.issue_global.d.next = self.wanted.val().global.valid;
                    self.issue_swap_static.d.next = self.wanted.val().swap_static;
                }
            }
            Progress::Issuing => self.progress.d.next = Progress::Finishing,
            Progress::Finishing => {
                if self.quiet.val() && self.others_done.val() {
                    self.progress.d.next = Progress::Ready;
                }
            }
        }

        self.sequence.next = self.access.val().data.get_bits::<8>(self.at.sequence.val().index());
        self.previous.next = self.last.q.val().get_bits::<8>(self.at.sequence.val().index());
        // One more, without a carry chain: bit 0 flips, and each bit above one that falls.
        self.in_sequence.next = (self.sequence.val() ^ self.previous.val())
            == (((self.previous.val() & !self.sequence.val()) << 1) | 1);
        self.asked.next = self.access.val().data.get_bits::<8>(self.at.opcode.val().index());
        self.asks_reset.next = self.asked.val() == self.opcode.reset.val();
        self.clearing.d.next = self.reset.val();
        self.value.next = self.staged_init.value.val() | self.staged_mode.value.val();
        if self.access.val().address == self.map.settings.val() {
            self.value.next = self.applied.q.val();
        }
        if self.access.val().address == self.map.command.val() {
            self.value.next = self.last.q.val() | self.map.key.val();
            if self.access.val().keyed
                && self.in_sequence.val()
                && (self.asks_reset.val() || !(self.pending.val() || self.wiping.val()))
            {
                self.last.d.next = self.access.val().data & !self.map.key_mask.val();
                self.progress.d.next = Progress::Taken;
                self.clearing.d.next = self.reset.val() || self.asks_reset.val();
                if self.asked.val() == self.opcode.init.val() {
                    self.enabling.d.next =
                        self.staged_init.word.val().get_bit(self.at.staged_enable.val().index());
                }
            }
        }

        if self.clearing.q.val() {
            self.progress.d.next = Progress::Ready;
            self.applied.d.next = 0.into();
            self.enabling.d.next = false;
            self.issue_init.d.next = false;
            self.issue_swap_all.d.next = false;
            self.issue_swap_static.d.next = 0.into();
            self.issue_global.d.next = false;
        }
        if self.reset.val() {
            self.last.d.next = 0.into();
        }
    }
}
