//! The counting law for each named tap.

use std::collections::BTreeMap;

use crate::{SourceFacts, TapFacts, Totals, totals};

/// How the taps' totals contradict the monitor's, or its records.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TapBreach {
    /// The taps' parts of a total do not make the whole.
    #[error("the taps' `{total}` is {parts} in all, but the total is {whole}")]
    Sum {
        /// `seen` or `lost`.
        total: &'static str,
        /// The sum over the taps.
        parts: u128,
        /// The total.
        whole: u64,
    },
    /// A tap has fewer events than were counted and lost.
    #[error("tap {name} saw {seen} events, but {counted} were counted and {lost} lost")]
    Tap {
        /// Its name.
        name: String,
        /// What it saw.
        seen: u64,
        /// The events in the records of its sources.
        counted: u64,
        /// What it lost.
        lost: u64,
    },
    /// Records have this source, which no tap has.
    #[error("there are records of source {0}, which belongs to no tap")]
    Stray(u16),
}

impl TapBreach {
    /// Each tap's `filtered` is what it has left, so those add up if all else does.
    ///
    /// `counted` has the events in the records of each source. Taps without totals break no law.
    pub(crate) fn check(
        taps: &[TapFacts],
        totals: &Totals,
        counted: &BTreeMap<u16, u64>,
    ) -> Result<(), Self> {
        let Some(parts) = sum(taps, |tap| tap.seen) else { return Ok(()) };
        if parts != totals.seen.into() {
            return Err(Self::Sum { total: "seen", parts, whole: totals.seen });
        }
        if let Some(parts) = sum(taps, |tap| tap.lost).filter(|&it| it != totals.lost.into()) {
            return Err(Self::Sum { total: "lost", parts, whole: totals.lost });
        }
        let is_stray = |source: &&u16| !taps.iter().any(|tap| tap.sources.contains(source));
        if let Some(&source) = counted.keys().find(is_stray) {
            return Err(Self::Stray(source));
        }
        taps.iter().try_for_each(|tap| {
            let [seen, lost] = [tap.seen, tap.lost].map(Option::unwrap_or_default);
            match tap.counted_in(counted) {
                counted if counted.saturating_add(lost) <= seen => Ok(()),
                counted => Err(Self::Tap { name: tap.name.clone(), seen, counted, lost }),
            }
        })
    }
}

/// If there are taps, and each knows its part.
fn sum(taps: &[TapFacts], part: fn(&TapFacts) -> Option<u64>) -> Option<u128> {
    taps.iter().map(|tap| part(tap).map(u128::from)).sum::<Option<_>>().filter(|_| !taps.is_empty())
}

impl TapFacts {
    /// What happened after an earlier look at this tap, even if a counter wrapped in between.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let step =
            |now: Option<u64>, then: Option<u64>| Some(now?.wrapping_sub(then?) & totals::MOST);
        let (seen, lost) = (step(self.seen, earlier.seen), step(self.lost, earlier.lost));
        Self { seen, lost, ..self.clone() }
    }

    /// Whether they share a source.
    #[doc(hidden)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.sources.start() <= other.sources.end() && other.sources.start() <= self.sources.end()
    }

    /// Its part of the events that were counted for each source.
    #[doc(hidden)]
    pub fn counted_in(&self, counted: &BTreeMap<u16, u64>) -> u64 {
        let own = counted.range(self.sources.start()..);
        let own = own.take_while(|(source, _)| self.sources.contains(source));
        own.fold(0, |sum, (_, &count)| sum.saturating_add(count))
    }
}

impl SourceFacts {
    /// Checks the law for each tap, against the events that were `counted` for each source. After
    /// a breach the taps' totals are unknown, a note says why, and no report is exact.
    #[doc(hidden)]
    pub fn audit_taps(&mut self, totals: &Totals, counted: &BTreeMap<u16, u64>) {
        // A waveform's reader cannot know what a monitor behind a slow link loses later.
        if sum(&self.taps, |tap| tap.lost).is_some_and(|parts| parts < totals.lost.into()) {
            let recorded: u128 = counted.values().map(|&count| u128::from(count)).sum();
            let is_the_rest = totals.filtered == 0 && recorded == totals.counted.into();
            for tap in &mut self.taps {
                let rest = tap.seen.and_then(|seen| seen.checked_sub(tap.counted_in(counted)));
                tap.lost = rest.filter(|_| is_the_rest);
            }
        }
        if let Err(breach) = TapBreach::check(&self.taps, totals, counted) {
            self.note_breach(&breach);
        }
    }

    pub(crate) fn note_breach(&mut self, breach: &TapBreach) {
        self.notes.push(format!("The counts by tap do not add up, so any may be wrong: {breach}."));
        self.cut_short = true;
        self.forget_tap_totals();
    }

    /// Leaves the taps their names, sources and clocks.
    #[doc(hidden)]
    pub fn forget_tap_totals(&mut self) {
        self.taps.iter_mut().for_each(|tap| (tap.seen, tap.lost) = (None, None));
    }
}
