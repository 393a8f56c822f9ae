//! Gives events their bytes and latency, and says what is missing from those.

use hsc_host::{SourceFacts, Timing};
use hsc_regmap::Metrics;

use super::protocol::Gauges;
use super::stopwatch::Stopwatch;

pub struct Costs {
    pub metrics: Metrics,
    notes: Vec<String>,
    untimed: u64,
}

impl Costs {
    pub fn new(gauges: Gauges) -> Self {
        Self { metrics: gauges.metrics(), notes: gauges.notes, untimed: 0 }
    }

    /// Takes the costs of an event, and gives its bytes if the bus still tells any.
    #[inline]
    pub fn take(&mut self, bytes: Option<u32>, timing: Option<Timing>) -> Option<u32> {
        if !self.metrics.has_bytes() {
            return None;
        }
        if bytes.is_none() {
            let note = "Bytes and latency are not known: a transfer's size has an unknown bit.";
            (self.metrics, self.notes) = (Metrics::Count, vec![note.to_owned()]);
        }
        self.untimed += u64::from(timing.is_none());
        bytes
    }

    /// The counts wait for the end, since a capture stores the facts whenever they change.
    pub fn describe(
        &self,
        stopwatch: Option<&Stopwatch>,
        has_ended: bool,
        facts: &mut SourceFacts,
    ) {
        facts.metrics = self.metrics;
        facts.notes.extend(self.notes.iter().cloned());
        let Some(stopwatch) = stopwatch.filter(|_| has_ended && self.metrics.has_latency()) else {
            return;
        };
        let (untimed, strays) = (self.untimed, stopwatch.strays);
        let notes = [
            (untimed > 0).then(|| {
                format!("Transfers with no latency, as their start or their end is not known: {untimed}.")
            }),
            (strays > 0).then(|| {
                format!(
                    "Answers with no request, which time nothing: {strays}. If one came ahead of \
                     its request, the latencies of that id are too long from there on."
                )
            }),
            stopwatch.has_guessed.then(|| {
                "The waveform starts while the bus runs. Requests may have been in flight then, \
                 so an id has latencies only if it falls idle for longer than any of them."
                    .to_owned()
            }),
        ];
        facts.notes.extend(notes.into_iter().flatten());
    }
}
