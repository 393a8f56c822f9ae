//! A run's result.

use std::cmp::Reverse;

use hsc_host::{
    Cache, CacheUse, Epochs, Handovers, MapRecord, Record, SourceFacts, Totals, Window, WordAddress,
};
use hsc_regmap::{Metrics, Profile};

use crate::histogram::{Area, Bounds, Counts, Parts, Ranking};
use crate::names::prefer_threads;
use crate::{
    Coarse, Histogram, MemoryMap, Order, Plan, Range, Source, SymbolError, Symbols, Timeline, Usage,
};

/// What stands beside the shares of a result that is not exact.
pub(crate) const SKEW: &str =
    "Loss is biased: this result is not exact, so its shares may be skewed.";

/// What a monitor found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was measured, without directories. It may be empty.
    pub name: String,
    /// The monitor's profile.
    pub profile: Profile,
    /// What it was asked to count.
    pub plan: Plan,
    /// What became of the events.
    pub totals: Totals,
    /// In a sum of captures, the events that both their ends saw. The totals have each once.
    pub seen_twice: u64,
    /// The number of records that it wrote.
    pub record_count: u64,
    /// Every range of the plan's granularity, by falling count, then address, source and destination.
    pub ranges: Vec<Range>,
    /// What FRL_map could count only in larger ranges, or in none, by falling count.
    pub coarse: Vec<Coarse>,
    /// The totals of each source, by falling count.
    pub sources: Vec<Source>,
    /// The name and count of each static counter, if FRL_stat was configured.
    pub counters: Option<Vec<(String, u64)>>,
    /// The events that FRL_stat missed beside another counter. They are not in `totals.lost`.
    pub static_lost: u64,
    /// The records in ring order, if they were kept.
    pub records: Option<Vec<Record>>,
    /// FRL_map's records in ring order, if `records` were kept.
    pub map_records: Vec<MapRecord>,
    /// What the source said about itself, with notes on any captures that were read.
    pub facts: SourceFacts,
    /// False if an unknown number of events may be missing, as from a trace or a capture that was
    /// cut off. A note says why.
    pub complete: bool,
    /// When the monitor was flushed.
    pub epochs: Epochs,
    /// The counts by address and time, if there were epochs.
    pub timeline: Option<Timeline>,
    /// The names of addresses, [if they were given](Self::with_symbols).
    pub symbols: Option<Symbols>,
    /// The regions of the address space, [if they were given](Self::with_regions).
    pub regions: Option<MemoryMap>,
    /// The cache that each source had in front of the monitor, if any.
    pub cache: Option<Cache>,
    /// What those caches did, by source and range, if that is known.
    pub cache_use: Option<Vec<CacheUse>>,
    /// The ranges that passed between sources, if the order of the events was followed.
    pub handovers: Option<Vec<Handovers>>,
    /// A shell command that repeats the measurement, without the options that say what to watch.
    /// The terminal report shows it with those that [zoom in](Self::zoom).
    pub command: Option<String>,
    pub(crate) order: Order,
    pub(crate) all: Usage,
    pub(crate) metrics: Metrics,
    pub(crate) bounds: Bounds,
    pub(crate) metered: Option<Counts>,
    /// The ranges of a report that is [only for CSV](Self::only_for_csv).
    pub(crate) packed: Option<Ranking>,
}

impl Report {
    /// The report of a flushed monitor, whose records are all in the histogram.
    pub fn new(profile: Profile, plan: Plan, totals: Totals, histogram: Histogram) -> Self {
        let mut report = Self::only_for_csv(profile, plan, totals, histogram);
        report.ranges = report.packed.take().map(Ranking::unpack).unwrap_or_default();
        report
    }

    /// Like [`new`](Self::new), in a third of the memory. `ranges` stays empty, and only
    /// [`write_csv`](Self::write_csv) shows them: by count, whatever order is asked for.
    #[doc(hidden)]
    pub fn only_for_csv(
        profile: Profile,
        plan: Plan,
        totals: Totals,
        histogram: Histogram,
    ) -> Self {
        let (record_count, static_lost) = (histogram.records(), histogram.static_lost());
        let Parts { ranges, coarse, sources, metrics, bounds, metered } = histogram.into_parts();
        let mut all = Usage::none(metrics);
        sources.iter().for_each(|source| all.add(&source.usage));
        Self {
            command: None,
            order: Order::Count,
            all,
            profile,
            plan,
            totals,
            seen_twice: 0,
            record_count,
            ranges: Vec::new(),
            packed: Some(ranges),
            coarse,
            sources,
            metrics,
            bounds,
            metered,
            static_lost,
            map_records: Vec::new(),
            counters: None,
            records: None,
            name: String::new(),
            facts: SourceFacts::default(),
            complete: true,
            epochs: Epochs::None,
            timeline: None,
            symbols: None,
            regions: None,
            cache: None,
            cache_use: None,
            handovers: None,
        }
    }

    /// Whether nothing was lost or coarsened, and the input is complete.
    pub fn is_exact(&self) -> bool {
        self.has_exact_ranges() && self.missed_by_counters() == 0
    }

