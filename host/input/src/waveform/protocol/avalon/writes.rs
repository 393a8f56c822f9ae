//! Gathers the beats of a write burst, of which only the count tells the last.

use std::collections::VecDeque;

use super::{AVALON, READS, WRITES};
use crate::waveform::evidence::Finding::{Breach, Doubt};
use crate::waveform::evidence::{Findings, Start};
use crate::waveform::protocol::follower::{Offer, Span};
use crate::waveform::role::SignalRole::WaitRequest;
use crate::waveform::sample::Sample;

/// After so many clocks without a write, no burst is taken to be under way.
const LONGEST_GAP: u32 = 32;

#[derive(Clone, Copy, Default)]
pub struct Beat {
    pub is_first: bool,
    pub is_last: bool,
}

struct Burst {
    offer: Offer,
    words: u32,
    beats: u32,
    /// It may be the rest of one that began unseen.
    is_rest: bool,
}

/// A waveform may start amid a burst. Most hosts hold the address and the count through all beats,
/// so a change in those shows where the next one starts.
#[derive(Default)]
pub struct Writes {
    burst: Option<Burst>,
    /// The start of a burst has been seen for what it is.
    is_in_step: bool,
    /// That rests on a host which holds its address.
    has_guessed: bool,
    /// The last burst's address.
    last: Option<Option<u64>>,
    gap: u32,
}

impl Writes {
    /// Whether the next beat may be a later one of its burst.
    pub fn may_be_amid(&self, findings: &Findings) -> bool {
        self.burst.is_some() || !self.is_in_step && findings.may_be_amid()
    }

    pub fn cut(self) -> Option<Offer> {
        self.burst.map(|burst| burst.offer)
    }

    pub fn take(
        &mut self,
        sample: &Sample,
        words: Option<u32>,
        word: Option<u32>,
        offers: &mut VecDeque<Offer>,
        findings: &mut Findings,
    ) -> Beat {
        self.is_in_step |=
            !findings.may_be_amid() || self.last.is_none() && self.gap >= LONGEST_GAP;
        self.gap = if sample.requests[WRITES].is_some() { 0 } else { self.gap.saturating_add(1) };
        let mut cut =
            |burst: Option<Burst>| offers.extend(burst.map(|it| it.offer.at(sample, Span::None)));
        if sample.requests[READS].is_some() && !std::mem::replace(&mut self.is_in_step, true) {
            cut(self.burst.take());
        } else if sample.requests[READS].is_some() && self.burst.is_some() {
            findings.add(sample, Breach("a read came amid a write burst"));
        }
        let Some(address) = sample.requests[WRITES].filter(|_| sample.is_low(WaitRequest)) else {
            return Beat::default();
        };

        let could_start = address.is_some() && words > Some(0);
        if let Some(burst) = &self.burst
            && (address, words) != (burst.offer.address, Some(burst.words))
        {
            let step = address.zip(burst.offer.address).map(|(now, first)| now.wrapping_sub(first));
            let counts_up = [1, word.unwrap_or(1)]
                .iter()
                .any(|&unit| step == Some(u64::from(unit) * u64::from(burst.beats)));
            if !self.is_in_step && could_start && !counts_up {
                cut(self.burst.take());
                self.has_guessed = true;
            } else if std::mem::take(&mut self.has_guessed)
                || !self.is_in_step && could_start && findings.start == Start::Late
            {
                let doubt = "Write bursts whose first beat cannot be told, as the waveform starts while \
                             the bus runs and the host does not hold its address";
                findings.add(sample, Doubt(doubt));
            }
            self.is_in_step = true;
        }

        let is_first = self.burst.is_none();
        if is_first && !self.is_in_step && !could_start && words != Some(1) {
            // The rest of a burst that began unseen.
            return Beat::default();
        }
        if is_first && words.is_none() {
            findings.add(sample, Doubt("Writes with an unknown burstcount, taken as one word"));
        }
        let burst = self.burst.get_or_insert_with(|| {
            let words = words.unwrap_or(1).max(1);
            self.is_in_step |= words == 1 || self.last.is_some_and(|last| last != address);
            self.last = Some(address);
            let offer = Offer::new(sample, (WRITES, &AVALON.channels[WRITES]), Some(true));
            let offer = Offer { queue: Some(WRITES), bytes: Some(0), ..offer };
            Burst {
                offer,
                words,
                beats: 0,
                is_rest: !self.is_in_step && findings.start == Start::Late,
            }
        });
        burst.offer.grow(sample.bytes[WRITES]);
        burst.beats += 1;
        let whole = self.burst.take_if(|burst| burst.beats == burst.words);
        let is_last = whole.is_some();
        offers.extend(whole.map(|burst| {
            let span = if is_first { Span::Own } else { Span::Burst };
            burst.offer.at(sample, if burst.is_rest { Span::Unseen } else { span })
        }));
        Beat { is_first, is_last }
    }
}
