//! The order in which slots were last used.

/// Long enough that starting over costs next to nothing, and short enough for the fastest cache.
const LOG: usize = 1 << 13;

/// A log of uses, which is read only to find the oldest slot.
///
/// A use only writes, so that it waits for no earlier one, as it would in a linked list. Each line
/// is passed once, so finding the oldest takes constant time on average.
#[derive(Clone, Debug)]
pub(super) struct Uses {
    log: [u8; LOG],
    length: usize,
    /// Each slot's last line. Indexed by a byte, so that no bound needs checking.
    latest: [u16; 256],
    /// The lines before this one are outdated.
    passed: usize,
    slots: u8,
}

impl Uses {
    pub fn new(slots: u8) -> Self {
        Self { log: [0; LOG], length: 0, latest: [0; 256], passed: 0, slots }
    }

    #[inline(always)]
    pub fn note(&mut self, slot: u8) {
        if self.length >= LOG {
            self.start_over();
        }
        let line = self.length;
        self.log[line % LOG] = slot;
        self.latest[usize::from(slot)] = line as u16;
        self.length = line + 1;
    }

    /// The least recently used slot, which must be used next. Each must have been used.
    #[inline(always)]
    pub fn take_oldest(&mut self) -> u8 {
        let mut line = self.passed;
        while usize::from(self.latest[usize::from(self.log[line])]) != line {
            line += 1;
        }
        self.passed = line + 1;
        self.log[line]
    }

    /// Keeps one line for each slot.
    #[cold]
    fn start_over(&mut self) {
        let kept = &mut self.log[..self.slots.into()];
        kept.iter_mut().zip(0..self.slots).for_each(|(line, slot)| *line = slot);
        kept.sort_unstable_by_key(|&slot| self.latest[usize::from(slot)]);
        kept.iter().zip(0..).for_each(|(&slot, line)| self.latest[usize::from(slot)] = line);
        (self.length, self.passed) = (kept.len(), 0);
    }
}
