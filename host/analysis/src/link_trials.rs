//! Tries monitors behind a link, all in one pass over a trace.

use hsc_host::{
    Batch, Claim, Driver, DriverError, EventSource, Link, MapRecord, Record, RecordSink,
    ReplayError, Scope, SinkError, SourceFacts, TypeMask, Window,
};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_report::{LinkOption, Plan, Size, Sizing};
use hsc_sim::{Linked, Model};
use rayon::prelude::*;

const MAP_ENTRIES: [u32; 3] = [1024, 4096, 16384];
const MAP_GRANULARITIES: [u64; 4] = [64, 4 << 10, 256 << 10, 16 << 20];
/// FRL_dyn's hardware has no larger ranges.
const DYNAMIC_GRANULARITIES: [u64; 2] = [64, 4 << 10];
/// A shorter batch is not worth starting threads for.
const MANY_EVENTS: usize = 2048;

/// Like [`Sizing::measure`], and finds the counter, the table and the granularity that `link` needs.
pub fn size_for_link<S: EventSource>(
    source: &mut S,
    types: TypeMask,
    split: bool,
    link: Link,
) -> Result<Sizing, ReplayError<S::Error>> {
    let trials = candidates().map(|option| Trial::start(option, types, split, link));
    let mut tee = Tee { source, trials: trials.collect::<Result<_, _>>()?, outcome: Ok(()) };
    let sizing = Sizing::measure(&mut tee, types, split, Some(link.rate()))?;
    tee.outcome?;
    let options = tee.trials.into_iter().map(Trial::finish).collect::<Result<_, _>>()?;
    Ok(sizing.with_link(link, options))
}

fn candidates() -> impl Iterator<Item = LinkOption> {
    [Profile::SOC, Profile::WIDE].into_iter().flat_map(|profile| {
        let dynamic = Build::new(profile);
        let maps = MAP_ENTRIES.into_iter().flat_map(move |entries| {
            let mut build = dynamic;
            (build.monitors, build.map_entries) = (Monitors::Map, entries);
            MAP_GRANULARITIES.map(|bytes| LinkOption::new(build, bytes))
        });
        maps.chain(DYNAMIC_GRANULARITIES.map(|bytes| LinkOption::new(dynamic, bytes)))
    })
}

struct Trial {
    driver: Driver<Linked>,
    result: Counts,
}

struct Counts(LinkOption);

impl Trial {
    fn start(
        option: LinkOption,
        types: TypeMask,
        split: bool,
        link: Link,
    ) -> Result<Self, DriverError> {
        let build = option.build;
        let plan = Plan::new(&build.profile, Size(option.granularity), Window::Aligned)
            .map(|plan| plan.with_types(types).with_split(split))
            .and_then(
                |it| if build.monitors.has_map() { it.with_map(Scope::default()) } else { Ok(it) },
            )
            .expect("every candidate has such ranges");
        let model = Model::new(build).expect("every candidate can be built");
        let (mut driver, mut result) = (Driver::probe(Linked::new(model, link))?, Counts(option));
        driver.start_with(Claim::Fresh, plan.settings(), plan.map(), None, &mut result)?;
        Ok(Self { driver, result })
    }

    fn finish(mut self) -> Result<LinkOption, DriverError> {
        self.driver.flush(&mut self.result)?;
        self.result.0.lost = self.driver.audit(None)?.lost;
        Ok(self.result.0)
    }
}

impl RecordSink for Counts {
    fn accept(&mut self, records: &[Record]) -> Result<(), SinkError> {
        let ranges = records.iter().filter_map(Record::as_dynamic);
        self.0.resolved += ranges.map(|range| u64::from(range.count)).sum::<u64>();
        self.0.records += records.len() as u64;
        Ok(())
    }

    fn accept_map(&mut self, records: &[MapRecord]) -> Result<(), SinkError> {
        let is_fine = |record: &&MapRecord| {
            record.place.is_some_and(|place| 1 << place.bytes_log2 == self.0.granularity)
        };
        self.0.resolved += records.iter().filter(is_fine).map(|it| it.tally.count).sum::<u64>();
        self.0.records += records.len() as u64;
        Ok(())
    }
}

/// Gives every batch to the trials too, and drops those whose profile it does not fit.
struct Tee<'a, S> {
    source: &'a mut S,
    trials: Vec<Trial>,
    outcome: Result<(), DriverError>,
}

impl<S: EventSource> EventSource for Tee<'_, S> {
    type Error = S::Error;

    fn name(&self) -> &str {
        self.source.name()
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), S::Error> {
        self.source.fill(batch)?;
        self.trials.retain(|trial| batch.check::<()>(&trial.result.0.build.profile, "").is_ok());
        if self.outcome.is_ok() {
            let feed = |trial: &mut Trial| trial.driver.feed(batch.events(), &mut trial.result);
            self.outcome = match batch.events().len() {
                ..MANY_EVENTS => self.trials.iter_mut().try_for_each(feed),
                _ => self.trials.par_iter_mut().try_for_each(feed),
            };
        }
        Ok(())
    }

    fn facts(&self) -> SourceFacts {
        self.source.facts()
    }
}
