//! A trace that keeps a promise about its metrics.

use hsc_host::{Batch, EventSource, SourceFacts};
use hsc_input::{Input, InputError};
use hsc_regmap::Metrics;

/// An input for a monitor whose client cannot ask the trace what it tells, and so would take the
/// bytes or latencies of some events for those of all.
pub struct Steady {
    pub(super) input: Input,
    pub(super) promised: Metrics,
}

/// Why it stopped.
#[derive(Debug, thiserror::Error)]
pub enum SteadyError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(
        "{name} does not tell every event's {}, which the monitor measures: use the metrics `{}`",
        promised.name(),
        told.name()
    )]
    Metrics { name: String, promised: Metrics, told: Metrics },
}

impl Steady {
    pub(super) fn check(&self) -> Result<(), SteadyError> {
        match (self.promised, self.input.facts().metrics) {
            (promised, told) if told >= promised => Ok(()),
            (promised, told) => {
                Err(SteadyError::Metrics { name: self.name().into(), promised, told })
            }
        }
    }
}

impl EventSource for Steady {
    type Error = SteadyError;

    fn name(&self) -> &str {
        self.input.name()
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), SteadyError> {
        self.input.fill(batch)?;
        self.check()
    }

    fn facts(&self) -> SourceFacts {
        self.input.facts()
    }
}
