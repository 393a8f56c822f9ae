//! The driver's calls for FRL_stat.

use hsc_regmap::code::opcode;
use hsc_regmap::reg::{
    self, STAT_ENTRIES, interrupt_enable, stat_live, stat_overflow, stat_overflow_seen,
};

use super::link;
use crate::stat::timer_words;
use crate::{Bus, Driver, DriverError, RecordSink, StatIndex, StaticTables, TableWord, Timer};

/// A static counter as it stands in the monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveCounter {
    /// The events since it was last swapped out.
    pub count: u16,
    /// Whether it is on.
    pub on: bool,
}

/// The overflows behind one interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overflows {
    /// How many there were, modulo 65536.
    pub number: u16,
    /// The counter that overflowed last. The records name the others.
    pub last: StatIndex,
}

impl<B: Bus> Driver<B> {
    /// Replaces all of FRL_stat's tables and its timer, and verifies them.
    ///
    /// What was counted before goes to `sink` first, and the [totals](Self::static_totals) start
    /// again from zero. The monitor is left disabled: [`configure`](Self::configure) starts it.
    pub fn load_static(
        &mut self,
        tables: &StaticTables,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        self.require_static()?;
        let words = tables.pack(&self.capabilities.profile)?;
        self.finish(sink)?;
        self.ring.static_totals = [0; STAT_ENTRIES];
        self.write_table(&words)?;

        // Writing `stat_enable` also sets a counter's state. If that write was dropped and the
        // register held the same word already, only the state shows it.
        let enables = words.iter().filter(|word| word.register.offset == reg::stat_enable::OFFSET);
        let mut attempts = 0..link::ATTEMPTS;
        loop {
            let live = self.live_counters()?;
            let stale: Vec<TableWord> = (enables.clone().zip(live).zip(tables.counters))
                .filter(|((_, live), control)| live.on != control.enable.is_none())
                .map(|((word, _), _)| *word)
                .collect();
            let Some(&TableWord { register, word, .. }) = stale.first() else { return Ok(()) };
            if attempts.next().is_none() {
                let register = register.name;
                return Err(DriverError::WriteIgnored { register, written: word, read: word });
            }
            self.write_table(&stale)?;
        }
    }

    /// Sets the timer, or with `None` stops it. The monitor must be disabled.
    pub fn set_timer(&mut self, timer: Option<Timer>) -> Result<(), DriverError> {
        self.require_static()?;
        if self.settings()?.init.enable() {
            return Err(DriverError::Enabled);
        }
        self.write_table(&timer_words(timer))
    }

    /// Whether the timer has dropped ticks since the reset, behind a ring that stayed full.
    /// Counters that depend on it are then not exact.
    pub fn timer_overrun(&mut self) -> Result<bool, DriverError> {
        self.require_static()?;
        let word = link::read(&mut self.bus, &stat_overflow::REGISTER)?;
        Ok(stat_overflow::TIMER_OVERRUN.is_set(word))
    }

    /// Raises a global event, after every event that has arrived. A disabled monitor ignores it.
    pub fn raise_global(
        &mut self,
        global: StatIndex,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        self.require_static()?;
        self.command(opcode::GLOBAL, global.get() as u32, sink)
    }

    /// Swaps one static counter out, drains the ring, and returns that counter's total.
    pub fn swap_counter(
        &mut self,
        counter: StatIndex,
        sink: &mut dyn RecordSink,
    ) -> Result<u64, DriverError> {
        self.require_static()?;
        self.command(opcode::SWAP_COUNTER, counter.get() as u32, sink)?;
        self.drain(sink)?;
        Ok(self.ring.static_totals[counter.get()])
    }

    /// Each static counter's sum over the records that this driver has delivered since the last
    /// reset or load. After a [`flush`](Self::flush) that is all that it has counted.
    pub fn static_totals(&self) -> [u64; STAT_ENTRIES] {
        self.ring.static_totals
    }

    /// The static counters, without swapping them out. Under traffic each is from another clock.
    pub fn live_counters(&mut self) -> Result<[LiveCounter; STAT_ENTRIES], DriverError> {
        self.require_static()?;
        let mut words = [0; STAT_ENTRIES];
        self.bus.read(stat_live::OFFSET, &mut words)?;
        if words.contains(&u32::MAX) {
            return Err(DriverError::Absent { register: stat_live::REGISTER.name });
        }
        Ok(words.map(|word| LiveCounter {
            count: stat_live::COUNT.get(word) as u16,
            on: stat_live::ON.is_set(word),
        }))
    }

    /// Chooses whether a static counter's overflow raises the interrupt line.
    pub fn set_overflow_interrupt(&mut self, enabled: bool) -> Result<(), DriverError> {
        self.require_static()?;
        self.enable_interrupt(interrupt_enable::OVERFLOW, enabled)
    }

    /// Serves the overflow interrupt, if it stands: drains the ring, then clears the interrupt.
    /// An overflow during the call keeps it standing.
    pub fn take_overflows(
        &mut self,
        sink: &mut dyn RecordSink,
    ) -> Result<Option<Overflows>, DriverError> {
        self.require_static()?;
        let word = link::read(&mut self.bus, &stat_overflow::REGISTER)?;
        let seen = link::read(&mut self.bus, &stat_overflow_seen::REGISTER)?;
        let written = stat_overflow::OVERFLOWS.get(word);
        let number = written.wrapping_sub(stat_overflow_seen::OVERFLOWS.get(seen)) as u16;
        if number == 0 {
            return Ok(None);
        }
        self.drain(sink)?;
        let seen = stat_overflow_seen::OVERFLOWS.put(written);
        link::write(&mut self.bus, &stat_overflow_seen::REGISTER, seen)?;
        Ok(Some(Overflows { number, last: StatIndex::in_field(stat_overflow::INDEX, word.into()) }))
    }

    pub(super) fn require_static(&self) -> Result<(), DriverError> {
        if self.capabilities.monitors.has_static() { Ok(()) } else { Err(DriverError::NoStatic) }
    }

    /// Writes words, and again those that do not read back.
    pub(super) fn write_table(&mut self, words: &[TableWord]) -> Result<(), DriverError> {
        let mut wrong: Vec<(TableWord, u32)> = words.iter().map(|&word| (word, 0)).collect();
        for _ in 0..link::ATTEMPTS {
            for (entry, _) in &wrong {
                self.bus.write(entry.offset(), &[entry.word])?;
            }
            for (entry, read) in &mut wrong {
                self.bus.read(entry.offset(), std::slice::from_mut(read))?;
            }
            // All ones is a legitimate word here, so another register has to tell a removed card.
            self.status()?;
            wrong.retain(|(entry, read)| entry.word != *read);
            if wrong.is_empty() {
                return Ok(());
            }
        }
        let (TableWord { register, word, .. }, read) = wrong[0];
        Err(DriverError::WriteIgnored { register: register.name, written: word, read })
    }
}
