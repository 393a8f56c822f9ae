//! The model's register block.

use hsc_host::{Bus, BusError, Totals};
use hsc_regmap::code::{self, KEY, TOTAL_BITS, opcode};
use hsc_regmap::reg::{self, command, ring_read, ring_write, settings, snapshot, status};

use super::Model;
use super::map::Map;
use super::ring::word_of;
use super::stat::Static;

/// What the host has written, and a reset clears.
#[derive(Clone, Debug, Default)]
pub(super) struct Registers {
    pub init: u32,
    pub mode: u32,
    pub interrupt_enable: u32,
    ring_threshold: u32,
    snapshot_sequence: u32,
    snapshot: Totals,
    static_lost: u64,
}

impl Model {
    pub(super) fn interrupt_status(&self) -> u32 {
        let filled = u32::from(self.ring.unread()) > self.registers.ring_threshold;
        let overflow = self.stat.as_ref().is_some_and(Static::interrupt);
        reg::interrupt_status::RING.put(filled.into())
            | reg::interrupt_status::OVERFLOW.put(overflow.into())
    }

    fn status(&self) -> u32 {
        // Events and commands wait only behind a record that waits.
        let map_busy = self.map.as_ref().is_some_and(Map::is_busy);
        status::IDLE.put((!self.is_blocked() && !map_busy).into())
            | status::COMMAND_PENDING.put(self.pending.is_some().into())
            | status::RING_FULL.put(self.ring.is_full().into())
            | status::FIFO_FULL.put((self.fifo_room() == 0).into())
            | status::FIFO_BUSY.put((!self.fifo.is_empty()).into())
            | status::DYNAMIC_BUSY.put(self.ring.is_blocked().into())
            | status::STATIC_BUSY.put(self.is_stat_blocked().into())
            | status::MAP_BUSY.put(map_busy.into())
            | status::SWEEPING.put(self.map.as_ref().is_some_and(Map::is_sweeping).into())
    }

    fn read_word(&self, offset: u32) -> u32 {
        let registers = &self.registers;
        match offset {
            reg::identity::OFFSET => code::IDENTITY,
            reg::version::OFFSET => code::VERSION,
            reg::capability::OFFSET => self.build.capability(),
            reg::geometry::OFFSET => self.build.geometry(),
            status::OFFSET => self.status(),
            command::OFFSET => command::KEY.put(KEY) | self.command,
            reg::init::OFFSET => registers.init,
            reg::mode::OFFSET => registers.mode,
            ring_write::OFFSET => {
                ring_write::KEY.put(KEY) | ring_write::POINTER.put(self.ring.write_pointer().into())
            }
            ring_read::OFFSET => {
                ring_read::KEY.put(KEY) | ring_read::POINTER.put(self.ring.read_pointer().into())
            }
            reg::ring_threshold::OFFSET => registers.ring_threshold,
            reg::interrupt_enable::OFFSET => registers.interrupt_enable,
            reg::interrupt_status::OFFSET => self.interrupt_status(),
            settings::OFFSET => {
                let taken = self.dynamic.settings();
                settings::INIT.put(taken.init.pack()) | settings::MODE.put(taken.mode())
            }
            snapshot::OFFSET => {
                snapshot::KEY.put(KEY) | snapshot::SEQUENCE.put(registers.snapshot_sequence)
            }
            _ => self.read_array(offset).unwrap_or(0),
        }
    }

    fn read_array(&self, offset: u32) -> Option<u32> {
        if let Some(index) = reg::ring::REGISTER.index_of(offset) {
            return self.ring.ram().get(index as usize).copied();
        }
        if let Some(index) = reg::live::REGISTER.index_of(offset) {
            let record = self.dynamic.live((index / reg::LIVE_STRIDE) as usize);
            return Some(word_of(record, index % reg::LIVE_STRIDE));
        }
        if let Some(word) = self.stat.as_ref().and_then(|stat| stat.read(offset)) {
            return Some(word);
        }
        if let Some(word) = self.map.as_ref().and_then(|map| map.read(offset)) {
            return Some(word);
        }
        let Totals { seen, counted, filtered, lost } = self.registers.snapshot;
        let totals = [
            (reg::seen::REGISTER, seen),
            (reg::counted::REGISTER, counted),
            (reg::filtered::REGISTER, filtered),
            (reg::lost::REGISTER, lost),
            (reg::static_lost::REGISTER, self.registers.static_lost),
        ];
        totals.iter().find_map(|(register, total)| {
            Some(word_of(u128::from(total % (1 << TOTAL_BITS)), register.index_of(offset)?))
        })
    }

    fn write_word(&mut self, offset: u32, word: u32) {
        let registers = &mut self.registers;
        match offset {
            reg::init::OFFSET => registers.init = word & reg::init::REGISTER.mask(),
            reg::mode::OFFSET => registers.mode = word & reg::mode::REGISTER.mask(),
            reg::ring_threshold::OFFSET => {
                registers.ring_threshold = reg::ring_threshold::RECORDS.get(word);
            }
            reg::interrupt_enable::OFFSET => {
                registers.interrupt_enable = word & reg::interrupt_enable::REGISTER.mask();
            }
            snapshot::OFFSET if snapshot::KEY.get(word) == KEY => {
                let sequence = snapshot::SEQUENCE.get(word);
                if sequence != registers.snapshot_sequence {
                    registers.snapshot_sequence = sequence;
                    registers.snapshot = self.totals;
                    registers.static_lost = self.stat.as_ref().map_or(0, |stat| stat.lost);
                }
            }
            ring_read::OFFSET if ring_read::KEY.get(word) == KEY => {
                self.ring.free_up_to(ring_read::POINTER.get(word) as u16);
            }
            command::OFFSET if command::KEY.get(word) == KEY => self.take_command(word),
            _ => {
                if let Some(stat) = &mut self.stat {
                    stat.write(offset, word, self.dynamic.settings().init.enable());
                }
                if let Some(map) = &mut self.map {
                    map.write(offset, word);
                }
            }
        }
        self.advance();
    }

    fn take_command(&mut self, word: u32) {
        let next = command::SEQUENCE.put(command::SEQUENCE.get(self.command) + 1);
        if word & command::SEQUENCE.mask() != next {
            return;
        }
        match command::OPCODE.get(word) {
            opcode::RESET => self.reset(),
            _ if self.pending.is_some() => return,
            _ => self.begin(word),
        }
        self.command = word;
    }
}

impl Bus for Model {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let in_ring = reg::ring::REGISTER.index_of(offset).map(|start| start as usize);
        match in_ring.and_then(|start| self.ring.ram().get(start..start + words.len())) {
            Some(records) => words.copy_from_slice(records),
            None => {
                for (word, offset) in words.iter_mut().zip(offsets_from(offset)) {
                    *word = self.read_word(offset);
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        for (&word, offset) in words.iter().zip(offsets_from(offset)) {
            self.write_word(offset, word);
        }
        Ok(())
    }
}

fn offsets_from(first: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(first), |offset| Some(offset.saturating_add(4)))
}
