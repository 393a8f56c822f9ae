//! Finds the bus that the options mean.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::bus::{Bus, Named, signal_option};
use super::clocks::{Clocks, Timing, clock_option};
use super::error::WaveformFault;
use super::hierarchy::{Hierarchy, Signal};
use super::naming::{Names, Stem};
use super::options::WaveformOptions;
use super::paths::{nearest, plain, quoted};
use super::protocol::{marked_by, marks};
use super::role::{ADDRESS, RESET, SignalRole as Role};

const MOST_LISTED: usize = 40;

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
    if let Some(&role) = search.named.keys().find(|&&role| !bus.protocol.row().knows(role)) {
        return Err(WaveformFault::ForeignRole(role));
    }
    let timing = search.timing(&bus).map_err(WaveformFault::UnknownClock)?;
    if !search.named.keys().any(|role| role.is(RESET)) {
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
    /// Each of its handshakes, with its net and its bit there.
    nets: Vec<(Role, u32, u32)>,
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
            let net = |&role| {
                let piece = bus.signals.get(&role)?.pieces.first()?;
                Some((role, piece.net as u32, piece.skip))
            };
            let nets = bus.protocol.row().handshakes.iter().filter_map(net).collect();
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
        let mark = marks().find_map(|role| Some((role, self.named.get(&role)?.as_ref()?)));
        let family = self.options.bus.map(|bus| bus.row().family);
        let family = family.or(mark.and_then(|(role, _)| marked_by(role)));
        let stems = self.names.stems.iter();
        let stems = stems.filter(|stem| family.is_none_or(|family| family == stem.family()));
        let marked = mark.and_then(|(role, signal)| Stem::of(&signal.path, role));
        let marked =
            marked.filter(|stem| Some(stem.family()) == family && self.names.stems.contains(stem));
        let bare = |prefix| mark.and(family).map(|family| Stem::bare(prefix, family));

        let Some(written) = &self.options.prefix else {
            let stem = marked.or(bare(""));
            return Ok(stem.map_or_else(|| stems.cloned().collect(), |stem| vec![stem]));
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
        if let Some(stem) = bare(&prefix) {
            return Ok(vec![stem]);
        }
        Err(WaveformFault::UnknownPrefix { prefix: written.clone(), near: self.near(&prefix) })
    }

    /// Whether a stem is a port of its own, and not just a numbered strobe of a shared bus.
    fn has_address(&self, stem: &Stem) -> bool {
        let addresses = Role::ALL.iter().copied().filter(|role| role.is(ADDRESS));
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
            let mark = |role| Some(signal_option(role, &bus.signals.get(&role)?.path));
            words.extend(marks().find_map(mark));
        }
        words.join(" ")
    }
}

/// Keeps one view of each bus: the fullest, and of those the outermost. A view with only some of
/// another's handshakes is a part of that bus.
fn distinct(mut views: Vec<View<'_>>) -> Vec<&Stem> {
    views.sort_by_cached_key(|View { stem, signals, nets }| {
        (Reverse((nets.len(), *signals)), stem.prefix.matches('.').count())
    });
    let shapes: BTreeSet<Vec<_>> =
        views.iter().map(|view| view.nets.iter().map(|&(role, ..)| role).collect()).collect();
    let (mut kept, mut covered) = (Vec::new(), BTreeSet::new());
    for view in views {
        if !covered.contains(&view.nets) {
            let part = |shape: &Vec<Role>| -> Vec<_> {
                view.nets.iter().copied().filter(|(role, ..)| shape.contains(role)).collect()
            };
            covered.extend(shapes.iter().map(part));
            kept.push(view.stem);
        }
    }
    kept.sort();
    kept
}
