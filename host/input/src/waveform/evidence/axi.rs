//! AXI's requests against their responses: each burst gets one last read beat, or one B.

use crate::waveform::SignalRole as Role;
use crate::waveform::bus::{Bus, CHANNELS};
use crate::waveform::sample::{Requests, Sample};

/// More bursts than a bus keeps in flight, where a waveform starts or ends in their midst.
const MOST_IN_FLIGHT: u64 = 256;

#[derive(Clone, Copy, Default)]
struct Direction {
    requests: u64,
    responses: u64,
    open: u64,
    /// Responses with no open request, when some may have been made before the waveform shows.
    early: u64,
    /// The same after a reset, when none can have been.
    unasked: u64,
    /// Requests that went before READY, which AXI forbids.
    withdrawn: u64,
}

#[derive(Default)]
pub struct AxiEvidence {
    /// Reads, then writes.
    directions: [Direction; 2],
    waiting: Requests,
    start_is_seen: bool,
}

impl AxiEvidence {
    pub fn observe(&mut self, sample: &Sample) {
        for (channel, [_, ready, ..]) in CHANNELS.into_iter().enumerate() {
            let (request, is_ready) = (sample.requests[channel], sample.is_high(ready));
            let writes = channel == 1 || channel == 2 && sample.is_high(Role::ArwWrite);
            let direction = &mut self.directions[usize::from(writes)];
            direction.withdrawn += u64::from(self.waiting[channel].is_some() && request.is_none());
            direction.requests += u64::from(request.is_some() && is_ready);
            direction.open += u64::from(request.is_some() && is_ready);
            self.waiting[channel] = request.filter(|_| !is_ready);
        }
        let ends = [&[Role::RValid, Role::RReady, Role::RLast][..], &[Role::BValid, Role::BReady]];
        for (direction, roles) in self.directions.iter_mut().zip(ends) {
            if roles.iter().all(|&role| sample.is_high(role)) {
                direction.responses += 1;
                match direction.open {
                    0 if self.start_is_seen => direction.unasked += 1,
                    0 => direction.early += 1,
                    _ => direction.open -= 1,
                }
            }
        }
    }

    /// After a reset nothing is in flight; after a pause in dumping anything may be.
    pub fn interrupt(&mut self, is_reset: bool) {
        (self.waiting, self.start_is_seen) = (Requests::default(), is_reset);
        for direction in &mut self.directions {
            (direction.open, direction.early) = (0, 0);
        }
    }

    pub fn doubt(&self, bus: &Bus) -> Option<String> {
        let [reads, writes] = self.directions;
        if reads.requests + writes.requests == 0 && reads.withdrawn + writes.withdrawn > 0 {
            return Some(
                "VALID comes and goes, and never meets READY: check --signal arready=PATH and \
                 awready=PATH."
                    .to_owned(),
            );
        }
        // Without RLAST, the beats of a burst cannot be told from so many responses.
        let ends_are_seen =
            bus.has(Role::RLast) || !(bus.has(Role::ArLen) || bus.has(Role::ArwValid));
        let checks = [
            (reads, "read", Role::ArValid, Role::RValid, ends_are_seen),
            (writes, "write", Role::AwValid, Role::BValid, true),
        ];
        checks.into_iter().find_map(|(direction, kind, request, response, ends_are_seen)| {
            let Direction { requests, responses, open, early, unasked, withdrawn } = direction;
            let too_many = unasked > 0 || early > if withdrawn > 0 { 0 } else { MOST_IN_FLIGHT };
            let too_few = responses > 0 && open > MOST_IN_FLIGHT;
            let is_read = bus.has(request) || bus.has(Role::ArwValid);
            (is_read && (too_many && ends_are_seen || too_few)).then(|| {
                format!(
                    "{requests} {kind} requests meet {responses} responses: check --clock and \
                     --signal. If that is meant, --signal {response}=none turns the check off."
                )
            })
        })
    }
}