    /// Whether the totals by source and kind are exact, as they stay when ranges are coarsened.
    pub fn has_exact_sources(&self) -> bool {
        self.complete && self.totals.is_exact()
    }

    /// Whether the ranges are exact, whatever FRL_stat missed beside them.
    pub fn has_exact_ranges(&self) -> bool {
        self.has_exact_sources() && self.coarse.is_empty()
    }

    pub(crate) fn missed_by_counters(&self) -> u64 {
        if self.counters.is_some() { self.static_lost } else { 0 }
    }

    /// The events in `ranges`.
    pub fn resolved(&self) -> u64 {
        self.sources.iter().map(|source| source.resolved).sum()
    }

    /// The most that is known of any range.
    pub fn metrics(&self) -> Metrics {
        self.metrics
    }

    /// The accesses of all sources together.
    pub fn usage_of_all(&self) -> Usage {
        self.all
    }

    /// The accesses of one of its ranges, with their bytes and latencies where those are known.
    pub fn usage(&self, range: &Range) -> Usage {
        let metered = self.metered.as_ref().and_then(|all| all.get(range.key()));
        metered.unwrap_or_else(|| range.unmetered())
    }

    /// The most accesses that a range can have had: its own, the coarse ones around it, and all
    /// that were lost. There is no such bound if the input is not whole, or if windows overlap.
    pub fn at_most(&self, range: &Range) -> Option<u64> {
        self.bound(Some(range.key().area(range.bytes)), range.count)
    }

    /// Likewise for all accesses in a coarse range, with those of the finer ranges inside it.
    pub fn coarse_at_most(&self, coarse: &Coarse) -> Option<u64> {
        self.bound(Some((coarse.src, coarse.place)), coarse.usage.count())
    }

    /// A source that it never saw has no area.
    pub(crate) fn bound(&self, area: Option<Area>, count: u64) -> Option<u64> {
        let is_bounded = self.complete && self.plan.settings().window == Window::Aligned;
        let beside = area.map_or(0, |area| self.bounds.beside(area));
        is_bounded.then(|| (count + beside).saturating_add(self.totals.lost))
    }

    /// The warning that its shares need, if any.
    pub(crate) fn skew(&self) -> Option<String> {
        (!self.has_exact_sources()).then(|| SKEW.to_owned())
    }

    /// The number to show for a source id: its thread's, if the trace names threads.
    pub fn source_number(&self, src: u16) -> u64 {
        source_number(&self.facts.threads, src)
    }

    /// Adds what the source said, checks the law for each of its [taps](Self::taps), and orders
    /// sources by the numbers that are shown.
    #[must_use]
    pub fn with_facts(mut self, mut facts: SourceFacts) -> Self {
        prefer_threads(&mut facts);
        facts.audit_taps(&self.totals, &self.counted_by_source());
        if !facts.threads.is_sorted() {
            let number = |src| source_number(&facts.threads, src);
            self.ranges.sort_unstable_by_key(|range| range.rank(number(range.src)));
            self.packed.iter_mut().for_each(|ranges| ranges.order_sources_by(number));
            self.sources.sort_by_key(|it| (Reverse(it.usage.count()), number(it.src)));
        }
        Self { complete: self.complete && !facts.cut_short, facts, ..self }
    }

    /// Puts the ranges, the coarse counts, the sources and the symbols in this order. Without
    /// the metric that it needs they stay as they are, and a note says so.
    #[must_use]
    pub fn with_order(mut self, order: Order) -> Self {
        if order.needs() > self.metrics && !self.sources.is_empty() {
            let name = order.name();
            self.facts
                .notes
                .push(format!("The input has no {name} to sort by, so the order is by count."));
        } else if order != self.order {
            let mut ranges = std::mem::take(&mut self.ranges);
            order.sort(&mut ranges, |range| self.usage(range));
            order.sort(&mut self.coarse, |coarse| coarse.usage);
            order.sort(&mut self.sources, |source| source.usage);
            (self.ranges, self.order) = (ranges, order);
        }
        self
    }

    /// Names the ranges in every form of the report, and notes a file that seems the wrong one.
    #[must_use]
    pub fn with_symbols(mut self, symbols: Symbols) -> Self {
        self.facts.notes.extend(symbols.doubts(&self.ranges));
        Self { symbols: Some(symbols), ..self }
    }

    /// Likewise, but refuses a program that was built for another address width.
    pub fn try_with_symbols(self, symbols: Symbols) -> Result<Self, SymbolError> {
        // On a system's bus, another master may reach further than the processor.
        let is_one_program = self.sources.len() == 1 || !self.facts.threads.is_empty();
        let bits = self.profile.address_bits + WordAddress::BYTES.ilog2();
        symbols.check(&self.ranges, bits, is_one_program)?;
        Ok(self.with_symbols(symbols))
    }

    /// Names the ranges by the regions of a memory map, and notes one that seems the wrong one.
    #[must_use]
    pub fn with_regions(mut self, regions: MemoryMap) -> Self {
        self.facts.notes.extend(regions.doubt(&self.ranges));
        Self { regions: Some(regions), ..self }
    }
}

pub(crate) fn source_number(threads: &[u64], src: u16) -> u64 {
    threads.get(usize::from(src)).copied().unwrap_or(src.into())
}
