//! When a bus asks for anything, which shows whether one that cannot be read leaves a gap.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::waveform::bus::Bus;
use crate::waveform::nets::{Nets, Probe};
use crate::waveform::role::{INVERTED, TOP_BIT};

struct Strobe {
    probe: Probe,
    is_high: bool,
    /// Of the times of its changes, if it has had any.
    digest: Option<u64>,
}

/// One for each bit, since a vector may hold those of several ports.
pub struct Strobes(Vec<Strobe>);

impl Strobes {
    pub fn new(bus: &Bus, nets: &mut Nets) -> Self {
        let mut strobes = Vec::new();
        for role in bus.protocol.row().marks.iter().filter(|role| !role.is(INVERTED)) {
            let Some(signal) = bus.signals.get(role) else { continue };
            let step = if role.is(TOP_BIT) { 2 } else { 1 };
            let bits = (0..signal.width.min(u64::BITS)).rev().step_by(step);
            let probes = bits.filter_map(|bit| signal.part(bit, 1)).map(|bit| nets.watch(&bit));
            strobes.extend(probes.map(|probe| Strobe { probe, is_high: false, digest: None }));
        }
        Self(strobes)
    }

    pub fn observe(&mut self, nets: &Nets, time: u64) {
        for strobe in &mut self.0 {
            if strobe.is_high != (nets.after(&strobe.probe) == Some(1)) {
                strobe.is_high = !strobe.is_high;
                strobe.digest = Some(FxBuildHasher.hash_one((strobe.digest, time)));
            }
        }
    }

    /// For each that was ever high, a number that only a strobe with the same history shares.
    pub fn histories(&self) -> impl Iterator<Item = u64> {
        self.0.iter().filter_map(|strobe| strobe.digest)
    }
}
