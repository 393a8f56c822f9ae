//! Notices that a monitor was reset behind the driver's back.
//!
//! No register counts resets. But every reset and reload clears `snapshot`'s sequence, and either
//! leaves a word in `command` that is not this driver's. Both are read before one is written, so
//! each covers the moment in which the other is overwritten.

use hsc_regmap::code::opcode;
use hsc_regmap::reg::{command, snapshot};

use super::{RingReader, System, link};
use crate::{Bus, Capabilities, Driver, DriverError, Totals, totals};

/// A guard's snapshots are numbered from here up, far from those that follow a reset.
const FIRST_MARK: u32 = 0x80;

/// What this driver left in the monitor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guard {
    /// The last command. Until a write is confirmed it is not known.
    pub command: Option<u32>,
    /// Its snapshots take turns between this even number and the next.
    mark: u32,
    totals: Totals,
    /// Whether another program's change of the settings is a failure too.
    exclusive: bool,
    /// Kept, because the signs of a reset can fade.
    was_reset: bool,
}

fn next_snapshot(mark: u32, last: u32) -> u32 {
    mark + u32::from(last == mark)
}

impl Guard {
    pub fn check(&mut self, bus: &mut impl Bus) -> Result<(), DriverError> {
        let found = self.look(bus, false);
        self.remember(found)
    }

    /// Checks after a snapshot, and takes its totals as the latest.
    fn check_totals(&mut self, bus: &mut impl Bus, now: Totals) -> Result<(), DriverError> {
        let found = self.look(bus, true).and_then(|()| self.take_totals(now));
        self.remember(found)
    }

    fn remember(&mut self, found: Result<(), DriverError>) -> Result<(), DriverError> {
        self.was_reset |= matches!(found, Err(DriverError::Reset));
        found
    }

    fn take_totals(&mut self, now: Totals) -> Result<(), DriverError> {
        // A total that wraps moves a little way on. One that falls seems to go most of the way round.
        let Totals { seen, counted, filtered, lost } = now.since(&self.totals);
        if [seen, counted, filtered, lost].iter().any(|&step| step > totals::MOST / 2) {
            return Err(DriverError::Reset);
        }
        self.totals = now;
        Ok(())
    }

    fn look(&mut self, bus: &mut impl Bus, just_marked: bool) -> Result<(), DriverError> {
        let found = link::read(bus, &command::REGISTER)?;
        let sequence = snapshot::SEQUENCE.get(link::read(bus, &snapshot::REGISTER)?);
        if self.was_reset || sequence < FIRST_MARK {
            return Err(DriverError::Reset);
        }
        if let Some(own) = self.command.filter(|&own| own != found) {
            let steps = command::SEQUENCE.get(found).wrapping_sub(command::SEQUENCE.get(own)) as u8;
            let mark_outlasted_it = sequence & !1 == self.mark && !just_marked;
            match command::OPCODE.get(found) {
                // No command has been taken since power-up.
                0 | opcode::RESET => return Err(DriverError::Reset),
                opcode::INIT if !mark_outlasted_it => return Err(DriverError::Reset),
                // One flush or global event takes nothing away. Among several, any may have.
                last if self.exclusive && (last == opcode::INIT || steps > 1) => {
                    return Err(DriverError::Commanded);
                }
                _ => {}
            }
        }
        self.command = Some(found);
        Ok(())
    }
}

impl<B: Bus> Driver<B> {
    /// Joins the monitor as it is now, gives its totals, and guards it until the next
    /// [`reset`](Self::reset). It writes only `snapshot`.
    ///
    /// Once anything else has reset or reloaded a guarded monitor, no record or total of it is
    /// delivered: calls fail, and [`blame`](Self::blame) gives [`DriverError::Reset`]. Call this
    /// again to go on.
    pub fn guard(&mut self) -> Result<Totals, DriverError> {
        let was_reset = self.guard.is_some_and(|guard| guard.was_reset);
        if was_reset {
            // A reload may have brought other taps, or none.
            self.system = System::default();
        }
        let totals = self.set_guard(false)?;
        if was_reset {
            self.capabilities = Capabilities::read(&mut self.bus)?;
            self.system = System::read(&mut self.bus, &self.capabilities)?;
            self.system.read_totals(&mut self.bus)?;
            self.ring = RingReader::resume(&mut self.bus)?;
        }
        Ok(totals)
    }

    /// With `exclusive`, calls also fail with [`DriverError::Commanded`].
    pub(super) fn set_guard(&mut self, exclusive: bool) -> Result<Totals, DriverError> {
        let found = link::read(&mut self.bus, &command::REGISTER)?;
        // A guard that another program sets after its own reset gets another mark.
        let mark = FIRST_MARK + 2 * (command::SEQUENCE.get(found) % 32);
        let totals = self.snapshot(|last| next_snapshot(mark, last))?;
        self.guard =
            Some(Guard { command: Some(found), mark, totals, exclusive, was_reset: false });
        Ok(totals)
    }

    pub(crate) fn drop_guard(&mut self) {
        self.guard = None;
    }

    /// A snapshot between two checks, or with no guard a plain one.
    pub(super) fn guarded_snapshot(&mut self) -> Result<Totals, DriverError> {
        let Some(Guard { mark, .. }) = self.guard else { return self.snapshot(|last| last + 1) };
        self.check_guard()?;
        let totals = self.snapshot(|last| next_snapshot(mark, last))?;
        self.guard.iter_mut().try_for_each(|guard| guard.check_totals(&mut self.bus, totals))?;
        Ok(totals)
    }

    /// The cause behind a call's failure. A reset of a guarded monitor can show first as a
    /// pointer that jumps, a write that is ignored, or totals that do not add up.
    pub fn blame(&mut self, error: DriverError) -> DriverError {
        if matches!(error, DriverError::Bus(_) | DriverError::Sink(_) | DriverError::Reset) {
            return error;
        }
        match self.check_guard() {
            Err(cause @ (DriverError::Reset | DriverError::Commanded)) => cause,
            _ => error,
        }
    }

    pub(super) fn check_guard(&mut self) -> Result<(), DriverError> {
        self.guard.as_mut().map_or(Ok(()), |guard| guard.check(&mut self.bus))
    }
}
