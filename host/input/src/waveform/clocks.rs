//! Which signal times a bus, as far as names tell.

use std::cmp::Reverse;

use super::bus::Bus;
use super::hierarchy::{Hierarchy, Signal};
use super::naming::undirected;
use super::paths::{nearest, quoted, scope_of, words};

const MOST_RIVALS: usize = 7;
const MOST_SUSPECTS: usize = 64;

/// When a bus is sampled.
pub enum Timing {
    /// At the rising edges of the first. The others take its place if the bus moves with them.
    Clocks(Vec<Signal>),
    /// Once a time step, as the user or a logic analyser's mark says.
    Steps,
    /// Once a time step, unless one of these signals turns out to be a clock.
    PerhapsSteps(Vec<Signal>),
}

impl Timing {
    pub fn clock(&self) -> Option<&Signal> {
        if let Self::Clocks(clocks) = self { clocks.first() } else { None }
    }
}

pub struct Clocks<'h> {
    hierarchy: &'h Hierarchy,
    /// The signals that are named like clocks.
    numbers: Vec<usize>,
    /// Vivado adds this column to the samples of its analyser, whose clock it leaves out.
    has_trigger: bool,
}

impl<'h> Clocks<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> Self {
        let bits = || hierarchy.numbers().filter(|&number| hierarchy.width(number) == 1);
        let name = |number| hierarchy.place(number)[1];
        Self {
            hierarchy,
            numbers: bits().filter(|&number| is_clock(name(number))).collect(),
            has_trigger: bits().any(|number| name(number) == "_TRIGGER"),
        }
    }

    /// The timing that the names suggest, or else the options for the likely clocks.
    pub fn timing(&self, bus: &Bus) -> Result<Timing, Vec<String>> {
        let closest = self.closest(bus);
        let is_sure = |name| is_plain(name) || is_own(name, bus);
        if self.has_trigger && !closest.iter().any(|clock| is_sure(own_name(&clock.path))) {
            return Ok(Timing::Steps);
        }
        let options = |near: Vec<String>| near.iter().map(|path| clock_option(path)).collect();
        match &closest[..] {
            [] if self.numbers.is_empty() => {
                self.suspects(bus).map(Timing::PerhapsSteps).ok_or(Vec::new())
            }
            [] => {
                let paths = self.numbers.iter().map(|&clock| self.hierarchy.place(clock).concat());
                Err(options(nearest(&bus.prefix, paths)))
            }
            [first, others @ ..] if others.iter().all(|other| other.pieces == first.pieces) => {
                Ok(self.with_rivals(first.clone(), bus))
            }
            _ => Err(options(nearest(&bus.prefix, closest.iter().map(|clock| &clock.path)))),
        }
    }

    /// The clocks under the prefix, or else in the innermost scope around it that has any.
    fn closest(&self, bus: &Bus) -> Vec<Signal> {
        let first = bus.signals.values().next().filter(|_| bus.prefix.is_empty());
        let prefix = first.map_or(&bus.prefix[..], |signal| scope_of(&signal.path));
        let rank = |&number: &usize| {
            let [scope, name] = self.hierarchy.place(number);
            let (inner, name) = name.split_at(scope_of(name).len());
            let rest = prefix.strip_prefix(scope)?.strip_prefix(inner)?;
            let shared = if name.starts_with(rest) { rest.len() } else { 0 };
            // `dma_clk` is nearer to `dma_m_axi_` than `cpu_clk` is.
            let kin = words(name).zip(words(rest)).take_while(|(one, other)| one == other).count();
            let name = &name[shared..];
            let nearness = scope.len() + inner.len() + shared;
            Some(((nearness, is_own(name, bus), is_plain(name), kin), number))
        };
        let mut ranked: Vec<_> = self.numbers.iter().filter_map(rank).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.retain(|(rank, _)| Some(*rank) == best);
        ranked.into_iter().map(|(_, number)| self.hierarchy.signal(number)).collect()
    }

    /// The clock, and the other clock nets whose scopes are closest to the bus.
    pub fn with_rivals(&self, clock: Signal, bus: &Bus) -> Timing {
        let mut numbers = self.numbers.clone();
        numbers.sort_by_cached_key(|&number| {
            let [scope, _] = self.hierarchy.place(number);
            let shared = scope.bytes().zip(bus.prefix.bytes()).take_while(|(a, b)| a == b).count();
            (shared < scope.len(), Reverse(shared), scope.len())
        });
        let mut clocks = vec![clock];
        for rival in numbers.into_iter().map(|number| self.hierarchy.signal(number)) {
            if clocks.len() <= MOST_RIVALS && clocks.iter().all(|one| one.pieces != rival.pieces) {
                clocks.push(rival);
            }
        }
        Timing::Clocks(clocks)
    }

    /// The single bits outside the bus, if they are as few as an analyser's.
    fn suspects(&self, bus: &Bus) -> Option<Vec<Signal>> {
        let bits = self.hierarchy.numbers().filter(|&number| self.hierarchy.width(number) == 1);
        let in_bus = |bit: &Signal| {
            bus.signals.values().flat_map(|one| &one.pieces).any(|one| one.net == bit.pieces[0].net)
        };
        let others = bits.map(|number| self.hierarchy.signal(number)).filter(|bit| !in_bus(bit));
        Some(others.take(MOST_SUSPECTS + 1).collect::<Vec<_>>())
            .filter(|others| others.len() <= MOST_SUSPECTS)
    }
}

pub fn clock_option(path: &str) -> String {
    format!("--clock {}", quoted(path))
}

pub fn own_name(path: &str) -> &str {
    &path[scope_of(path).len()..]
}

fn is_plain(name: &str) -> bool {
    ["clk", "aclk", "clock"].contains(&undirected(name).as_str())
}

/// Such as `HCLK` for AHB.
fn is_own(name: &str, bus: &Bus) -> bool {
    let mut prefixes = bus.protocol.row().clock_prefixes.iter();
    prefixes.any(|own| undirected(name).strip_prefix(own).is_some_and(is_plain))
}

fn is_clock(name: &str) -> bool {
    let name = undirected(own_name(name));
    let is_enable = |word: &str| ["en", "enable", "sel", "locked"].contains(&word);
    let is_clock = |word: &str| {
        let word = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
        word.ends_with("clk") || word == "clock"
    };
    name.split('_').any(is_clock) && !name.split('_').any(is_enable)
}
