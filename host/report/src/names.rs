//! The names of sources: how they are shown, and how those of several runs meet.

use std::collections::{BTreeMap, BTreeSet};

use hsc_host::SourceFacts;
use hsc_host::text::printable;
use rustc_hash::FxHashMap;

/// The most characters of a name in a table.
const LONGEST: usize = 100;

/// A user's text for a table. Scopes of one design differ at their ends, so the start gives way.
pub(crate) fn shown(name: &str) -> String {
    match name.chars().count() {
        ..=LONGEST => printable(name),
        length => {
            printable(&format!("…{}", String::from_iter(name.chars().skip(length + 1 - LONGEST))))
        }
    }
}

/// What a table calls a source: its name, or else its number.
#[doc(hidden)]
pub fn label(names: &BTreeMap<u16, String>, number: u64) -> String {
    name_of(names, number).map_or_else(|| number.to_string(), shown)
}

/// Takes the number that reports show, which is the id wherever there are names.
pub(crate) fn name_of(names: &BTreeMap<u16, String>, number: u64) -> Option<&str> {
    names.get(&number.try_into().ok()?).map(String::as_str)
}

pub(crate) fn has_names(facts: &SourceFacts) -> bool {
    !facts.names.is_empty() || !facts.taps.is_empty()
}

/// A report knows its sources by their threads or by their names, and never by both.
pub(crate) fn prefer_threads(facts: &mut SourceFacts) {
    if !facts.threads.is_empty() {
        (facts.names, facts.taps) = Default::default();
    }
}

/// What makes a source the same one in another run.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Identity {
    /// With the number of the run's earlier sources that have this name too.
    Name(String, usize),
    Id(u16),
}

/// Gives the sources of several runs one numbering, in which equal names meet.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    ids: FxHashMap<Identity, u16>,
    taken: BTreeSet<u16>,
    /// By the ids of that numbering.
    pub names: BTreeMap<u16, String>,
}

impl Roster {
    /// Gives the id here of each source that a run names, taps or has `used`, unless ids run out.
    ///
    /// New sources keep their ids if those are free. If not they move together, so that a tap's
    /// sources stay in a row.
    pub fn admit(
        &mut self,
        facts: &SourceFacts,
        used: impl Iterator<Item = u16>,
    ) -> Option<BTreeMap<u16, u16>> {
        let sources = identities(facts, used);
        let is_new = |(_, identity): &&(u16, Identity)| !self.ids.contains_key(identity);
        let new: Vec<u16> = sources.iter().filter(is_new).map(|&(id, _)| id).collect();
        let shift = match new.iter().any(|id| self.taken.contains(id)) {
            true => (self.taken.last()? - new[0]).checked_add(1)?,
            false => 0,
        };
        let mut ids = BTreeMap::new();
        for (id, identity) in sources {
            let here = self.ids.get(&identity).copied().or(id.checked_add(shift))?;
            self.ids.insert(identity, here);
            self.taken.insert(here);
            self.names.extend(facts.names.get(&id).map(|name| (here, name.clone())));
            ids.insert(id, here);
        }
        Some(ids)
    }
}

/// By rising id. A tap's source without a name is known by its place in the tap.
fn identities(facts: &SourceFacts, used: impl Iterator<Item = u16>) -> Vec<(u16, Identity)> {
    let mut names: BTreeMap<u16, Option<String>> = used.map(|id| (id, None)).collect();
    for tap in &facts.taps {
        let places = tap.sources.clone().enumerate();
        names.extend(places.map(|(place, id)| (id, Some(format!("{}.{place}", shown(&tap.name))))));
    }
    names.extend(facts.names.iter().map(|(&id, name)| (id, Some(name.clone()))));
    let mut earlier = FxHashMap::<String, usize>::default();
    let identity = |(id, name): (u16, Option<String>)| match name {
        Some(name) => {
            let earlier = earlier.entry(name.clone()).and_modify(|it| *it += 1).or_default();
            (id, Identity::Name(name, *earlier))
        }
        None => (id, Identity::Id(id)),
    };
    names.into_iter().map(identity).collect()
}
