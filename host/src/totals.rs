//! The four totals and the law that binds them.

use std::fmt;

use hsc_regmap::code::TOTAL_BITS;

/// The largest total. The hardware's counters wrap beyond it.
pub(crate) const MOST: u64 = (1 << TOTAL_BITS) - 1;

/// What became of a monitor's events: `seen = counted + filtered + lost`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Every event that arrived while the monitor was enabled.
    pub seen: u64,
    /// Events that are in a record, or in an entry that will become one.
    pub counted: u64,
    /// Events that failed the type mask.
    pub filtered: u64,
    /// Events that met a full FIFO or did not fit the profile.
    pub lost: u64,
}

impl Totals {
    /// Whether nothing was lost.
    pub const fn is_exact(&self) -> bool {
        self.lost == 0
    }

    /// Whether the law holds, in the width of the hardware's counters.
    pub const fn is_balanced(&self) -> bool {
        let accounted = self.counted.wrapping_add(self.filtered).wrapping_add(self.lost);
        self.seen.wrapping_sub(accounted) & MOST == 0
    }

    /// What happened after an earlier snapshot, even if a counter wrapped in between.
    #[must_use]
    pub const fn since(&self, earlier: &Self) -> Self {
        Self {
            seen: self.seen.wrapping_sub(earlier.seen) & MOST,
            counted: self.counted.wrapping_sub(earlier.counted) & MOST,
            filtered: self.filtered.wrapping_sub(earlier.filtered) & MOST,
            lost: self.lost.wrapping_sub(earlier.lost) & MOST,
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seen, counted, filtered, lost } = self;
        write!(formatter, "seen {seen} = counted {counted} + filtered {filtered} + lost {lost}")
    }
}
