//! One bus, seen from several scopes that share its nets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::bus::Bus;
use super::monitors::Monitors;
use super::naming::Stem;
use super::options::BusProtocol;
use super::role::SignalRole as Role;

/// A role, with its net and its bit there.
type Net = (Role, u32, u32);

/// A whole bus as one scope sees it.
pub struct View<'a> {
    pub stem: &'a Stem,
    pub is_evident: bool,
    /// It is an Avalon tap's ports, whose answers may be tied high.
    may_be_tied: bool,
    fullness: usize,
    handshakes: Vec<Net>,
    /// The select, if it shows only what goes to one target.
    target: Option<Net>,
}

impl<'a> View<'a> {
    pub fn new(stem: &'a Stem, bus: &Bus, monitors: &Monitors) -> Self {
        let net = |&role: &Role| {
            let piece = bus.signals.get(&role)?.pieces.first()?;
            Some((role, piece.net as u32, piece.skip))
        };
        let row = bus.protocol.row();
        Self {
            stem,
            is_evident: bus.is_evident(),
            may_be_tied: stem.family() == BusProtocol::Avalon && monitors.is_port(stem),
            fullness: bus.fullness(),
            handshakes: row.handshakes.iter().filter_map(net).collect(),
            target: row.select.iter().filter(|&&role| bus.width(role) == Some(1)).find_map(net),
        }
    }
}

/// The views of each bus. The first is the one to read: the fullest, and of those the outermost. A
/// view with only some of another's handshakes, or only one of its targets, is a part of that bus.
pub fn distinct(mut views: Vec<View<'_>>) -> Vec<Vec<&Stem>> {
    views.sort_by_cached_key(|View { stem, fullness, handshakes, target, may_be_tied, .. }| {
        (
            *may_be_tied,
            target.is_some(),
            Reverse((handshakes.len(), *fullness)),
            stem.prefix.matches('.').count(),
        )
    });
    let shapes: BTreeSet<Vec<_>> =
        views.iter().map(|view| view.handshakes.iter().map(|&(role, ..)| role).collect()).collect();
    let (mut buses, mut covered) = (Vec::<Vec<_>>::new(), BTreeMap::<_, usize>::new());
    for View { stem, handshakes, target, .. } in views {
        let known =
            [None, target].into_iter().find_map(|it| covered.get(&(handshakes.clone(), it)));
        if let Some(&number) = known {
            buses[number].push(stem);
            continue;
        }
        for shape in &shapes {
            let part = handshakes.iter().copied().filter(|(role, ..)| shape.contains(role));
            covered.entry((part.collect::<Vec<_>>(), target)).or_insert(buses.len());
        }
        buses.push(vec![stem]);
    }
    buses.sort();
    buses
}
