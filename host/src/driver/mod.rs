//! The one driver for every simulator and every board.

mod command;
mod error;
mod feed;
mod generator;
mod guard;
pub(crate) mod link;
mod map;
mod measurement;
mod patience;
mod ring;
mod stat;
mod state;
mod sweep;
mod system;
mod tap;

use std::time::Duration;

use hsc_regmap::Field;
use hsc_regmap::code::{KEY, opcode};
use hsc_regmap::reg::{self, interrupt_enable, settings, snapshot};

pub use error::DriverError;
pub use generator::generated_events;
use guard::Guard;
pub use measurement::Claim;
use patience::Patience;
use ring::RingReader;
pub use stat::{LiveCounter, Overflows};
pub use state::{Capabilities, Interrupts, Status};
use sweep::Sweep;
use system::System;
pub use system::SystemFault;

use crate::{Bus, Record, RecordSink, Settings, Totals, totals};

/// Drives one monitor.
///
/// Every write is read back and repeated if it was dropped, and every wait is bounded. Calls that
/// wait for the monitor take a sink, because it cannot get on while its ring is full.
#[derive(Debug)]
pub struct Driver<B> {
    bus: B,
    capabilities: Capabilities,
    system: System,
    ring: RingReader,
    guard: Option<Guard>,
    /// The totals that the measurement started from.
    at_start: Totals,
    static_lost_at_start: u64,
    sweep: Sweep,
    /// What the link took for each record in the last drain that was timed.
    time_a_record: Option<Duration>,
    timeout: Duration,
}

impl<B: Bus> Driver<B> {
    /// Identifies the device and learns its sizes. It writes nothing, and a monitor that is
    /// running goes on.
    pub fn probe(mut bus: B) -> Result<Self, DriverError> {
        let capabilities = Capabilities::read(&mut bus)?;
        let system = System::read(&mut bus, &capabilities)?;
        let ring = RingReader::resume(&mut bus)?;
        Ok(Self {
            bus,
            capabilities,
            system,
            ring,
            guard: None,
            at_start: Totals::default(),
            static_lost_at_start: 0,
            sweep: Sweep::default(),
            time_a_record: None,
            timeout: Duration::from_secs(1),
        })
    }

    /// What the monitor was built with.
    pub fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    /// The link to the monitor.
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the link back, and leaves the monitor as it is.
    pub fn into_bus(self) -> B {
        self.bus
    }

    /// Sets how long a wait lasts at least before it fails. The default is a second.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Disables the monitor and discards its entries, totals and unread records.
    pub fn reset(&mut self) -> Result<(), DriverError> {
        self.drop_guard();
        self.issue(opcode::RESET, 0, None)?;
        self.ring = RingReader::default();
        let mut patience = self.patience("finish its reset").with_table(&self.capabilities);
        while self.status()?.command_pending {
            patience.spend()?;
        }
        Ok(())
    }

    /// Applies new settings. What was counted under the old ones goes to `sink` first.
    ///
    /// FRL_dyn counts if it is fitted, and else FRL_map, in ranges of the same size.
    pub fn configure(
        &mut self,
        settings: Settings,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        self.capabilities.check(settings, None)?;
        self.finish(sink)?;
        self.take_settings(settings, None)
    }

    /// Stops counting. Entries and totals stay, so a [`flush`](Self::flush) can follow.
    pub fn disable(&mut self, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        self.settle(Some(sink))?;
        let present = self.settings()?;
        if !present.init.enable() {
            return Ok(());
        }
        let (init, map_mode) = (present.init.with_enable(false), self.map_mode()?);
        self.apply(Settings { init, ..present }, map_mode, Some(sink))
    }

    /// The four totals, all from one clock, and checked against the counting law.
    pub fn totals(&mut self) -> Result<Totals, DriverError> {
        self.guarded_snapshot()
    }

    fn snapshot(&mut self, next: impl FnOnce(u32) -> u32) -> Result<Totals, DriverError> {
        let last = snapshot::SEQUENCE.get(link::read(&mut self.bus, &snapshot::REGISTER)?);
        let word = snapshot::KEY.put(KEY) | snapshot::SEQUENCE.put(next(last));
        link::write(&mut self.bus, &snapshot::REGISTER, word)?;
        let totals = Totals {
            seen: self.total(&reg::seen::REGISTER)?,
            counted: self.total(&reg::counted::REGISTER)?,
            filtered: self.total(&reg::filtered::REGISTER)?,
            lost: self.total(&reg::lost::REGISTER)?,
        };
        self.system.read_totals(&mut self.bus)?;
        if totals.is_balanced() { Ok(totals) } else { Err(DriverError::Law(totals)) }
    }

