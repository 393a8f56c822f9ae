//! Sums the named sources and taps of captures by their names.

use std::collections::BTreeMap;

use hsc_host::capture::Summary;
use hsc_host::{SourceFacts, TapFacts};

use super::{Clash, MergeError};
use crate::names::{Roster, has_names, prefer_threads};
use crate::{Histogram, Plan};

#[derive(Default)]
pub(super) struct Named {
    roster: Roster,
    /// Each with the first capture that had it.
    taps: Vec<(TapFacts, String)>,
    /// The first capture with names, and what it says of its sources.
    named: Option<(String, SourceFacts)>,
    /// The first that has counts and no names.
    unnamed: Option<String>,
    /// Whether some events may be in no tap's totals.
    has_untapped: bool,
}

impl Named {
    /// Audits a capture's taps and adds them. Gives the sum's id for each source that has moved.
    pub fn add(
        &mut self,
        name: &str,
        plan: &Plan,
        summary: &mut Summary,
        histogram: &Histogram,
    ) -> Result<BTreeMap<u16, u16>, MergeError> {
        let Summary { facts, totals, cut_at, .. } = summary;
        prefer_threads(facts);
        self.has_untapped |= facts.taps.is_empty() && (totals.seen > 0 || cut_at.is_some());
        self.admit(name, plan, facts, histogram.has_ranges())?;
        if !has_names(facts) {
            return Ok(BTreeMap::new());
        }
        let mut counted = BTreeMap::<u16, u64>::new();
        for ((src, _), usage) in histogram.entries() {
            *counted.entry(src).or_default() += usage.count();
        }
        // Before the sum, in which two faults could cancel.
        facts.audit_taps(totals, &counted);
        let mut ids = (self.roster.admit(facts, counted.into_keys()))
            .ok_or_else(|| MergeError::Overflow(name.to_owned(), "sources"))?;
        let earlier = self.taps.len();
        facts.taps.iter().try_for_each(|tap| self.add_tap(name, tap, &ids, earlier))?;
        ids.retain(|own, here| own != here);
        Ok(ids)
    }

    /// Nothing says which name a bare id would have had.
    fn admit(
        &mut self,
        name: &str,
        plan: &Plan,
        facts: &SourceFacts,
        has_ranges: bool,
    ) -> Result<(), MergeError> {
        if has_names(facts) {
            let (first, theirs) = self.named.get_or_insert_with(|| (name.into(), facts.clone()));
            Clash::of_watched_names([first, name], plan, [theirs, facts])?;
        } else if has_ranges {
            self.unnamed.get_or_insert_with(|| name.into());
        }
        match (&self.named, &self.unnamed) {
            (Some((named, _)), Some(unnamed)) => {
                Err(MergeError::Unnamed(named.clone(), unnamed.clone()))
            }
            _ => Ok(()),
        }
    }

    /// The first so many taps here are of `earlier` captures.
    fn add_tap(
        &mut self,
        name: &str,
        tap: &TapFacts,
        ids: &BTreeMap<u16, u16>,
        earlier: usize,
    ) -> Result<(), MergeError> {
        let here: Vec<u16> = tap.sources.clone().map(|id| ids[&id]).collect();
        let mut moved = tap.clone();
        moved.sources = here[0]..=here[here.len() - 1];
        let is_in_a_row = moved.sources.clone().eq(here.iter().copied());
        // Taps of one capture are apart, whatever they are called.
        let known = || self.taps[..earlier].iter().map(|(it, _)| it);
        let found = (known().position(|it| it.sources.contains(&here[0]) || it.overlaps(&moved)))
            .or_else(|| known().position(|it| it.name == tap.name));
        match found.map(|place| &mut self.taps[place]) {
            None if is_in_a_row => self.taps.push((moved, name.to_owned())),
            None => return Err(MergeError::Taps(name.into(), in_words(tap), "other taps".into())),
            Some((known, _)) if is_in_a_row && is_alike(known, &moved) => {
                let sum = |own: Option<u64>, more| own?.checked_add(more?);
                (known.seen, known.lost) = (sum(known.seen, tap.seen), sum(known.lost, tap.lost));
            }
            Some((known, first)) => {
                let known = format!("{} of {first}", in_words(known));
                return Err(MergeError::Taps(name.into(), in_words(tap), known));
            }
        }
        Ok(())
    }

    /// What both its ends saw is in the totals once, and would be in the taps' twice.
    pub fn finish(self, facts: &mut SourceFacts, seen_twice: u64) {
        facts.names = self.roster.names;
        facts.taps = self.taps.into_iter().map(|(tap, _)| tap).collect();
        if self.has_untapped || seen_twice > 0 {
            facts.forget_tap_totals();
        }
    }
}

fn is_alike(one: &TapFacts, other: &TapFacts) -> bool {
    (&one.name, &one.protocol, &one.sources, &one.clock)
        == (&other.name, &other.protocol, &other.sources, &other.clock)
}

fn in_words(tap: &TapFacts) -> String {
    let clock = tap.clock.as_ref().map(|clock| format!(", on {clock}")).unwrap_or_default();
    let sources = match tap.sources.len() {
        1 => String::new(),
        several => format!(", {several} sources"),
    };
    format!("{} ({}{sources}{clock})", tap.name, tap.protocol)
}
