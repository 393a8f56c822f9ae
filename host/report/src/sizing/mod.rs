//! What size of monitor a trace needs.

mod link;
mod recency;
mod trial;
mod write;
mod write_link;

use hsc_host::lru::Owner;
use hsc_host::{Batch, EventSource, Kinds, ReplayError, TimeUnit, Totals, TypeMask};
use hsc_regmap::Profile;
use rayon::prelude::*;

pub use self::link::{LinkOption, LinkSizing};
use self::trial::{Tag, Trial};

const ENTRIES: [usize; 4] = [8, 16, 32, 64];
const GRANULARITIES: [u64; 4] = [64, 256, 1024, 4096];
/// So many events are worth sharing out among the cores.
const ROUND: usize = 1 << 16;
/// One event a clock at 100 MHz.
const DEFAULT_RATE: f64 = 1e8;

/// The records that a trace makes, by entries and granularity, and the profile that suits it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sizing {
    /// What became of the events.
    pub totals: Totals,
    /// The events a second on which bandwidths rest.
    pub rate: f64,
    /// Each pairing of a number of entries and a granularity.
    pub options: Vec<SizingOption>,
    /// The profile that fits the trace and, at 4 KiB, does not write twice the bytes it need.
    pub recommended: Profile,
    /// What a serial link needs, if one was given.
    pub link: Option<LinkSizing>,
    reason: &'static str,
    rate_from: &'static str,
    notes: Vec<String>,
}

/// What one size of monitor would write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SizingOption {
    /// FRL_dyn's entries.
    pub entries: usize,
    /// The bytes of an aligned range.
    pub granularity: u64,
    /// The records, the final flush included.
    pub records: u64,
}

impl Sizing {
    /// Reads a whole trace. Without a `rate` it takes the trace's own, if its times have a unit.
    pub fn measure<S: EventSource>(
        source: &mut S,
        types: TypeMask,
        split: bool,
        rate: Option<u64>,
    ) -> Result<Self, ReplayError<S::Error>> {
        let mut trials = Vec::from(GRANULARITIES.map(Trial::new));
        let kinds = Kinds::with(types, split);
        let mut batch = Batch::default();
        let (mut totals, mut fits_soc, mut span) = (Totals::default(), true, None);
        // Gives less than a round only at the end.
        let mut read_round = |passed: &mut Vec<Tag>| {
            passed.clear();
            while passed.len() < ROUND {
                batch.clear();
                let filled = source.fill(&mut batch);
                batch.check(&Profile::WIDE, source.name())?;
                filled.map_err(ReplayError::Source)?;
                if batch.is_empty() {
                    break;
                }
                fits_soc = fits_soc && batch.check::<()>(&Profile::SOC, "").is_ok();
                for &(_, time) in batch.times() {
                    let (first, last) = span.unwrap_or((time, time));
                    span = Some((time.min(first), time.max(last)));
                }
                let before = passed.len();
                passed.extend(batch.events().iter().filter_map(|event| {
                    let owner = Owner::new(event.src, event.dst, kinds.of(event.transaction)?);
                    Some((owner, event.address.get()))
                }));
                totals.counted += (passed.len() - before) as u64;
                totals.filtered += (batch.events().len() - (passed.len() - before)) as u64;
                totals.lost += batch.lost();
            }
            Ok::<_, ReplayError<S::Error>>(())
        };
        let (mut passed, mut next) = (Vec::new(), Vec::new());
        read_round(&mut passed)?;
        while passed.len() >= ROUND {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| trials.par_iter_mut().for_each(|trial| trial.count(&passed)));
                read_round(&mut next)
            })?;
            std::mem::swap(&mut passed, &mut next);
        }
        trials.iter_mut().for_each(|trial| trial.count(&passed));
        totals.seen = totals.counted + totals.filtered + totals.lost;

        let facts = source.facts();
        let (rate, rate_from) = match (rate, facts.time_unit, span) {
            (Some(rate), ..) => (rate as f64, "given"),
            (None, Some(TimeUnit::Femtoseconds(tick)), Some((first, last)))
                if last > first && tick > 0 =>
            {
                (totals.seen as f64 * 1e15 / ((last - first) as f64 * tick as f64), "trace")
            }
            _ => (DEFAULT_RATE, "assumed"),
        };
        let of_table = |table| trials.iter().map(move |trial| trial.option(table));
        let options: Vec<_> = (0..ENTRIES.len()).flat_map(of_table).collect();
        let (recommended, reason) = recommend(&options, fits_soc);
        Ok(Self {
            totals,
            rate,
            options,
            recommended,
            link: None,
            reason,
            rate_from,
            notes: facts.notes,
        })
    }

    /// The records for each thousand events seen.
    pub fn records_per_thousand(&self, option: &SizingOption) -> f64 {
        1000.0 * option.records as f64 / self.totals.seen.max(1) as f64
    }

    /// The bytes a second that the host must drain, with the recommended profile's records.
    pub fn ring_bandwidth(&self, option: &SizingOption) -> f64 {
        self.records_per_thousand(option) / 1000.0
            * self.rate
            * record_bytes(&self.recommended) as f64
    }
}

fn record_bytes(profile: &Profile) -> u64 {
    4 * profile.record.words as u64
}

fn at_a_page<'a>(options: &'a [SizingOption], profile: &Profile) -> &'a SizingOption {
    let found = options.iter().rfind(|option| option.entries == profile.entries);
    found.expect("every profile's entries are among those tried")
}

/// `classic` is never the advice: `soc` takes all that it does, at three times the rate.
fn recommend(options: &[SizingOption], fits_soc: bool) -> (Profile, &'static str) {
    let bytes = |profile: &Profile| at_a_page(options, profile).records * record_bytes(profile);
    if !fits_soc {
        (Profile::WIDE, "the trace's addresses or ids are too wide for soc")
    } else if 2 * bytes(&Profile::WIDE) < bytes(&Profile::SOC) {
        (Profile::WIDE, "its 32 entries write less than half the bytes of soc's 16")
    } else {
        (Profile::SOC, "the trace fits it, and wide would not halve the bytes written")
    }
}
