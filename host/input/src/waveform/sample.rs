//! A bus's values at one moment.

use super::bus::{Bus, CHANNELS};
use super::hierarchy::Signal;
use super::nets::{Change, Nets, Probe};
use super::{BusProtocol, SignalRole as Role, WaveformFault};

/// For each address channel that asks for a transfer, its address if that is known. Wishbone has
/// only the first.
pub type Requests = [Option<Option<u64>>; CHANNELS.len()];

#[derive(Clone, Copy)]
pub struct Sample {
    pub time: u64,
    pub line: Option<u64>,
    pub requests: Requests,
    pub ids: [Option<u64>; CHANNELS.len()],
    /// A bit for each role. One that is unknown is in neither.
    high: u64,
    low: u64,
}

impl Sample {
    pub fn is_high(&self, role: Role) -> bool {
        self.high & bit(role) != 0
    }

    pub fn is_low(&self, role: Role) -> bool {
        self.low & bit(role) != 0
    }

    pub fn level(&self, role: Role) -> Option<bool> {
        (self.is_high(role) || self.is_low(role)).then_some(self.is_high(role))
    }

    /// Whether the reset is asserted, if its name gives its polarity.
    pub fn reset(&self) -> Option<bool> {
        self.level(Role::Reset).or(self.level(Role::ResetN).map(|high| !high))
    }

    /// Whether nothing is asked or answered.
    pub fn is_quiet(&self) -> bool {
        use Role::{Ack, BValid, Err, RValid, Rty};
        self.requests == Requests::default()
            && !(self.is_high(RValid) || self.is_high(BValid))
            && !(self.is_high(Role::Cyc) && [Ack, Err, Rty].iter().any(|&one| self.is_high(one)))
    }
}

/// The nets of a bus.
pub struct Probes {
    is_axi: bool,
    /// By role.
    probes: [Option<Probe>; Role::ALL.len()],
    /// The roles that are levels, not numbers.
    levels: Vec<Role>,
    /// The roles that the bus does without, as if they were tied high or low.
    tied: (u64, u64),
    /// How many of the first watched pieces are the bus's, the reset aside.
    pieces: usize,
}

impl Probes {
    pub fn new(bus: &Bus, merge_sources: bool, nets: &mut Nets) -> Result<Self, WaveformFault> {
        let mut probes = [const { None }; Role::ALL.len()];
        let (mut levels, mut pieces) = (Vec::new(), 0);
        let mut signals: Vec<_> = bus.signals.iter().collect();
        signals.retain(|(role, _)| !(role.is_unread() || role.is_id() && merge_sources));
        signals.sort_by_key(|(role, _)| role.is_reset());
        for (&role, signal) in signals {
            check_width(signal, role.name(), role.widest())?;
            probes[role as usize] = Some(nets.watch(signal));
            levels.extend((!role.is_address() && !role.is_id()).then_some(role));
            pieces = if role.is_reset() { pieces } else { nets.count() };
        }
        let absent = |roles: &[Role]| roles.iter().filter(|&&r| !bus.has(r)).map(|&r| bit(r)).sum();
        let tied = (absent(&[Role::Cyc, Role::Stb, Role::RLast]), absent(&[Role::We, Role::Stall]));
        Ok(Self { is_axi: bus.protocol == BusProtocol::Axi, probes, levels, tied, pieces })
    }

    /// Whether every request comes with an id.
    pub fn has_ids(&self) -> bool {
        let has = |role: Role| self.probes[role as usize].is_some();
        self.is_axi && CHANNELS.into_iter().all(|[valid, _, _, id, ..]| !has(valid) || has(id))
    }

    pub fn change(&self, nets: &Nets) -> Change {
        nets.change(self.pieces)
    }

    pub fn requests(&self, value: impl Fn(&Probe) -> Option<u64>) -> Requests {
        let read = |role: Role, absent| self.probes[role as usize].as_ref().map_or(absent, &value);
        if self.is_axi {
            return CHANNELS.map(|[valid, _, address, ..]| {
                (read(valid, None) == Some(1)).then(|| read(address, None))
            });
        }
        let asks = read(Role::Cyc, Some(1)) == Some(1) && read(Role::Stb, Some(1)) == Some(1);
        [asks.then(|| read(Role::Adr, None)), None, None]
    }

    pub fn sample(
        &self,
        time: u64,
        line: Option<u64>,
        value: impl Fn(&Probe) -> Option<u64>,
    ) -> Sample {
        let read = |role: Role, absent| self.probes[role as usize].as_ref().map_or(absent, &value);
        let (mut high, mut low) = self.tied;
        for &role in &self.levels {
            match read(role, None) {
                Some(0) => low |= bit(role),
                Some(_) => high |= bit(role),
                None => {}
            }
        }
        let ids = CHANNELS.map(|[.., id, _]| read(id, Some(0)));
        Sample { time, line, requests: self.requests(&value), ids, high, low }
    }
}

const fn bit(role: Role) -> u64 {
    1 << role as u32
}

pub fn check_width(signal: &Signal, role: &'static str, widest: u32) -> Result<(), WaveformFault> {
    if signal.width <= widest {
        return Ok(());
    }
    Err(WaveformFault::TooWide { path: signal.path.clone(), role, width: signal.width, widest })
}
