//! The host's end of the ring.

use hsc_regmap::code::KEY;
use hsc_regmap::reg::{STAT_ENTRIES, ring, ring_read, ring_write};

use super::link;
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
    /// The sum of the counts in FRL_dyn's records that a sink has taken.
    pub recorded: u64,
    words: Vec<u32>,
    records: Vec<Record>,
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
        sink: &mut dyn RecordSink,
        confirm: impl FnOnce(&mut B) -> Result<(), DriverError>,
    ) -> Result<usize, DriverError> {
        let waiting = self.waiting(bus, capabilities.ring_depth)?;
        let written = self.delivered.wrapping_add(waiting as u16);
        if waiting > 0 {
            let first = u32::from(self.delivered) % capabilities.ring_depth;
            let before_the_end = waiting.min(capabilities.ring_depth - first);
            self.records.clear();
            self.fetch(bus, *capabilities, first, before_the_end)?;
            self.fetch(bus, *capabilities, 0, waiting - before_the_end)?;
            confirm(bus)?;
            sink.accept(&self.records)?;
            self.delivered = written;
            for record in &self.records {
                match record {
                    Record::Dynamic(range) => self.recorded += u64::from(range.count),
                    Record::Static(it) => {
                        self.static_totals[it.counter.get()] += u64::from(it.count)
                    }
                }
            }
        }
        if self.freed != self.delivered || self.exposed {
            self.free(bus)?;
        }
        Ok(waiting as usize)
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
        Capabilities { mut profile, record_format, ring_depth, .. }: Capabilities,
        first: u32,
        count: u32,
    ) -> Result<(), DriverError> {
        if count == 0 {
            return Ok(());
        }
        profile.record = record_format;
        let size = record_format.words;
        let offset_of = |slot: u32| ring::OFFSET + 4 * size as u32 * slot;
        self.words.resize(count as usize * size, 0);
        bus.read(offset_of(first), &mut self.words)?;
        if self.exposed {
            // The monitor must not have come round to these records yet.
            self.waiting(bus, ring_depth - 1)?;
        }
        let before = self.records.len();
        Record::unpack_all(&self.words, &profile, &mut self.records).map_err(|cause| {
            let slot = first + (self.records.len() - before) as u32;
            DriverError::Record { offset: offset_of(slot), cause }
        })
    }
}

fn is_one_bit_ahead(pointer: u32, wanted: u32) -> bool {
    pointer > wanted && (pointer ^ wanted).is_power_of_two()
}
