//! The host's end of the ring.

use std::collections::BTreeMap;
use std::time::Instant;

use hsc_regmap::code::KEY;
use hsc_regmap::reg::{STAT_ENTRIES, ring, ring_read, ring_write};

use super::link;
use crate::run::Run;
use crate::{Bus, Capabilities, DriverError, Record, RecordSink};

#[derive(Debug, Default)]
pub(super) struct RingReader {
    /// The records that a sink has taken, modulo 65536.
    delivered: u16,
    /// What the device knows of that. It lags after a failed write, and no record comes twice.
    freed: u16,
    /// A damaged write has freed records that no sink has yet, so the monitor may overwrite them.
    exposed: bool,
    /// Each static counter's sum over the records that a sink has taken.
    pub static_totals: [u64; STAT_ENTRIES],
    /// The sum of the counts in the records of FRL_dyn and FRL_map that a sink has taken.
    pub recorded: u64,
    /// The same for each source, if the monitor has named taps.
    pub by_source: BTreeMap<u16, u64>,
    /// The records that were waiting at the last drain, and when the last had crossed the link.
    pub fill: u32,
    pub fetched_at: Option<Instant>,
    /// The records that no sink has yet, up to the last of a sweep.
    pub owed: u32,
    words: Vec<u32>,
    run: Run,
}

impl RingReader {
    /// Goes on where the device's read pointer stands.
    pub fn resume(bus: &mut impl Bus) -> Result<Self, DriverError> {
        let pointer = ring_read::POINTER.get(link::read(bus, &ring_read::REGISTER)?) as u16;
        Ok(Self { delivered: pointer, freed: pointer, ..Self::default() })
    }

    /// `confirm` may refuse records once they are fetched, before the sink has them.
    pub fn drain<B: Bus>(
        &mut self,
        bus: &mut B,
        capabilities: &Capabilities,
        most: u32,
        sink: &mut dyn RecordSink,
        confirm: impl FnOnce(&mut B) -> Result<(), DriverError>,
    ) -> Result<usize, DriverError> {
        self.fill = self.waiting(bus, capabilities.ring_depth)?;
        let wanted = self.fill.min(most);
        if wanted > 0 {
            let first = u32::from(self.delivered) % capabilities.ring_depth;
            let before_the_end = wanted.min(capabilities.ring_depth - first);
            self.words.clear();
            self.fetch(bus, capabilities, first, before_the_end)?;
            self.fetch(bus, capabilities, 0, wanted - before_the_end)?;
            self.fetched_at = Some(Instant::now());
            confirm(bus)?;
            self.deliver(capabilities, sink)?;
        }
        if self.freed != self.delivered || self.exposed {
            self.free(bus)?;
        }
        Ok(wanted as usize)
    }

    /// Counts the records that are in the ring now as [`owed`](Self::owed).
    pub fn note_owed(&mut self, bus: &mut impl Bus, of: &Capabilities) -> Result<(), DriverError> {
        self.waiting(bus, of.ring_depth).map(|waiting| self.owed = waiting)
    }

    /// Gives the sink the words that were fetched. No run that it has taken comes again.
    fn deliver(&mut self, of: &Capabilities, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        let mut profile = of.profile;
        profile.record = of.record_format;
        let mut words = &self.words[..];
        while !words.is_empty() {
            words = self.run.unpack(words, &profile).map_err(|cause| {
                let slot = (u32::from(self.delivered) + self.run.len() as u32) % of.ring_depth;
                DriverError::Record { offset: offset_of(slot, of), cause }
            })?;
            self.run.give(sink)?;
            self.delivered = self.delivered.wrapping_add(self.run.len() as u16);
            self.owed = self.owed.saturating_sub(self.run.len() as u32);
            self.recorded = self.recorded.saturating_add(self.run.counted());
            if of.has_named_taps {
                self.run.count_by_source(&mut self.by_source);
            }
            for record in self.run.records.iter().filter_map(Record::as_static) {
                self.static_totals[record.counter.get()] += u64::from(record.count);
            }
        }
        Ok(())
    }

    /// The records that no sink has taken, which can be `most` at most.
    fn waiting(&self, bus: &mut impl Bus, most: u32) -> Result<u32, DriverError> {
        let mut read = 0;
        // A link with no checksum confirms a moving pointer, but not the bits beside it.
        for _ in 0..2 {
            read = link::read(bus, &ring_write::REGISTER)?;
            let waiting = (ring_write::POINTER.get(read) as u16).wrapping_sub(self.delivered);
            if ring_write::KEY.get(read) == KEY && u32::from(waiting) <= most {
                return Ok(waiting.into());
            }
        }
        Err(DriverError::Implausible { register: ring_write::REGISTER.name, read })
    }

    fn free(&mut self, bus: &mut impl Bus) -> Result<(), DriverError> {
        let wanted = u32::from(self.delivered);
        let word = ring_read::KEY.put(KEY) | ring_read::POINTER.put(wanted);
        let pointer = match link::write(bus, &ring_read::REGISTER, word) {
            // A flipped bit has taken the pointer too far, and it cannot go back.
            Err(DriverError::WriteIgnored { read, .. })
                if is_one_bit_ahead(ring_read::POINTER.get(read), wanted) =>
            {
                ring_read::POINTER.get(read)
            }
            outcome => outcome.map(|()| wanted)?,
        };
        (self.freed, self.exposed) = (pointer as u16, pointer != wanted);
        Ok(())
    }

    fn fetch(
        &mut self,
        bus: &mut impl Bus,
        of: &Capabilities,
        first: u32,
        count: u32,
    ) -> Result<(), DriverError> {
        if count == 0 {
            return Ok(());
        }
        let before = self.words.len();
        self.words.resize(before + count as usize * of.record_format.words, 0);
        bus.read(offset_of(first, of), &mut self.words[before..])?;
        if self.exposed {
            // The monitor must not have come round to these records yet.
            self.waiting(bus, of.ring_depth - 1)?;
        }
        Ok(())
    }
}

fn offset_of(slot: u32, of: &Capabilities) -> u32 {
    ring::OFFSET + 4 * of.record_format.words as u32 * slot
}

fn is_one_bit_ahead(pointer: u32, wanted: u32) -> bool {
    pointer > wanted && (pointer ^ wanted).is_power_of_two()
}
