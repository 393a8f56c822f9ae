//! One bus: a signal for each role.

use std::collections::BTreeMap;

use super::hierarchy::{Hierarchy, Signal};
use super::naming::{Names, Stem};
use super::paths::{nearest, quoted, scope_of};
use super::{BusProtocol, SignalRole as Role, WaveformFault};

/// The signals that the user named. `None` empties a role.
pub type Named = BTreeMap<Role, Option<Signal>>;

/// The roles of AXI's read, write and shared address channels: valid, ready, address, id and lock.
pub const CHANNELS: [[Role; 5]; 3] = [
    [Role::ArValid, Role::ArReady, Role::ArAddr, Role::ArId, Role::ArLock],
    [Role::AwValid, Role::AwReady, Role::AwAddr, Role::AwId, Role::AwLock],
    [Role::ArwValid, Role::ArwReady, Role::ArwAddr, Role::ArwId, Role::ArwLock],
];

pub struct Bus {
    /// As the names suggest it, or the user gave it.
    pub protocol: BusProtocol,
    pub prefix: String,
    pub port: String,
    pub signals: BTreeMap<Role, Signal>,
}

impl Bus {
    pub fn gather(names: &Names, stem: &Stem, named: &Named, given: Option<BusProtocol>) -> Self {
        let roles = || Role::ALL.iter().copied().filter(|role| role.belongs_to(stem.axi));
        let sought = roles().filter(|role| !role.is_reset() && !named.contains_key(role));
        let mut signals = BTreeMap::from_iter(names.find(stem, sought));
        signals.extend(roles().filter_map(|role| Some((role, named.get(&role)?.clone()?))));
        // A namesake that is too wide must not stop the reading for the sake of a check.
        signals.retain(|role, signal| {
            !role.is_response() || signal.width <= role.widest() || named.contains_key(role)
        });
        let protocol = given.unwrap_or(match (stem.axi, signals.contains_key(&Role::Stall)) {
            (true, _) => BusProtocol::Axi,
            (false, false) => BusProtocol::Wishbone,
            (false, true) => BusProtocol::WishbonePipelined,
        });
        Self { protocol, prefix: stem.prefix.clone(), port: stem.port.clone(), signals }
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
            needed.extend(self.has(Role::ArwValid).then_some(Role::ArwWrite));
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
        let reset = [self.prefix.as_str(), beside].into_iter().find_map(|prefix| {
            let found =
                names.find(&Stem::bare(prefix, true), [Role::ResetN, Role::Reset].into_iter());
            found.into_iter().next().filter(|(_, reset)| reset.width == 1)
        });
        self.signals.extend(reset);
    }

    pub fn reset(&self) -> Option<(Role, &Signal)> {
        self.signals.iter().find(|(role, _)| role.is_reset()).map(|(&role, reset)| (role, reset))
    }

    /// Where messages say that it is.
    pub fn place(&self) -> String {
        let first = self.signals.values().next().filter(|_| self.prefix.is_empty());
        first.map_or_else(|| format!("{}*{}", self.prefix, self.port), |one| one.path.clone())
    }

    /// What it lacks, and what follows from that.
    pub fn remarks(&self, protocol: BusProtocol) -> impl Iterator<Item = String> {
        let (axi, lacks) = (protocol == BusProtocol::Axi, |role| !self.has(role));
        let is_split = axi && lacks(Role::ArwValid);
        let pipelined = protocol == BusProtocol::WishbonePipelined;
        let remarks = [
            (is_split && lacks(Role::ArValid), "It has no arvalid, so only writes are seen."),
            (is_split && lacks(Role::AwValid), "It has no awvalid, so only reads are seen."),
            (!axi && lacks(Role::We), "It has no we, so every transfer is a read."),
            (!axi && lacks(Role::Cyc), "It has no cyc, so stb alone marks a request."),
            (!axi && lacks(Role::Stb), "It has no stb, so cyc alone marks a request."),
            (
                pipelined && lacks(Role::Stall),
                "It has no stall, so every request is taken at once.",
            ),
        ];
        remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned())
    }
}

pub fn signal_option(role: Role, path: &str) -> String {
    format!("--signal {}", quoted(&format!("{role}={path}")))
}
