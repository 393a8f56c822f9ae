//! The counters that a monitor has.

/// Which counters are fitted.
///
/// Of FRL_dyn and FRL_map only one counts at a time, and the totals are that one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Monitors {
    /// FRL_dyn.
    Dynamic,
    /// FRL_stat. An event is `counted` if it matches an event entry, and otherwise `filtered`.
    Static,
    /// FRL_dyn and FRL_stat.
    Both,
    /// FRL_map.
    Map,
    /// FRL_dyn and FRL_map.
    DynamicAndMap,
    /// FRL_stat and FRL_map.
    StaticAndMap,
    /// All three.
    All,
}

impl Monitors {
    /// The set with just these counters, unless it is empty.
    pub const fn of(dynamic: bool, stat: bool, map: bool) -> Option<Self> {
        Some(match (dynamic, stat, map) {
            (false, false, false) => return None,
            (true, false, false) => Self::Dynamic,
            (false, true, false) => Self::Static,
            (true, true, false) => Self::Both,
            (false, false, true) => Self::Map,
            (true, false, true) => Self::DynamicAndMap,
            (false, true, true) => Self::StaticAndMap,
            (true, true, true) => Self::All,
        })
    }

    /// Whether FRL_dyn is among them.
    pub const fn has_dynamic(self) -> bool {
        matches!(self, Self::Dynamic | Self::Both | Self::DynamicAndMap | Self::All)
    }

    /// Whether FRL_stat is among them.
    pub const fn has_static(self) -> bool {
        matches!(self, Self::Static | Self::Both | Self::StaticAndMap | Self::All)
    }

    /// Whether FRL_map is among them.
    pub const fn has_map(self) -> bool {
        matches!(self, Self::Map | Self::DynamicAndMap | Self::StaticAndMap | Self::All)
    }
}
