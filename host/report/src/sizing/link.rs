//! Which counter, table and granularity a serial link needs.

use hsc_host::Link;
use hsc_regmap::uart::FRAME_BITS;
use hsc_regmap::{Build, Monitors, Profile};

use super::Sizing;

/// The share of the events that a choice should resolve.
const ENOUGH: f64 = 0.95;
/// The share of the line that FRL_dyn may need. Beyond it, only a short run would lose nothing.
const MOST_LOAD: f64 = 0.5;

/// What one monitor made of a trace behind a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkOption {
    /// The monitor, which has FRL_dyn or FRL_map.
    pub build: Build,
    /// The bytes of an aligned range.
    pub granularity: u64,
    /// The events that it lost.
    pub lost: u64,
    /// The events that it counted at that granularity.
    pub resolved: u64,
    /// The records, the final flush included.
    pub records: u64,
}

impl LinkOption {
    /// A monitor that has seen nothing yet.
    #[doc(hidden)]
    pub fn new(build: Build, granularity: u64) -> Self {
        Self { build, granularity, lost: 0, resolved: 0, records: 0 }
    }

    pub(super) fn is_map(&self) -> bool {
        self.build.monitors == Monitors::Map
    }

    pub(super) fn entries(&self) -> u32 {
        if self.is_map() { self.build.map_entries } else { self.build.profile.entries as u32 }
    }

    /// The time that its records take on the line.
    fn seconds_on(&self, link: Link) -> f64 {
        let bytes = self.records * 4 * self.build.record_format().words as u64;
        bytes as f64 * f64::from(FRAME_BITS) / f64::from(link.baud())
    }
}

/// The monitors that were tried behind a link, and the one that suits it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkSizing {
    /// The link.
    pub link: Link,
    /// How long the trace lasts at its rate.
    pub seconds: f64,
    /// Each monitor at each granularity.
    pub options: Vec<LinkOption>,
    /// The smallest monitor among those that lose nothing and resolve 95% at the finest granularity
    /// at which any does; or else the one that resolves most.
    pub recommended: LinkOption,
    pub(super) reason: &'static str,
}

impl Sizing {
    /// Adds the trials behind a link. They must include FRL_map in a profile that fits the trace.
    #[doc(hidden)]
    #[must_use]
    pub fn with_link(mut self, link: Link, mut options: Vec<LinkOption>) -> Self {
        // FRL_map's table is as large in `soc`, and its records are half as long.
        let fits_soc = options.iter().any(|option| option.build.profile == Profile::SOC);
        let for_map = if fits_soc { Profile::SOC } else { Profile::WIDE };
        options
            .retain(|it| it.build.profile == if it.is_map() { for_map } else { self.recommended });
        options.sort_by_key(|option| (option.is_map(), option.entries(), option.granularity));

        let seconds = (self.totals.counted + self.totals.filtered) as f64 / link.rate() as f64;
        let is_safe = |option: &&LinkOption| {
            option.lost == 0 && (option.is_map() || option.seconds_on(link) <= MOST_LOAD * seconds)
        };
        let safe = options.iter().filter(is_safe);
        let enough = safe.clone().filter(|option| self.resolved_share(option) >= ENOUGH);
        let (&recommended, reason) = match enough.min_by_key(|option| option.granularity) {
            Some(option) if option.is_map() => {
                (option, "it is the smallest table that resolves 95% of the events so finely")
            }
            Some(option) => (option, "it loses nothing, and needs less than half of the line"),
            None => (
                safe.rev().max_by_key(|option| option.resolved).expect("FRL_map loses nothing"),
                "nothing tried resolves 95% of the events, and it resolves the most",
            ),
        };
        self.link = Some(LinkSizing { link, seconds, options, recommended, reason });
        self
    }

    /// The share of the events of the chosen types that an option resolves, from 0 to 1.
    pub fn resolved_share(&self, option: &LinkOption) -> f64 {
        match self.totals.counted {
            0 => 1.0,
            counted => option.resolved as f64 / counted as f64,
        }
    }
}
