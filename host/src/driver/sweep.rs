//! Flushes and drains, whole or a piece at a time.

use std::time::{Duration, Instant};

use hsc_regmap::code::opcode;

use crate::{Bus, Driver, DriverError, RecordSink};

/// The fewest records that a drain asks for.
const LEAST_RECORDS: u32 = 4;
/// What a wait for a command drains between two looks: 90 ms at 115,200 baud.
const PIECE_WORDS: u32 = 256;

/// How far the last sweep has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Sweep {
    /// The monitor is at it.
    Running,
    /// Its records are in the ring, or delivered.
    #[default]
    Written,
}

impl<B: Bus> Driver<B> {
    /// Swaps every entry and counter out. Afterwards `sink` has every event that was counted before the call.
    ///
    /// FRL_map's sweep takes as long as the link needs for its records, and the wait does not
    /// time out while they come.
    pub fn flush(&mut self, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        self.command(opcode::SWAP_ALL, 0, sink)?;
        let task = "finish its sweep";
        let mut patience = self.patience(task).with_table(&self.capabilities);
        while self.capabilities.monitors.has_map() && self.status()?.sweeping {
            match self.drain(sink)? {
                0 => patience.spend()?,
                _ => patience.renew(),
            }
        }
        self.drain(sink).map(drop)
    }

    /// Starts a [`flush`](Self::flush) and does not wait for it. Go on with
    /// [`drain_for`](Self::drain_for) until [`is_swept`](Self::is_swept).
    pub fn start_sweep(&mut self, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        self.settle(Some(sink))?;
        self.issue(opcode::SWAP_ALL, 0, Some(sink))?;
        self.sweep = Sweep::Running;
        Ok(())
    }

    /// Whether every event that was counted before the last [`start_sweep`](Self::start_sweep)
    /// has been delivered.
    pub fn is_swept(&mut self) -> Result<bool, DriverError> {
        if self.sweep == Sweep::Running {
            let status = self.status()?;
            if status.command_pending || status.sweeping {
                return Ok(false);
            }
            self.ring.note_owed(&mut self.bus, &self.capabilities)?;
            self.sweep = Sweep::Written;
        }
        Ok(self.ring.owed == 0)
    }

    /// Gives `sink` the records that are in the ring now, frees them, and returns their number.
    pub fn drain(&mut self, sink: &mut dyn RecordSink) -> Result<usize, DriverError> {
        self.drain_at_most(u32::MAX, sink)
    }

    /// Like [`drain`](Self::drain), but takes only about as many records as the link carried in
    /// this time at the last call, and a few at least. A full ring takes seconds on a serial line.
    pub fn drain_for(
        &mut self,
        time: Duration,
        sink: &mut dyn RecordSink,
    ) -> Result<usize, DriverError> {
        let fitting = self.time_a_record.map_or(0.0, |each| time.div_duration_f64(each));
        let start = Instant::now();
        let records = self.drain_at_most((fitting as u32).max(LEAST_RECORDS), sink)?;
        if let Some(end) = self.ring.fetched_at.filter(|_| records > 0) {
            self.time_a_record = Some((end - start) / records as u32);
        }
        Ok(records)
    }

    /// The records that the ring held when it was last drained.
    pub fn ring_fill(&self) -> usize {
        self.ring.fill as usize
    }

    /// Makes room for a pending command. FRL_map keeps the ring full, and a drain of all its long
    /// records would hold the next command up.
    pub(super) fn make_room(&mut self, sink: &mut dyn RecordSink) -> Result<usize, DriverError> {
        match self.capabilities.monitors.has_map() {
            true => {
                self.drain_at_most(PIECE_WORDS / self.capabilities.record_format.words as u32, sink)
            }
            false => self.drain(sink),
        }
    }

    fn drain_at_most(
        &mut self,
        most: u32,
        sink: &mut dyn RecordSink,
    ) -> Result<usize, DriverError> {
        let confirm = |bus: &mut B| self.guard.as_mut().map_or(Ok(()), |guard| guard.check(bus));
        self.ring.drain(&mut self.bus, &self.capabilities, most, sink, confirm)
    }
}
