//! What the captures so far add up to.

use hsc_host::capture::Header;
use hsc_host::{Epochs, MapRecord, Record, SourceFacts, Totals};
use rustc_hash::FxHashMap;

use super::ends::Ends;
use super::{Clash, MergeError};
use crate::dump::UNTOLD_IN_1_1;
use crate::timeline::TimelineBuilder;
use crate::{Histogram, MemoryMap, Plan};

pub(super) struct Sum {
    first_name: String,
    pub first: Header,
    pub plan: Plan,
    pub ends: Ends,
    /// Of all records, and of the senders' alone.
    pub timelines: Option<(TimelineBuilder, TimelineBuilder)>,
    pub record_count: u64,
    pub records: Vec<Record>,
    pub map_records: Vec<MapRecord>,
    /// The events in FRL_map's records.
    pub mapped: u64,
    pub static_lost: u64,
    pub totals: Totals,
    pub facts: SourceFacts,
    /// The source id of each thread in `facts`.
    sources: FxHashMap<u64, u16>,
    pub counters: Vec<u64>,
    /// Each with its capture's name.
    pub notes: Vec<(String, String)>,
    pub complete: bool,
}

impl Sum {
    pub fn new(
        name: &str,
        header: &Header,
        plan: Plan,
        empty: &Histogram,
        regions: Option<&MemoryMap>,
    ) -> Self {
        let timeline = || TimelineBuilder::new(&plan, regions);
        Self {
            first_name: name.to_owned(),
            first: header.clone(),
            plan,
            ends: Ends { sent: empty.emptied(), received: empty.emptied() },
            timelines: (header.epochs != Epochs::None).then(|| (timeline(), timeline())),
            record_count: 0,
            records: Vec::new(),
            map_records: Vec::new(),
            mapped: 0,
            static_lost: 0,
            totals: Totals::default(),
            facts: SourceFacts::default(),
            sources: FxHashMap::default(),
            counters: vec![0; header.counters.as_ref().map_or(0, Vec::len)],
            notes: Vec::new(),
            complete: true,
        }
    }

    pub fn admit(&mut self, name: &str, header: &Header, plan: Plan) -> Result<(), Clash> {
        let names = [self.first_name.as_str(), name];
        let counters = |header: &Header| {
            let names = header.counters.iter().flatten().map(|counter| &counter.name);
            format!("{:?}", names.collect::<Vec<_>>())
        };
        let headers = [&self.first, header];
        Clash::between(names, [(self.first.profile, self.plan), (header.profile, plan)])?;
        let has_ranges = |it: &Header| it.monitors.has_dynamic() || it.monitors.has_map();
        Clash::check("FRL_dyn or FRL_map", names, headers.map(|it| has_ranges(it).to_string()))?;
        let cache = |header: &Header| header.cache.map_or("none".to_owned(), |it| it.to_string());
        Clash::check("cache", names, headers.map(cache))?;
        Clash::check("counters", names, headers.map(counters))?;
        if header.epochs != self.first.epochs {
            self.drop_timeline(name, "epochs");
        }
        Ok(())
    }

    fn drop_timeline(&mut self, name: &str, cause: &str) {
        if self.timelines.take().is_some() {
            let note = format!("Its {cause} differ from the first's, so the sum has no timeline.");
            self.notes.push((name.to_owned(), note));
        }
    }

    pub fn add_totals(&mut self, name: &str, more: Totals) -> Result<(), MergeError> {
        // The other three are parts of this one.
        self.totals.seen = (self.totals.seen.checked_add(more.seen))
            .ok_or_else(|| MergeError::Overflow(name.to_owned(), "events"))?;
        self.totals.counted += more.counted;
        self.totals.filtered += more.filtered;
        self.totals.lost += more.lost;
        Ok(())
    }

    /// Gives the sum's source id for each of the capture's, if it names threads.
    pub fn add_facts(
        &mut self,
        name: &str,
        facts: SourceFacts,
        has_ranges: bool,
    ) -> Result<Vec<u16>, MergeError> {
        let is_first = !self.ends.sent.has_ranges() && !self.ends.received.has_ranges();
        if is_first {
            self.facts.tells_sources_apart = facts.tells_sources_apart;
            self.facts.metrics = facts.metrics;
        } else if has_ranges {
            self.facts.metrics = self.facts.metrics.min(facts.metrics);
            self.facts.tells_sources_apart =
                match (self.facts.tells_sources_apart, facts.tells_sources_apart) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (ours, theirs) => ours.and(theirs),
                };
            let kind = |facts: &SourceFacts| match facts.threads.is_empty() {
                true => "by id".to_owned(),
                false => "by thread".to_owned(),
            };
            Clash::check("sources", [&self.first_name, name], [&self.facts, &facts].map(kind))?;
        }
        match (self.facts.time_unit, facts.time_unit) {
            (Some(ours), Some(theirs)) if ours != theirs => self.drop_timeline(name, "time units"),
            (ours, theirs) => self.facts.time_unit = ours.or(theirs),
        }
        self.facts.cut_short |= facts.cut_short || facts.notes.iter().any(|it| it == UNTOLD_IN_1_1);
        self.notes.extend(facts.notes.into_iter().map(|note| (name.to_owned(), note)));
        let source = |&thread: &u64| {
            let next = u16::try_from(self.facts.threads.len())
                .map_err(|_| MergeError::Overflow(name.to_owned(), "threads"))?;
            Ok(*self.sources.entry(thread).or_insert_with(|| {
                self.facts.threads.push(thread);
                next
            }))
        };
        facts.threads.iter().filter(|_| has_ranges).map(source).collect()
    }
}
