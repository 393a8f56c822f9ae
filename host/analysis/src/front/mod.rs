//! What a replay does with the events before the monitor gets them.

mod caches;
mod turns;
mod words;

use hsc_host::{
    Batch, Cache, CacheUse, EventSource, Handovers, Mark, RecordSink, SinkError, SourceFacts,
};

use crate::Plan;
use caches::Caches;
use turns::Turns;

/// A source of events, behind a cache or with an eye on its shared ranges.
pub(crate) struct Front<'a, S: EventSource> {
    source: &'a mut S,
    stage: Stage<S::Error>,
    most_ranges: usize,
}

enum Stage<E> {
    Plain,
    Cached(Box<Caches<E>>),
    Followed(Box<Turns>),
}

/// What it has learnt by the end of the source.
#[derive(Default)]
pub(crate) struct Learnt {
    pub cache_use: Option<Vec<CacheUse>>,
    pub handovers: Option<Vec<Handovers>>,
}

impl<'a, S: EventSource> Front<'a, S> {
    /// It keeps nothing about more than `most_ranges` ranges.
    pub fn new(source: &'a mut S, most_ranges: usize) -> Self {
        Self { source, stage: Stage::Plain, most_ranges }
    }

    pub fn with_cache(self, cache: Cache, plan: &Plan) -> Self {
        Self { stage: Stage::Cached(Box::new(Caches::new(cache, plan, self.most_ranges))), ..self }
    }

    /// Counts handovers, if the plan allows that.
    pub fn following(self, plan: &Plan) -> Self {
        let stage = Turns::new(plan).map_or(Stage::Plain, |turns| Stage::Followed(Box::new(turns)));
        Self { stage, ..self }
    }

    pub fn finish(self) -> Learnt {
        match self.stage {
            Stage::Plain => Learnt::default(),
            Stage::Cached(caches) => Learnt { cache_use: caches.finish(), handovers: None },
            Stage::Followed(turns) => Learnt { cache_use: None, handovers: Some(turns.finish()) },
        }
    }
}

impl<S: EventSource> EventSource for Front<'_, S> {
    type Error = S::Error;

    fn name(&self) -> &str {
        self.source.name()
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), S::Error> {
        if let Stage::Cached(caches) = &mut self.stage {
            return caches.fill(self.source, batch);
        }
        self.source.fill(batch)?;
        if let Stage::Followed(turns) = &mut self.stage {
            let are_merged = self.source.facts().tells_sources_apart == Some(false);
            match are_merged || turns.ranges() > self.most_ranges {
                true => self.stage = Stage::Plain,
                false => turns.add(batch),
            }
        }
        Ok(())
    }

    fn facts(&self) -> SourceFacts {
        match &self.stage {
            Stage::Cached(caches) => caches.facts(self.source.facts()),
            _ => self.source.facts(),
        }
    }
}

impl Learnt {
    pub fn tell(&self, sink: &mut dyn RecordSink) -> Result<(), SinkError> {
        let uses = self.cache_use.as_deref().map(Mark::CacheUse);
        let mut marks = uses.into_iter().chain(self.handovers.as_deref().map(Mark::Handovers));
        marks.try_for_each(|mark| sink.mark(mark))
    }
}
