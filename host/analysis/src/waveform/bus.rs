//! One bus: a signal for each role, and its clock.

use std::collections::BTreeMap;

use super::hierarchy::{Hierarchy, Piece, Signal, nearest};
use super::naming::{Stem, quoted, scope_of, surroundings, undirected};
use super::{BusProtocol, SignalRole as Role, WaveformFault};

/// The signals that the user named. `None` empties a role.
pub type Named = BTreeMap<Role, Option<Signal>>;

/// The roles of AXI's read and write address channels: valid, ready, address, id and lock.
pub const CHANNELS: [[Role; 5]; 2] = [
    [Role::ArValid, Role::ArReady, Role::ArAddr, Role::ArId, Role::ArLock],
    [Role::AwValid, Role::AwReady, Role::AwAddr, Role::AwId, Role::AwLock],
];

pub struct Bus {
    pub protocol: BusProtocol,
    pub prefix: String,
    pub signals: BTreeMap<Role, Signal>,
}

/// A bus that is ready to be sampled.
pub struct ClockedBus {
    pub bus: Bus,
    pub clock: Signal,
}

impl Bus {
    pub fn gather(
        hierarchy: &Hierarchy,
        stem: &Stem,
        named: &Named,
        protocol: Option<BusProtocol>,
    ) -> Self {
        let signal = |&role: &Role| match named.get(&role) {
            Some(signal) => Some((role, signal.clone()?)),
            None if role >= Role::Reset => None,
            None => Some((role, stem.find(hierarchy, role)?.clone())),
        };
        let roles = Role::ALL.iter().filter(|role| role.belongs_to(stem.axi));
        let signals: BTreeMap<_, _> = roles.filter_map(signal).collect();
        let protocol = protocol.unwrap_or(match (stem.axi, signals.contains_key(&Role::Stall)) {
            (true, _) => BusProtocol::Axi,
            (false, false) => BusProtocol::Wishbone,
            (false, true) => BusProtocol::WishbonePipelined,
        });
        Self { protocol, prefix: stem.prefix.clone(), signals }
    }

    pub fn has(&self, role: Role) -> bool {
        self.signals.contains_key(&role)
    }

    /// A role that the protocol needs and no signal plays.
    pub fn missing(&self) -> Option<Role> {
        let mut needed = Vec::new();
        if self.protocol == BusProtocol::Axi {
            for [valid, ready, address, ..] in CHANNELS {
                if self.has(valid) {
                    needed.extend([ready, address]);
                }
            }
            needed.extend(needed.is_empty().then_some(Role::ArValid));
        } else {
            needed.extend((!self.has(Role::Cyc)).then_some(Role::Stb));
            needed.push(Role::Adr);
            needed.extend((self.protocol == BusProtocol::Wishbone).then_some(Role::Ack));
        }
        needed.into_iter().find(|&role| !self.has(role))
    }

    /// The error for a role that is missing, with the signals that might play it.
    pub fn lacks(&self, hierarchy: &Hierarchy, role: Role) -> WaveformFault {
        let paths = hierarchy.signals().iter().map(|signal| signal.path.as_str());
        let near = nearest(&[&self.prefix, role.name()].concat(), paths);
        let near = near.iter().map(|path| signal_option(role, path)).collect();
        WaveformFault::MissingRole { role, prefix: self.prefix.clone(), near }
    }

    /// Whether this is `other`, or a part of it, as another scope sees it. Simulators often give
    /// an address a net of its own in each scope, so only the handshakes are compared.
    pub fn is_view_of(&self, other: &Self) -> bool {
        use Role::{Ack, ArReady, ArValid, AwReady, AwValid, Cyc, Stb};
        fn nets(bus: &Bus, role: Role) -> Option<&[Piece]> {
            bus.signals.get(&role).map(|signal| &signal.pieces[..])
        }
        let shared = |role| !self.has(role) || nets(self, role) == nets(other, role);
        [ArValid, ArReady, AwValid, AwReady, Cyc, Stb, Ack].into_iter().all(shared)
    }

    /// The nearest clock, or else the options for the likely ones.
    pub fn clock<'h>(&self, clocks: &[&'h Signal]) -> Result<&'h Signal, Vec<String>> {
        let options = |clocks: &[&Signal]| {
            let near = nearest(&self.prefix, clocks.iter().map(|clock| clock.path.as_str()));
            near.iter().map(|path| format!("--clock {}", quoted(path))).collect()
        };
        let first = self.signals.values().next().filter(|_| self.prefix.is_empty());
        for place in surroundings(first.map_or(&self.prefix, |signal| scope_of(&signal.path))) {
            let mut here: Vec<_> = clocks.to_vec();
            here.retain(|clock| clock.path.strip_prefix(place).is_some_and(|n| !n.contains('.')));
            let is_plain = |clock: &&Signal| {
                ["clk", "aclk", "clock"].contains(&undirected(&clock.path[place.len()..]).as_str())
            };
            if here.iter().any(is_plain) {
                here.retain(is_plain);
            }
            match here[..] {
                [] => {}
                [first, ..] if here.iter().all(|other| other.pieces == first.pieces) => {
                    return Ok(first);
                }
                _ => return Err(options(&here)),
            }
        }
        Err(options(clocks))
    }

    /// Takes the reset under the bus's prefix, or else the one that is named like the clock.
    pub fn find_reset(&mut self, hierarchy: &Hierarchy, clock: &Signal) {
        let lowercase = clock.path.to_ascii_lowercase();
        let starts = ["aclk", "clk", "clock"].into_iter().find_map(|name| lowercase.rfind(name));
        let beside = &clock.path[..starts.unwrap_or(0).max(scope_of(&clock.path).len())];
        let reset = [self.prefix.as_str(), beside].into_iter().find_map(|prefix| {
            let find = |role| Some((role, Stem::bare(prefix, true).find(hierarchy, role)?.clone()));
            find(Role::ResetN).or_else(|| find(Role::Reset)).filter(|(_, reset)| reset.width == 1)
        });
        self.signals.extend(reset);
    }
}

pub fn is_clock(signal: &Signal) -> bool {
    let name = undirected(&signal.path[scope_of(&signal.path).len()..]);
    let is_enable = |word: &str| ["en", "enable", "sel", "locked"].contains(&word);
    let is_clock = |word: &str| {
        let word = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
        word.ends_with("clk") || word == "clock"
    };
    signal.width == 1 && name.split('_').any(is_clock) && !name.split('_').any(is_enable)
}

pub fn signal_option(role: Role, path: &str) -> String {
    format!("--signal {}", quoted(&format!("{role}={path}")))
}
