//! What is measured of a transfer.

/// What is known of each range. Each choice includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Metrics {
    /// How many transfers there were.
    #[default]
    Count = 0,
    /// How many bytes they asked for.
    Bytes = 1,
    /// How many clocks they took.
    Latency = 2,
}

impl Metrics {
    /// Every choice, least first.
    pub const ALL: &[Self] = &[Self::Count, Self::Bytes, Self::Latency];

    /// The choice that a register or a record names.
    pub fn with_code(code: u32) -> Option<Self> {
        Self::ALL.get(code as usize).copied()
    }

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Bytes => "bytes",
            Self::Latency => "latency",
        }
    }

    /// Whether bytes are among them.
    pub const fn has_bytes(self) -> bool {
        !matches!(self, Self::Count)
    }

    /// Whether latency is among them.
    pub const fn has_latency(self) -> bool {
        matches!(self, Self::Latency)
    }
}
