//! What an agent's missing or idle signals hide.

use crate::waveform::options::BusProtocol;
use crate::waveform::protocol::Rules;
use crate::waveform::role::Roles;
use crate::waveform::role::SignalRole::{BurstCount, ChipSelect, Read, WaitRequest, Write};
use crate::waveform::sample::Sample;

/// Fewer requests than this may all be repeated by chance.
const TELLING_RUNS: u64 = 2;

/// The runs of clocks in which a channel asks for the same address.
#[derive(Clone, Copy, Default)]
struct Runs {
    present: Option<(Option<u64>, u64)>,
    single: u64,
    longer: u64,
}

/// An agent without `waitrequest` may have fixed wait states, through which each request is held.
pub struct Waits {
    roles: Roles,
    runs: [Runs; 2],
    was_selected: bool,
    was_asked: bool,
}

impl Waits {
    pub fn new(roles: Roles) -> Self {
        Self { roles, runs: Default::default(), was_selected: false, was_asked: false }
    }
}

impl Rules for Waits {
    fn observe(&mut self, sample: &Sample) {
        self.was_selected |= sample.is_high(ChipSelect);
        self.was_asked |= sample.is_high(Read) || sample.is_high(Write);
        for (runs, request) in self.runs.iter_mut().zip(sample.requests) {
            if let Some((_, clocks)) =
                runs.present.take_if(|(address, _)| Some(*address) != request)
            {
                *if clocks == 1 { &mut runs.single } else { &mut runs.longer } += 1;
            }
            if let Some(address) = request {
                runs.present.get_or_insert((address, 0)).1 += 1;
            }
        }
    }

    fn interrupt(&mut self, _: bool) {
        self.runs.iter_mut().for_each(|runs| runs.present = None);
    }

    fn doubt(&self, _: BusProtocol) -> Option<String> {
        if self.roles.has(ChipSelect) && self.was_asked && !self.was_selected {
            return Some(
                "Requests come, but chipselect is never high: if it is unused, give \
                 --signal chipselect=none."
                    .to_owned(),
            );
        }
        // The beats of a write burst repeat their address.
        let kinds = ["read", "write"].into_iter().zip(self.runs);
        let mut kinds = kinds.take(if self.roles.has(BurstCount) { 1 } else { 2 });
        let (kind, _) = kinds.find(|(_, runs)| runs.single == 0 && runs.longer >= TELLING_RUNS)?;
        (!self.roles.has(WaitRequest)).then(|| {
            format!(
                "Every {kind} stays for several clocks and is counted in each, though these may be \
                 wait states: name the bus's with --signal waitrequest=PATH, or read it at its host."
            )
        })
    }
}
