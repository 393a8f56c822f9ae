//! The names and the totals of a monitor with several named taps.

use std::collections::BTreeMap;

use hsc_regmap::reg::{system, system_lost, system_names, system_seen, system_tap};
use hsc_regmap::{Register, Tap};

use super::{link, total_of};
use crate::{Bus, Capabilities, Driver, DriverError, TapFacts};

/// What is wrong with a monitor's list of its taps.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SystemFault {
    /// It has no tap, or more than the registers hold.
    #[error("it has {0} taps")]
    Taps(u32),
    /// The tap at this place has no sources, or some that the profile cannot number.
    #[error("tap {0} has the sources {1} to {2}")]
    Sources(usize, u16, u16),
    /// The taps at these places share a source.
    #[error("taps {0} and {1} share a source")]
    Overlap(usize, usize),
    /// The tap at this place has a protocol with this code, which is no bus that is known here.
    #[error("tap {0} has the unknown protocol {1}")]
    Protocol(usize, u32),
    /// So many words cannot hold the names, or hold more than them.
    #[error("its {0} words of names do not hold just one for each tap and source")]
    Names(u32),
    /// A name is empty, or is not printable ASCII.
    #[error("the name \"{0}\" is empty or not printable")]
    Name(String),
    /// Two taps, or two sources, have this name.
    #[error("the name \"{0}\" comes twice")]
    Repeat(String),
}

/// It is empty if the monitor is no system.
#[derive(Debug, Default)]
pub(super) struct System {
    names: BTreeMap<u16, String>,
    /// With their totals at the last snapshot.
    taps: Vec<TapFacts>,
    /// Likewise at the measurement's start.
    at_start: Vec<TapFacts>,
}

impl System {
    pub fn read(bus: &mut impl Bus, monitor: &Capabilities) -> Result<Self, DriverError> {
        if !monitor.has_named_taps {
            return Ok(Self::default());
        }
        let word = link::read(bus, &system::REGISTER)?;
        let (taps, name_words) = (system::TAPS.get(word), system::NAME_WORDS.get(word));
        if !(1..=system_tap::REGISTER.words).contains(&taps) {
            return Err(SystemFault::Taps(taps).into());
        }
        if !(1..=system_names::REGISTER.words).contains(&name_words) {
            return Err(SystemFault::Names(name_words).into());
        }
        let taps = first_words(bus, &system_tap::REGISTER, taps as usize)?;
        let names = first_words(bus, &system_names::REGISTER, name_words as usize)?;
        Ok(Self::unpack(&taps, &names, monitor.profile.id_bits)?)
    }

    fn unpack(taps: &[u32], name_words: &[u32], id_bits: u32) -> Result<Self, SystemFault> {
        let bytes: Vec<u8> = name_words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let miscounted = || SystemFault::Names(name_words.len() as u32);
        let mut rest = &bytes[..];
        let mut next_name = || {
            let end = rest.iter().position(|&byte| byte == 0).ok_or_else(miscounted)?;
            let name = printable_name(&rest[..end]);
            rest = &rest[end + 1..];
            name
        };
        let mut system = Self::default();
        for (place, &word) in taps.iter().enumerate() {
            let tap = system.next_tap(place, word, id_bits, next_name()?)?;
            for source in tap.sources.clone() {
                let name = next_name()?;
                if system.names.values().any(|other| *other == name) {
                    return Err(SystemFault::Repeat(name));
                }
                system.names.insert(source, name);
            }
            system.taps.push(tap);
        }
        if rest.iter().all(|&byte| byte == 0) { Ok(system) } else { Err(miscounted()) }
    }

    fn next_tap(
        &self,
        place: usize,
        word: u32,
        id_bits: u32,
        name: String,
    ) -> Result<TapFacts, SystemFault> {
        let code = system_tap::TAP.get(word);
        let protocol = Tap::BUSES.iter().find(|&&tap| tap as u32 == code);
        let protocol = protocol.ok_or(SystemFault::Protocol(place, code))?;
        let [first, last] =
            [system_tap::FIRST_SOURCE, system_tap::LAST_SOURCE].map(|it| it.get(word) as u16);
        if first > last || u32::from(last) >> id_bits != 0 {
            return Err(SystemFault::Sources(place, first, last));
        }
        let mut tap = TapFacts::new(&name, protocol.name(), first..=last);
        tap.clock = system_tap::OWN_CLOCK.is_set(word).then(|| format!("{name}_clk"));
        if let Some(other) = self.taps.iter().position(|other| other.overlaps(&tap)) {
            return Err(SystemFault::Overlap(other, place));
        }
        match self.taps.iter().any(|other| other.name == name) {
            true => Err(SystemFault::Repeat(name)),
            false => Ok(tap),
        }
    }

    /// Follows a snapshot.
    pub fn read_totals(&mut self, bus: &mut impl Bus) -> Result<(), DriverError> {
        if self.taps.is_empty() {
            return Ok(());
        }
        let mut parts = |register| -> Result<Vec<u64>, DriverError> {
            let words = first_words(bus, register, 2 * self.taps.len())?;
            words.as_chunks().0.iter().map(|&halves| total_of(register, halves)).collect()
        };
        let (seen, lost) = (parts(&system_seen::REGISTER)?, parts(&system_lost::REGISTER)?);
        for (tap, (seen, lost)) in self.taps.iter_mut().zip(seen.into_iter().zip(lost)) {
            (tap.seen, tap.lost) = (Some(seen), Some(lost));
        }
        Ok(())
    }

    /// A measurement starts from the last snapshot.
    pub fn start(&mut self) {
        self.at_start.clone_from(&self.taps);
    }
}

fn first_words(
    bus: &mut impl Bus,
    register: &Register,
    count: usize,
) -> Result<Vec<u32>, DriverError> {
    let mut words = vec![0; count];
    bus.read(register.offset, &mut words)?;
    match words.iter().all(|&word| word == u32::MAX) {
        true => Err(DriverError::Absent { register: register.name }),
        false => Ok(words),
    }
}

fn printable_name(bytes: &[u8]) -> Result<String, SystemFault> {
    match !bytes.is_empty() && bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        true => Ok(bytes.iter().copied().map(char::from).collect()),
        false => Err(SystemFault::Name(crate::text::excerpt(bytes))),
    }
}

impl<B: Bus> Driver<B> {
    /// The names of the monitor's sources, if it has named taps.
    pub fn source_names(&self) -> &BTreeMap<u16, String> {
        &self.system.names
    }

    /// Its named taps, with their parts of the last [totals](Self::totals). Under traffic the
    /// parts may lag those by a few clocks.
    pub fn taps(&self) -> &[TapFacts] {
        &self.system.taps
    }

    /// The same since the [`start`](Self::start). After an [`audit`](Self::audit) they add up.
    pub fn measured_taps(&self) -> Vec<TapFacts> {
        let System { taps, at_start, .. } = &self.system;
        let since = |(place, tap): (usize, &TapFacts)| match at_start.get(place) {
            Some(earlier) => tap.since(earlier),
            None => tap.clone(),
        };
        taps.iter().enumerate().map(since).collect()
    }
}
