//! One bus: a signal for each role.

use std::collections::BTreeMap;

use super::error::WaveformFault;
use super::hierarchy::{Hierarchy, Signal};
use super::naming::{Names, Stem};
use super::options::BusProtocol;
use super::paths::{nearest, quoted, scope_of};
use super::protocol::{Channel, Gauges};
use super::role::{CHECK, INVERTED, RESET, Roles, SignalRole as Role};

/// The signals that the user named. `None` empties a role.
pub type Named = BTreeMap<Role, Option<Signal>>;

pub struct Bus {
    /// As the names suggest it, or the user gave it.
    pub protocol: BusProtocol,
    pub prefix: String,
    pub port: String,
    /// A stand-in is here, beside the role that it plays, only if it was needed.
    pub signals: BTreeMap<Role, Signal>,
}

impl Bus {
    pub fn gather(names: &Names, stem: &Stem, named: &Named, given: Option<BusProtocol>) -> Self {
        let row = stem.family().row();
        let roles = || Role::ALL.iter().copied().filter(|role| row.knows(*role));
        // Where the protocol has its own name for the data, a plain `data` is another's.
        let is_renamed = |role| role == Role::Data && row.stand_ins.iter().any(|it| it.1 == role);
        let sought = roles().filter(|&role| !role.is(RESET) && !is_renamed(role));
        let sought = sought.filter(|role| !named.contains_key(role));
        let mut signals = BTreeMap::from_iter(names.find(stem, sought));
        signals.extend(roles().filter_map(|role| Some((role, named.get(&role)?.clone()?))));
        for &(stand_in, role) in row.stand_ins {
            let is_needed = named.contains_key(&stand_in) || !signals.contains_key(&role);
            let signal = signals.remove(&stand_in);
            if let Some(signal) = signal.filter(|_| is_needed && !named.contains_key(&role)) {
                signals
                    .insert(role, Signal { is_inverted: stand_in.is(INVERTED), ..signal.clone() });
                signals.insert(stand_in, signal);
            }
        }
        // A namesake that is too wide must not stop the reading for the sake of a check.
        signals.retain(|role, signal| {
            !role.is(CHECK) || signal.width <= role.widest() || named.contains_key(role)
        });
        let is_signed = |protocol: &BusProtocol| {
            let row = protocol.row();
            row.family == stem.family() && row.sign.is_some_and(|sign| signals.contains_key(&sign))
        };
        let suggested = BusProtocol::ALL.iter().copied().find(is_signed);
        let protocol = given.or(suggested).unwrap_or(stem.family());
        Self { protocol, prefix: stem.prefix.clone(), port: stem.port.clone(), signals }
    }

    pub fn has(&self, role: Role) -> bool {
        self.signals.contains_key(&role)
    }

    pub fn width(&self, role: Role) -> Option<u32> {
        self.signals.get(&role).map(|signal| signal.width)
    }

    pub fn roles(&self) -> Roles {
        self.signals.keys().copied().fold(Roles::default(), Roles::with)
    }

    pub fn gauges(&self) -> Gauges {
        (self.protocol.row().gauges)(&|role| self.width(role))
    }

    /// Whether its names are more than a chance likeness to the protocol's.
    pub fn is_evident(&self) -> bool {
        let row = self.protocol.row();
        let fits = |role: &Role| self.width(*role).is_none_or(|bits| bits <= role.widest());
        row.telltales.is_empty()
            || row.telltales.iter().any(|&role| self.has(role)) && row.marks.iter().all(fits)
    }

    /// How much of the bus it shows. A stand-in is worth less than the signal itself.
    pub fn fullness(&self) -> usize {
        let stand_ins = self.protocol.row().stand_ins.iter().filter(|it| self.has(it.0)).count();
        2 * self.signals.len() - 3 * stand_ins
    }

    /// The protocol's channels that it has, each with its number.
    pub fn channels(&self) -> impl Iterator<Item = (usize, &'static Channel)> {
        let channels = self.protocol.row().channels.iter().enumerate();
        channels.filter(|(_, channel)| channel.asks.iter().any(|&role| self.has(role)))
    }

    /// A role that the protocol needs and no signal plays.
    pub fn missing(&self) -> Option<Role> {
        let mark = self.channels().next().is_none().then(|| self.protocol.row().marks[0]);
        let mut needed = self.channels().flat_map(|(_, channel)| channel.needs).copied();
        mark.or_else(|| needed.find(|&role| !self.has(role)))
            .or_else(|| (self.protocol.row().also_needs)(&|role| self.width(role)))
    }

    /// The error for a role that is missing, with the signals that might play it.
    pub fn lacks(&self, hierarchy: &Hierarchy, role: Role) -> WaveformFault {
        let near = nearest(&[&self.prefix, role.name(), &self.port].concat(), hierarchy.paths());
        let near = near.iter().map(|path| signal_option(role, path)).collect();
        WaveformFault::MissingRole { role, prefix: self.prefix.clone(), near }
    }

    /// Takes the reset under the bus's prefix, or else the one that is named like the clock.
    pub fn find_reset(&mut self, names: &Names, clock: Option<&Signal>) {
        let beside = clock.map_or(scope_of(&self.prefix), |clock| {
            let lowercase = clock.path.to_ascii_lowercase();
            let starts =
                ["aclk", "clk", "clock"].into_iter().find_map(|name| lowercase.rfind(name));
            &clock.path[..starts.unwrap_or(0).max(scope_of(&clock.path).len())]
        });
        let own = self.protocol.row().clock_prefixes.iter();
        let own = own.flat_map(|own| [&self.prefix, scope_of(beside)].map(|at| [at, own].concat()));
        let reset =
            [self.prefix.clone(), beside.to_owned()].into_iter().chain(own).find_map(|prefix| {
                let stem = Stem::bare(&prefix, self.protocol.row().family);
                let found = names.find(&stem, [Role::ResetN, Role::Reset].into_iter());
                found.into_iter().next().filter(|(_, reset)| reset.width == 1)
            });
        self.signals.extend(reset);
    }

    pub fn reset(&self) -> Option<(Role, &Signal)> {
        self.signals.iter().find(|(role, _)| role.is(RESET)).map(|(&role, reset)| (role, reset))
    }

    /// Where messages say that it is.
    pub fn place(&self) -> String {
        let first = self.signals.values().next().filter(|_| self.prefix.is_empty());
        first.map_or_else(|| format!("{}*{}", self.prefix, self.port), |one| one.path.clone())
    }

    /// What it lacks, and what follows from that.
    pub fn remarks(&self, protocol: BusProtocol) -> impl Iterator<Item = String> {
        let remarks = protocol.row().remarks.iter();
        remarks
            .filter(|(roles, _)| !roles.iter().any(|&role| self.has(role)))
            .map(|&(_, remark)| remark.to_owned())
    }
}

pub fn signal_option(role: Role, path: &str) -> String {
    format!("--signal {}", quoted(&format!("{role}={path}")))
}
