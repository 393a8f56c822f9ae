//! Finds the bus that the options mean.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::bus::{Bus, ClockedBus, Named, is_clock, signal_option};
use super::hierarchy::{Hierarchy, Signal, nearest, plain};
use super::naming::{MARKS, Stem, quoted};
use super::{BusProtocol, SignalRole as Role, WaveformFault, WaveformOptions};

pub fn choose(
    hierarchy: &Hierarchy,
    options: &WaveformOptions,
) -> Result<ClockedBus, WaveformFault> {
    let mut named = Named::new();
    for (role, path) in &options.signals {
        named.insert(*role, (path != "none").then(|| hierarchy.resolve(path)).transpose()?);
    }
    let search = Search {
        hierarchy,
        options,
        named,
        clock: options.clock.as_deref().map(|path| hierarchy.resolve(path)).transpose()?,
        clocks: hierarchy.signals().iter().filter(|signal| is_clock(signal)).collect(),
        stems: (hierarchy.signals().iter())
            .flat_map(|signal| MARKS.iter().filter_map(|&role| Stem::of(&signal.path, role)))
            .collect(),
    };

    let mut bus = search.only_bus()?;
    let axi = bus.protocol == BusProtocol::Axi;
    if let Some(&role) = search.named.keys().find(|role| !role.belongs_to(axi)) {
        return Err(WaveformFault::ForeignRole(role));
    }
    let clock = search.clock(&bus).map_err(WaveformFault::UnknownClock)?.clone();
    if search.named.keys().all(|&role| role < Role::Reset) {
        bus.find_reset(hierarchy, &clock);
    }
    Ok(ClockedBus { bus, clock })
}

struct Search<'a> {
    hierarchy: &'a Hierarchy,
    options: &'a WaveformOptions,
    named: Named,
    clock: Option<Signal>,
    clocks: Vec<&'a Signal>,
    /// Of every signal that marks a bus.
    stems: BTreeSet<Stem>,
}

impl Search<'_> {
    fn only_bus(&self) -> Result<Bus, WaveformFault> {
        let gather = |stem| Bus::gather(self.hierarchy, stem, &self.named, self.options.bus);
        let stems = self.wanted_stems()?;
        let (mut whole, partial): (Vec<_>, Vec<_>) =
            stems.iter().map(gather).partition(|bus| bus.missing().is_none());
        whole = distinct(whole);
        if whole.len() > 1 {
            let options = whole.iter().map(|bus| self.options_for(bus));
            return Err(WaveformFault::SeveralBuses(options.collect()));
        }
        whole.pop().ok_or_else(|| {
            let best = partial.iter().max_by_key(|bus| bus.signals.len());
            let lack = best.and_then(|bus| Some(bus.lacks(self.hierarchy, bus.missing()?)));
            lack.unwrap_or(WaveformFault::NoBus)
        })
    }

    /// The stems that the options leave.
    fn wanted_stems(&self) -> Result<Vec<Stem>, WaveformFault> {
        let mark = MARKS.iter().find_map(|&role| Some((role, self.named.get(&role)?.as_ref()?)));
        let axi = self.options.bus.map(|bus| bus == BusProtocol::Axi);
        let axi = axi.or(mark.map(|(role, _)| role.belongs_to(true)));
        let mut stems: Vec<_> = self.stems.iter().cloned().collect();
        stems.retain(|stem| axi.is_none_or(|axi| axi == stem.axi));
        let marked = mark.and_then(|(role, signal)| Stem::of(&signal.path, role));
        let marked = marked.filter(|stem| Some(stem.axi) == axi);

        let Some(written) = &self.options.prefix else {
            let bare = mark.map(|_| Stem::bare("", axi == Some(true)));
            return Ok(marked.or(bare).map_or(stems, |stem| vec![stem]));
        };
        let prefix = plain(written);
        for separator in ["", "_", "."] {
            let prefix = [&prefix, separator].concat();
            let mut found = stems.clone();
            found.retain(|stem| stem.prefix.eq_ignore_ascii_case(&prefix));
            if found.iter().any(|stem| stem.prefix == prefix) {
                found.retain(|stem| stem.prefix == prefix);
            }
            match marked {
                Some(stem) if found.contains(&stem) => return Ok(vec![stem]),
                _ if !found.is_empty() => return Ok(found),
                _ => {}
            }
        }
        if mark.is_some() {
            return Ok(vec![Stem::bare(&prefix, axi == Some(true))]);
        }
        Err(WaveformFault::UnknownPrefix { prefix: written.clone(), near: self.near(&prefix) })
    }

    /// The options for the buses whose prefixes are most like this one, or else the nearest paths.
    fn near(&self, prefix: &str) -> Vec<String> {
        if self.stems.is_empty() {
            return nearest(prefix, self.hierarchy.signals().iter().map(|one| one.path.as_str()));
        }
        let near = nearest(prefix, self.stems.iter().map(|stem| stem.prefix.as_str()));
        let stems = near.iter().flat_map(|near| self.stems.iter().filter(|s| s.prefix == *near));
        let buses = stems.map(|stem| Bus::gather(self.hierarchy, stem, &Named::new(), None));
        buses.map(|bus| self.options_for(&bus)).collect()
    }

    fn clock(&self, bus: &Bus) -> Result<&Signal, Vec<String>> {
        self.clock.as_ref().map_or_else(|| bus.clock(&self.clocks), Ok)
    }

    fn options_for(&self, bus: &Bus) -> String {
        let mut words = vec![format!("--bus {}", bus.protocol.name())];
        words.extend(self.clock(bus).map(|clock| format!("--clock {}", quoted(&clock.path))));
        words.push(format!("--prefix {}", quoted(&bus.prefix)));
        if self.stems.iter().filter(|stem| stem.prefix == bus.prefix).count() > 1 {
            let mark = |&role| Some(signal_option(role, &bus.signals.get(&role)?.path));
            words.extend(MARKS.iter().find_map(mark));
        }
        words.join(" ")
    }
}

/// Keeps one view of each bus: the fullest, and of those the outermost.
fn distinct(mut buses: Vec<Bus>) -> Vec<Bus> {
    buses.sort_by_key(|bus| (Reverse(bus.signals.len()), bus.prefix.matches('.').count()));
    let mut kept: Vec<Bus> = Vec::new();
    for bus in buses {
        if !kept.iter().any(|other| bus.is_view_of(other)) {
            kept.retain(|other| !other.is_view_of(&bus));
            kept.push(bus);
        }
    }
    kept.sort_by(|one, other| one.prefix.cmp(&other.prefix));
    kept
}
