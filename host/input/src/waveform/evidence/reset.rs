//! Handshakes against the reset: a bus in reset stands still.

use super::activity::CLEAR_MAJORITY;

/// Transfers that may still happen while a reset makes its way through a design.
const STRAGGLERS: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Polarity {
    AsNamed,
    Opposite,
}

impl Polarity {
    pub const BOTH: [Self; 2] = [Self::AsNamed, Self::Opposite];

    /// Whether the bus is in reset, given what the signal's name makes of its level.
    pub fn holds(self, asserted: Option<bool>) -> bool {
        asserted == Some(self == Self::AsNamed)
    }
}

/// Counts are for the released level, then the asserted one, as the name has them.
#[derive(Default)]
pub struct ResetEvidence {
    pub handshakes: [u64; 2],
    /// Handshakes that began at this level, rather than being left over from the clock before.
    begun: [u64; 2],
    was_released: bool,
    busy_after_release: bool,
    last: Option<bool>,
}

impl ResetEvidence {
    /// `is_new` if the handshakes differ from those of the clock before.
    #[inline]
    pub fn observe(&mut self, asserted: Option<bool>, has_handshake: bool, is_new: bool) {
        let Some(asserted) = asserted else { return };
        if has_handshake {
            self.handshakes[usize::from(asserted)] += 1;
            self.begun[usize::from(asserted)] += u64::from(self.last == Some(asserted) && is_new);
            self.busy_after_release |= asserted && self.was_released;
        }
        self.was_released |= !asserted;
        self.last = Some(asserted);
    }

    pub fn verdict(&self) -> Option<Polarity> {
        let ([outside, inside], [begun_outside, begun_inside]) = (self.handshakes, self.begun);
        let ends_inside = self.last == Some(true);
        let outweighs = ends_inside && begun_inside > CLEAR_MAJORITY * begun_outside;
        if outweighs || outside == 0 && self.busy_after_release {
            return Some(Polarity::Opposite);
        }
        let is_still = inside == 0 || begun_inside == 0 && self.was_released;
        // Some test benches drive the bus before they first release it.
        let is_minor = begun_inside * CLEAR_MAJORITY <= begun_outside
            || begun_inside <= STRAGGLERS && !ends_inside
            || begun_inside <= begun_outside
                && (begun_inside <= STRAGGLERS || !self.busy_after_release);
        (is_still || outside > 0 && is_minor).then_some(Polarity::AsNamed)
    }
}