    /// The records that a flush would write now, in slot order. The entries stay.
    ///
    /// They can be read only while the monitor is idle: under traffic, or behind a full ring, the
    /// call fails with [`DriverError::Busy`].
    pub fn live_entries(&mut self) -> Result<Vec<Record>, DriverError> {
        let profile = self.capabilities.profile;
        if !self.capabilities.monitors.has_dynamic() {
            return Ok(Vec::new());
        }
        let stride = reg::LIVE_STRIDE as usize;
        let mut words = vec![0; profile.entries * stride];
        self.read_while_idle(reg::live::OFFSET, &mut words)?;
        let offsets = (reg::live::OFFSET..).step_by(4 * stride);
        (words.chunks_exact(stride).zip(offsets))
            .filter(|(slot, _)| slot.iter().any(|&word| word != 0))
            .map(|(slot, offset)| {
                Record::unpack(&slot[..profile.record.words], &profile)
                    .map_err(|cause| DriverError::Record { offset, cause })
            })
            .collect()
    }

    /// The settings that the monitor last took.
    pub fn settings(&mut self) -> Result<Settings, DriverError> {
        let word = link::read(&mut self.bus, &settings::REGISTER)?;
        Ok(Settings::unpack(settings::INIT.get(word), settings::MODE.get(word)))
    }

    /// What the monitor is doing.
    pub fn status(&mut self) -> Result<Status, DriverError> {
        link::read(&mut self.bus, &reg::status::REGISTER).map(Status::unpack)
    }

    /// Raises the interrupt line while the ring holds more than `threshold` unread records, or
    /// with `None` never.
    pub fn set_ring_interrupt(&mut self, threshold: Option<u16>) -> Result<(), DriverError> {
        if let Some(records) = threshold {
            let word = reg::ring_threshold::RECORDS.put(records.into());
            link::write(&mut self.bus, &reg::ring_threshold::REGISTER, word)?;
        }
        self.enable_interrupt(interrupt_enable::RING, threshold.is_some())
    }

    /// The causes of an interrupt that stand now.
    pub fn interrupts(&mut self) -> Result<Interrupts, DriverError> {
        link::read(&mut self.bus, &reg::interrupt_status::REGISTER).map(Interrupts::unpack)
    }

    fn patience(&self, task: &'static str) -> Patience {
        Patience::new(task, &self.capabilities, self.timeout)
    }

    fn enable_interrupt(&mut self, cause: Field, enabled: bool) -> Result<(), DriverError> {
        let others = link::read(&mut self.bus, &interrupt_enable::REGISTER)? & !cause.mask();
        link::write(&mut self.bus, &interrupt_enable::REGISTER, others | cause.put(enabled.into()))
    }

    fn apply(
        &mut self,
        wanted: Settings,
        map_mode: Option<u32>,
        mut sink: Option<&mut (dyn RecordSink + '_)>,
    ) -> Result<(), DriverError> {
        link::write(&mut self.bus, &reg::init::REGISTER, wanted.init.pack())?;
        link::write(&mut self.bus, &reg::mode::REGISTER, wanted.mode())?;
        if let Some(mode) = map_mode {
            link::write(&mut self.bus, &reg::map_mode::REGISTER, mode)?;
        }
        self.issue(opcode::INIT, 0, sink.as_deref_mut())?;
        self.settle(sink)?;
        let read = link::read(&mut self.bus, &settings::REGISTER)?;
        if Settings::unpack(settings::INIT.get(read), settings::MODE.get(read)) != wanted {
            return Err(DriverError::Implausible { register: settings::REGISTER.name, read });
        }
        match self.map_mode()? {
            Some(read) if Some(read) != map_mode => {
                Err(DriverError::Implausible { register: reg::map_settings::REGISTER.name, read })
            }
            _ => Ok(()),
        }
    }

    fn total(&mut self, register: &hsc_regmap::Register) -> Result<u64, DriverError> {
        let mut words = [0; 2];
        self.bus.read(register.offset, &mut words)?;
        total_of(register, words)
    }

    /// Reads words between two moments of idleness with no event counted in between.
    fn read_while_idle(&mut self, offset: u32, words: &mut [u32]) -> Result<(), DriverError> {
        for _ in 0..link::ATTEMPTS {
            let mut patience = self.patience("become idle");
            while !self.status()?.idle {
                patience.spend().map_err(|_| DriverError::Busy)?;
            }
            let counted = self.totals()?.counted;
            let idle_before = self.status()?.idle;
            self.bus.read(offset, words)?;
            if idle_before && self.status()?.idle && self.totals()?.counted == counted {
                return Ok(());
            }
        }
        Err(DriverError::Busy)
    }
}

fn total_of(register: &hsc_regmap::Register, [low, high]: [u32; 2]) -> Result<u64, DriverError> {
    match u64::from(high) << u32::BITS | u64::from(low) {
        total @ ..=totals::MOST => Ok(total),
        _ if high == u32::MAX => Err(DriverError::Absent { register: register.name }),
        _ => Err(DriverError::Implausible { register: register.name, read: high }),
    }
}
