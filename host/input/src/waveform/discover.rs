//! Finds the bus that the options mean.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::bus::{Bus, Named, signal_option};
use super::clocks::{Clocks, Timing, clock_option};
use super::hierarchy::{Hierarchy, Signal};
use super::naming::{MARKS, Names, Stem};
use super::paths::{nearest, plain, quoted};
use super::{BusProtocol, SignalRole as Role, WaveformFault, WaveformOptions};

const MOST_LISTED: usize = 40;

/// What is the same in every scope that sees one bus. Simulators often give an address a net of
/// its own in each.
const HANDSHAKES: [Role; 9] = {
    use Role::{Ack, ArReady, ArValid, ArwReady, ArwValid, AwReady, AwValid, Cyc, Stb};
    [ArValid, ArReady, AwValid, AwReady, ArwValid, ArwReady, Cyc, Stb, Ack]
};

pub fn choose(
    hierarchy: &Hierarchy,
    options: &WaveformOptions,
) -> Result<(Bus, Timing), WaveformFault> {
    let resolve = |path: &str| (path != "none").then(|| hierarchy.resolve(path)).transpose();
    let mut named = Named::new();
    for (role, path) in &options.signals {
        named.insert(*role, resolve(path)?);
    }
    let search = Search {
        names: Names::new(hierarchy)?,
        options,
        named,
        clock: options.clock.as_deref().map(resolve).transpose()?,
        clocks: Clocks::new(hierarchy),
    };

    let mut bus = search.only_bus()?;
    let axi = bus.protocol == BusProtocol::Axi;
    if let Some(&role) = search.named.keys().find(|role| !role.belongs_to(axi)) {
        return Err(WaveformFault::ForeignRole(role));
    }
    let timing = search.timing(&bus).map_err(WaveformFault::UnknownClock)?;
    if !search.named.keys().any(|role| role.is_reset()) {
        bus.find_reset(&search.names, timing.clock());
    }
    Ok((bus, timing))
}

struct Search<'a> {
    names: Names<'a>,
    options: &'a WaveformOptions,
    named: Named,
    clock: Option<Option<Signal>>,
    clocks: Clocks<'a>,
}

/// A whole bus as one scope sees it.
struct View<'a> {
    stem: &'a Stem,
    signals: usize,
    /// For each of `HANDSHAKES`, its net and its bit there.
    nets: [Option<(u32, u32)>; HANDSHAKES.len()],
}

