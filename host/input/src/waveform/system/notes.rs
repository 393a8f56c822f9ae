//! What the buses of a waveform have to say, as the facts of one source.

use hsc_host::{SourceFacts, TapFacts};
use rustc_hash::{FxHashMap, FxHashSet};

use super::System;
use super::member::{Member, Standing, one_line};

/// How many places or names a note lists.
const MOST_LISTED: usize = 6;

impl System {
    pub fn describe(&self, facts: &mut SourceFacts) {
        facts.metrics = self.metrics;
        let listed = || self.members.iter().filter(|member| member.is_listed());
        let sources = listed().map(|member| u64::from(member.sources)).sum::<u64>();
        facts.tells_sources_apart = Some(sources > 1 && !self.merge_sources);

        let (mut idle, mut remarks) = (Vec::new(), Remarks::default());
        for member in &self.members {
            if !self.merge_sources {
                self.add_tap(member, facts);
            }
            let Some(sampler) = member.sampler().filter(|_| member.is_listed()) else { continue };
            let mut own = SourceFacts::default();
            sampler.describe(&mut own);
            let is_doubted = own.cut_short || !member.doubts.is_empty();
            facts.cut_short |= is_doubted;
            if member.seen == 0 && self.has_concluded && !is_doubted {
                idle.push(format!("{} ({})", member.name, member.place));
                continue;
            }
            facts.notes.push(format!(
                "{} is {}.{}",
                member.name,
                sampler.headline(),
                self.elsewhere(member)
            ));
            let ids = "Its ids are one source; --source-bits HI:LO tells them apart.";
            let ids = member.has_merged_ids.then(|| ids.to_owned());
            for note in own.notes.into_iter().chain(ids).chain(member.doubts.iter().cloned()) {
                remarks.add(&member.name, note);
            }
        }
        facts.taps.sort_by_key(|tap| *tap.sources.start());
        if listed().filter(|member| member.seen > 0).count() > 1 {
            facts.notes.push(
                "An access that passes through several of these buses counts on each.".to_owned(),
            );
        }
        facts.notes.extend(
            (!idle.is_empty()).then(|| format!("No transfer was seen on {}.", list(&idle))),
        );
        facts.notes.extend(
            remarks.notes.into_iter().map(|(note, names)| format!("{}: {note}", list(&names))),
        );
        if self.has_concluded {
            self.tell_of_gaps(facts);
        }
    }

    fn add_tap(&self, member: &Member, facts: &mut SourceFacts) {
        let (Standing::Counted(first), Some(sampler)) = (&member.standing, member.sampler()) else {
            return;
        };
        let sources = *first..=first + (member.sources - 1) as u16;
        let name = |source: u16| match member.sources {
            1 => (source, member.name.clone()),
            _ => (source, format!("{}.{}", member.name, source - first)),
        };
        facts.names.extend(sources.clone().map(name));
        let mut tap = TapFacts::new(&member.name, sampler.protocol().name(), sources);
        tap.clock = sampler.clock_path().map(str::to_owned);
        // A capture stores the facts whenever they change.
        (tap.seen, tap.lost) = self.has_concluded.then_some((member.seen, member.lost)).unzip();
        facts.taps.push(tap);
    }

    /// The other places at which a bus was seen, as sentences.
    fn elsewhere(&self, member: &Member) -> String {
        let copies: Vec<_> = member.copies.iter().map(|&copy| &self.members[copy].place).collect();
        let aliases: Vec<_> = member.aliases.iter().collect();
        let kinds = [(aliases, "nets are"), (copies, "transfers at the same times are")];
        let sentence = |(places, what): &(Vec<_>, _)| {
            format!(" The same {what} at {}, and count once.", list(places))
        };
        kinds.iter().filter(|(places, _)| !places.is_empty()).map(sentence).collect()
    }

    /// A bus that cannot be read matters unless it never asks, or only when one that is read does.
    fn tell_of_gaps(&self, facts: &mut SourceFacts) {
        let read = self.members.iter().filter(|member| member.sampler.is_ok());
        let known: FxHashSet<_> = read.flat_map(|member| member.strobes.histories()).collect();
        let mut gaps = self.members.iter().filter_map(|member| {
            let is_own =
                member.seen > 0 || member.strobes.histories().any(|it| !known.contains(&it));
            Some((&member.place, member.sampler.as_ref().err().filter(|_| is_own)?))
        });
        for (place, fault) in gaps.by_ref().take(MOST_LISTED) {
            facts.cut_short = true;
            facts.notes.push(format!(
                "The bus at {place} has traffic that is not counted. To read it, take it alone with --prefix: {}.",
                one_line(fault)
            ));
        }
        let more = gaps.count();
        facts.notes.extend((more > 0).then(|| format!("Other buses that cannot be read: {more}.")));
    }
}

/// Each note once, with the buses that have it.
#[derive(Default)]
struct Remarks<'a> {
    notes: Vec<(String, Vec<&'a str>)>,
    places: FxHashMap<String, usize>,
}

impl<'a> Remarks<'a> {
    fn add(&mut self, name: &'a str, note: String) {
        let place = *self.places.entry(note.clone()).or_insert(self.notes.len());
        match self.notes.get_mut(place) {
            Some((_, names)) => names.push(name),
            None => self.notes.push((note, vec![name])),
        }
    }
}

fn list(items: &[impl AsRef<str>]) -> String {
    let first: Vec<_> = items.iter().take(MOST_LISTED).map(AsRef::as_ref).collect();
    match items.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
