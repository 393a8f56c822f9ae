//! Finds the bus that the options mean.

use super::bus::{Bus, Named, signal_option};
use super::clocks::{Clocks, Timing, clock_option};
use super::error::WaveformFault;
use super::hierarchy::{Hierarchy, Signal, limit};
use super::monitors::Monitors;
use super::naming::{Names, Stem};
use super::options::{BusProtocol, WaveformOptions};
use super::paths::{nearest, plain, quoted};
use super::protocol::{marked_by, marks};
use super::role::RESET;
use super::views::{View, distinct};

const MOST_LISTED: usize = 40;
const MOST_AT_ONCE: usize = 4096;

pub struct Search<'a> {
    names: Names<'a>,
    options: &'a WaveformOptions,
    named: Named,
    clock: Option<Option<Signal>>,
    clocks: Clocks<'a>,
}

/// One of all the buses.
pub struct Found {
    pub bus: Bus,
    /// The other scopes' prefixes for the same nets.
    pub aliases: Vec<String>,
    /// Or why it cannot be read.
    pub timing: Result<Timing, WaveformFault>,
}

impl<'a> Search<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy,
        options: &'a WaveformOptions,
    ) -> Result<Self, WaveformFault> {
        let resolve = |path: &str| (path != "none").then(|| hierarchy.resolve(path)).transpose();
        let mut named = Named::new();
        for (role, path) in &options.signals {
            named.insert(*role, resolve(path)?);
        }
        Ok(Self {
            names: Names::new(hierarchy)?,
            options,
            named,
            clock: options.clock.as_deref().map(resolve).transpose()?,
            clocks: Clocks::new(hierarchy),
        })
    }

    /// The bus, its timing, and a note on the buses that were passed over.
    pub fn one(&self) -> Result<(Bus, Timing, Option<String>), WaveformFault> {
        let (mut bus, others) = self.only_bus()?;
        if let Some(&role) = self.named.keys().find(|&&role| !bus.protocol.row().knows(role)) {
            return Err(WaveformFault::ForeignRole(role));
        }
        let timing = self.complete(&mut bus)?;
        Ok((bus, timing, others))
    }

    /// Every bus of the given protocol under the given prefix. Those that lack a signal come last.
    pub fn all(&self) -> Result<Vec<Found>, WaveformFault> {
        if let Some((&role, _)) =
            self.named.iter().find(|(role, it)| it.is_some() && !role.is(RESET))
        {
            return Err(WaveformFault::SignalOfOneBus(role));
        }
        let prefix = plain(self.options.prefix.as_deref().unwrap_or_default()).to_ascii_lowercase();
        let monitors = Monitors::among(&self.names.stems);
        let is_wanted = |stem: &&Stem| {
            !monitors.is_inside(stem)
                && self.options.bus.is_none_or(|bus| bus.row().family == stem.family())
                && [&stem.prefix.to_ascii_lowercase(), "_"].concat().starts_with(&prefix)
        };
        let (mut whole, mut partial) = (Vec::new(), Vec::new());
        for stem in self.names.stems.iter().filter(is_wanted) {
            let bus = self.gather(stem);
            let has_address = bus.channels().any(|(_, channel)| bus.has(channel.address));
            if bus.is_evident() && has_address {
                if bus.missing().is_none() { &mut whole } else { &mut partial }
                    .push(View::new(stem, &bus, &monitors));
            }
        }
        if whole.is_empty() {
            // The search for one bus knows best what is amiss.
            return Err(self.only_bus().err().unwrap_or(WaveformFault::NoBus));
        }
        let buses = [distinct(whole), distinct(partial)].concat();
        limit(buses.len(), MOST_AT_ONCE, "buses to read at once")?;
        let found = buses.into_iter().map(|views| {
            let mut bus = self.gather(views[0]);
            let timing = match bus.missing() {
                Some(role) => Err(WaveformFault::MissingRole {
                    role,
                    prefix: bus.prefix.clone(),
                    near: Vec::new(),
                }),
                None => self.complete(&mut bus),
            };
            let aliases =
                views[1..].iter().map(|stem| [&stem.prefix, "*", &stem.port].concat()).collect();
            Found { bus, aliases, timing }
        });
        Ok(found.collect())
    }

    /// Finds a bus's timing, and gives it its reset.
    fn complete(&self, bus: &mut Bus) -> Result<Timing, WaveformFault> {
        let timing = self.timing(bus).map_err(WaveformFault::UnknownClock)?;
        if !self.named.keys().any(|role| role.is(RESET)) {
            bus.find_reset(&self.names, timing.clock());
        }
        Ok(timing)
    }

    fn gather(&self, stem: &Stem) -> Bus {
        Bus::gather(&self.names, stem, &self.named, self.options.bus)
    }

    fn only_bus(&self) -> Result<(Bus, Option<String>), WaveformFault> {
        let stems = self.wanted_stems()?;
        let WaveformOptions { bus, prefix, .. } = self.options;
        let is_named = prefix.is_some() || marks().any(|it| self.named.contains_key(&it));
        let is_asked = bus.is_some() || is_named;
        let (mut views, mut partial) = (Vec::new(), None);
        let monitors = Monitors::among(&self.names.stems);
        for stem in stems.iter().filter(|stem| is_named || !monitors.is_inside(stem)) {
            let bus = self.gather(stem);
            let rank = (bus.is_evident(), bus.fullness());
            match bus.missing() {
                _ if !is_asked && !bus.is_evident() => {}
                None => views.push(View::new(stem, &bus, &monitors)),
                Some(role) if partial.as_ref().is_none_or(|(best, _, _)| *best <= rank) => {
                    partial = Some((rank, bus, role));
                }
                Some(_) => {}
            }
        }
        let knows_all =
            |view: &View| self.named.keys().all(|&role| view.stem.family().row().knows(role));
        prefer(&mut views, knows_all);
        prefer(&mut views, |view| view.is_evident);
        // A prefix alone is the way to ask for the port that has no number.
        if prefix.is_some() {
            prefer(&mut views, |view| view.stem.port.is_empty());
        }
        let whole: Vec<_> = distinct(views).iter().map(|views| views[0]).collect();
        let options = |stem: &&Stem| self.options_for(&self.gather(stem));
        let listed = whole.iter().take(MOST_LISTED).map(options);
        // A command that was written when only AXI and Wishbone were read keeps its meaning.
        let (first, later): (Vec<&Stem>, Vec<_>) =
            whole.iter().partition(|stem| stem.family() <= BusProtocol::Wishbone);
        match (&whole[..], &first[..]) {
            ([stem], _) => Ok((self.gather(stem), None)),
            (_, [stem]) => {
                let note = format!(
                    "Other buses, which are not counted: {}. --all-buses counts them too, and this the first: {}",
                    later.len(),
                    options(&later[0])
                );
                Ok((self.gather(stem), Some(note)))
            }
            ([], _) => Err(partial.map_or(WaveformFault::NoBus, |(_, bus, role)| {
                bus.lacks(self.names.hierarchy, role)
            })),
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
        let longer = ["", "_", "."].map(|separator| [&prefix, separator].concat());
        let shorter = prefix.strip_suffix('_').map(str::to_owned);
        let mut by_chance = Vec::new();
        for prefix in longer.into_iter().chain(shorter) {
            let found = stems.clone().filter(|stem| stem.prefix.eq_ignore_ascii_case(&prefix));
            let mut found: Vec<_> = found.cloned().collect();
            if found.iter().any(|stem| stem.prefix == prefix) {
                found.retain(|stem| stem.prefix == prefix);
            }
            match marked {
                Some(stem) if found.contains(&stem) && self.has_address(&stem) => {
                    return Ok(vec![stem]);
                }
                _ if found.iter().any(|stem| self.gather(stem).is_evident()) => return Ok(found),
                _ => by_chance.extend(found),
            }
        }
        if !by_chance.is_empty() {
            return Ok(by_chance);
        }
        if let Some(stem) = bare(&prefix) {
            return Ok(vec![stem]);
        }
        Err(WaveformFault::UnknownPrefix { prefix: written.clone(), near: self.near(&prefix) })
    }

    /// Whether a stem is a port of its own, and not just a numbered strobe of a shared bus.
    fn has_address(&self, stem: &Stem) -> bool {
        let addresses = stem.family().row().channels.iter().map(|channel| channel.address);
        stem.port.is_empty() || !self.names.find(stem, addresses).is_empty()
    }

    /// The options for the buses whose prefixes are most like this one, or else the nearest paths.
    fn near(&self, prefix: &str) -> Vec<String> {
        let gather = |stem| Bus::gather(&self.names, stem, &Named::new(), None);
        let is_evident = |stem: &Stem| {
            stem.family().row().telltales.is_empty() || self.gather(stem).is_evident()
        };
        let all: Vec<_> = self.names.stems.iter().filter(|stem| is_evident(stem)).collect();
        if all.is_empty() {
            return nearest(prefix, self.names.hierarchy.paths());
        }
        let near = nearest(prefix, all.iter().map(|stem| &stem.prefix));
        let stems = near.iter().flat_map(|near| all.iter().filter(|stem| stem.prefix == *near));
        let buses = stems.copied().map(gather);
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
        let is_namesake =
            |stem: &&Stem| stem.prefix == bus.prefix && stem.family() == bus.protocol.row().family;
        if self.names.stems.iter().filter(is_namesake).count() > 1 {
            let plain = |role| bus.signals.get(&role).filter(|signal| !signal.is_inverted);
            let mark = |role| Some(signal_option(role, &plain(role)?.path));
            words.extend(marks().find_map(mark));
        }
        words.join(" ")
    }
}

/// Keeps only the views that pass a test, if any does.
fn prefer(views: &mut Vec<View>, test: impl Fn(&View) -> bool) {
    if views.iter().any(&test) {
        views.retain(test);
    }
}