impl Search<'_> {
    fn only_bus(&self) -> Result<Bus, WaveformFault> {
        let gather = |stem| Bus::gather(&self.names, stem, &self.named, self.options.bus);
        let stems = self.wanted_stems()?;
        let (mut views, mut partial) = (Vec::new(), None::<(Bus, Role)>);
        for stem in &stems {
            let bus = gather(stem);
            let signals = bus.signals.len();
            if let Some(role) = bus.missing() {
                if partial.as_ref().is_none_or(|(best, _)| best.signals.len() <= signals) {
                    partial = Some((bus, role));
                }
                continue;
            }
            let piece = |role| bus.signals.get(&role)?.pieces.first();
            let nets = HANDSHAKES.map(|role| piece(role).map(|one| (one.net as u32, one.skip)));
            views.push(View { stem, signals, nets });
        }
        // A prefix alone is the way to ask for the port that has no number.
        if self.options.prefix.is_some() && views.iter().any(|view| view.stem.port.is_empty()) {
            views.retain(|view| view.stem.port.is_empty());
        }
        let whole = distinct(views);
        let listed = whole.iter().take(MOST_LISTED).map(|stem| self.options_for(&gather(stem)));
        match whole[..] {
            [stem] => Ok(gather(stem)),
            [] => Err(partial
                .map_or(WaveformFault::NoBus, |(bus, role)| bus.lacks(self.names.hierarchy, role))),
            _ if whole.len() <= MOST_LISTED => Err(WaveformFault::SeveralBuses(listed.collect())),
            _ => Err(WaveformFault::ManyBuses { count: whole.len(), first: listed.collect() }),
        }
    }

    /// The stems that the options leave.
    fn wanted_stems(&self) -> Result<Vec<Stem>, WaveformFault> {
        let mark = MARKS.iter().find_map(|&role| Some((role, self.named.get(&role)?.as_ref()?)));
        let axi = self.options.bus.map(|bus| bus == BusProtocol::Axi);
        let axi = axi.or(mark.map(|(role, _)| role.belongs_to(true)));
        let stems = self.names.stems.iter().filter(|stem| axi.is_none_or(|axi| axi == stem.axi));
        let marked = mark.and_then(|(role, signal)| Stem::of(&signal.path, role));
        let marked = marked.filter(|stem| Some(stem.axi) == axi && self.names.stems.contains(stem));

        let Some(written) = &self.options.prefix else {
            let bare = mark.map(|_| Stem::bare("", axi == Some(true)));
            return Ok(marked.or(bare).map_or_else(|| stems.cloned().collect(), |stem| vec![stem]));
        };
        let prefix = plain(written);
        for separator in ["", "_", "."] {
            let prefix = [&prefix, separator].concat();
            let found = stems.clone().filter(|stem| stem.prefix.eq_ignore_ascii_case(&prefix));
            let mut found: Vec<_> = found.cloned().collect();
            if found.iter().any(|stem| stem.prefix == prefix) {
                found.retain(|stem| stem.prefix == prefix);
            }
            match marked {
                Some(stem) if found.contains(&stem) && self.has_address(&stem) => {
                    return Ok(vec![stem]);
                }
                _ if !found.is_empty() => return Ok(found),
                _ => {}
            }
        }
        if mark.is_some() {
            return Ok(vec![Stem::bare(&prefix, axi == Some(true))]);
        }
        Err(WaveformFault::UnknownPrefix { prefix: written.clone(), near: self.near(&prefix) })
    }

    /// Whether a stem is a port of its own, and not just a numbered strobe of a shared bus.
    fn has_address(&self, stem: &Stem) -> bool {
        let addresses = Role::ALL.iter().copied().filter(|role| role.is_address());
        stem.port.is_empty() || !self.names.find(stem, addresses).is_empty()
    }

    /// The options for the buses whose prefixes are most like this one, or else the nearest paths.
    fn near(&self, prefix: &str) -> Vec<String> {
        let all = &self.names.stems;
        if all.is_empty() {
            return nearest(prefix, self.names.hierarchy.paths());
        }
        let near = nearest(prefix, all.iter().map(|stem| &stem.prefix));
        let stems = near.iter().flat_map(|near| all.iter().filter(|stem| stem.prefix == *near));
        let buses = stems.map(|stem| Bus::gather(&self.names, stem, &Named::new(), None));
        buses.take(MOST_LISTED).map(|bus| self.options_for(&bus)).collect()
    }

    fn timing(&self, bus: &Bus) -> Result<Timing, Vec<String>> {
        match &self.clock {
            Some(Some(clock)) => Ok(self.clocks.with_rivals(clock.clone(), bus)),
            Some(None) => Ok(Timing::Steps),
            None => self.clocks.timing(bus),
        }
    }

    fn options_for(&self, bus: &Bus) -> String {
        let mut words = vec![format!("--bus {}", bus.protocol.name())];
        words.extend(self.timing(bus).ok().and_then(|one| Some(clock_option(&one.clock()?.path))));
        words.push(format!("--prefix {}", quoted(&bus.prefix)));
        if self.names.stems.iter().filter(|stem| stem.prefix == bus.prefix).count() > 1 {
            let mark = |&role| Some(signal_option(role, &bus.signals.get(&role)?.path));
            words.extend(MARKS.iter().find_map(mark));
        }
        words.join(" ")
    }
}

/// Keeps one view of each bus: the fullest, and of those the outermost. A view with only some of
/// another's handshakes is a part of that bus.
fn distinct(mut views: Vec<View<'_>>) -> Vec<&Stem> {
    views.sort_by_cached_key(|View { stem, signals, nets }| {
        (Reverse((nets.iter().flatten().count(), *signals)), stem.prefix.matches('.').count())
    });
    let shapes: BTreeSet<_> = views.iter().map(|view| view.nets.map(|net| net.is_some())).collect();
    let (mut kept, mut covered) = (Vec::new(), FxHashSet::default());
    for view in views {
        if !covered.contains(&view.nets) {
            let part =
                |shape: &[bool; 9]| std::array::from_fn(|at| view.nets[at].filter(|_| shape[at]));
            covered.extend(shapes.iter().map(part));
            kept.push(view.stem);
        }
    }
    kept.sort();
    kept
}
