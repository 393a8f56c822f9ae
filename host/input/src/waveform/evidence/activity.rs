//! A bus's activity against a clock: it moves at the edges, and each request stays for one.

use crate::waveform::nets::Change;
use crate::waveform::sample::{MOST_CHANNELS, Requests};

/// One side of the evidence outweighs the other when it is this many times as large.
pub const CLEAR_MAJORITY: u64 = 10;
/// Requests between two edges are glitches if together they last less than this part of a period.
const GLITCH_PARTS: u64 = 4;
/// Fewer changes than this may fall on another clock's edges by chance.
const TELLING_CHANGES: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Rising,
    Falling,
    None,
}

#[derive(Default)]
pub struct Activity {
    pub rises: u64,
    last_rise: Option<u64>,
    shortest_period: Option<u64>,
    /// Instants at which the bus changed: all, those at a rising edge, and those at either edge.
    changes: u64,
    at_rises: u64,
    at_edges: u64,
    /// Clocks with a handshake, and those whose handshake differs from the clock before's.
    pub handshakes: u64,
    pub new_handshakes: u64,
    requests: Option<Requests>,
    /// For each request that no edge has seen yet, when it came.
    unseen_since: [Option<u64>; MOST_CHANNELS],
    /// Requests that no edge saw, however brief.
    pub missed: u64,
    /// How long such requests lasted before the first rise, and since the last.
    missed_early: u64,
    missed_lately: u64,
    /// Periods with more than a glitch: usual ones, and those in which the clock had stopped.
    lossy_periods: u64,
    lossy_stops: u64,
}

impl Activity {
    /// Takes an instant in which the bus changed, after its rise if it has one. `requests` are those
    /// after the instant.
    #[inline]
    pub fn observe(&mut self, time: u64, edge: Edge, change: Change, requests: &Requests) {
        if change == Change::BetweenLevels {
            self.changes += 1;
            self.at_rises += u64::from(edge == Edge::Rising);
            self.at_edges += u64::from(edge != Edge::None);
        }
        // The first values are a simulator's own, not requests that the design made.
        let Some(before) = &mut self.requests else { return self.requests = Some(*requests) };
        for (channel, since) in self.unseen_since.iter_mut().enumerate() {
            if requests[channel] != before[channel] {
                before[channel] = requests[channel];
                self.missed += u64::from(since.is_some());
                self.missed_lately =
                    self.missed_lately.saturating_add(time - since.unwrap_or(time));
                *since = requests[channel].map(|_| time);
            }
        }
    }

    #[inline]
    pub fn rise(&mut self, time: u64) {
        self.rises += 1;
        self.unseen_since = [None; MOST_CHANNELS];
        let missed = std::mem::take(&mut self.missed_lately);
        let Some(last) = self.last_rise.replace(time) else {
            self.missed_early = missed;
            return;
        };
        let period = time - last;
        let shortest =
            *self.shortest_period.insert(self.shortest_period.unwrap_or(period).min(period));
        if self.is_more_than_a_glitch(missed) {
            *if period / 2 > shortest { &mut self.lossy_stops } else { &mut self.lossy_periods } +=
                1;
        }
    }

    fn is_more_than_a_glitch(&self, time: u64) -> bool {
        time > 0 && time.saturating_mul(GLITCH_PARTS) >= self.shortest_period.unwrap_or(0)
    }

    /// Dumping was off, so edges may have come that the file does not have.
    pub fn interrupt(&mut self) {
        (self.requests, self.unseen_since) = (None, [None; MOST_CHANNELS]);
    }

    /// Whether the bus does things that this clock does not see. A few requests that last for half
    /// a period are no proof: a test bench that drives at the falling edge makes those.
    pub fn misses_requests(&self) -> bool {
        let outside = self.missed_early.max(self.missed_lately);
        self.lossy_stops > 0
            || self.shortest_period.is_some_and(|period| outside > 0 && outside >= period)
            || self.lossy_periods > 1 && self.lossy_periods * CLEAR_MAJORITY > self.handshakes
            || self.missed > 0 && self.handshakes == 0
    }

    /// Whether this clock accounts for the bus where `other` does not, and to another result.
    pub fn fits_better_than(&self, other: &Self) -> bool {
        let fits = self.changes > 0 && self.at_rises == self.changes && self.missed == 0;
        // A clock that is a multiple of the right one fits too, but sees everything twice.
        let oversamples = self.handshakes >= 2 * self.new_handshakes;
        let other_is_faster = other.rises / 3 >= self.rises.div_ceil(2)
            || other.handshakes >= 2 * self.handshakes && other.rises > self.rises;
        let other_fails = other.rises == 0
            || other.missed > 0
            || self.changes >= TELLING_CHANGES
                && (other_is_faster || other.at_edges < other.changes);
        fits && !oversamples && other_fails && self.handshakes != other.handshakes
    }
}
