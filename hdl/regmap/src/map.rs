//! FRL_map's limits.

/// The entries of a table unless a build says otherwise.
pub const DEFAULT_ENTRIES: u32 = 4096;
/// The entries of the smallest table.
pub const LEAST_ENTRIES: u32 = 16;
/// The entries of the largest.
pub const MOST_ENTRIES: u32 = 1 << 16;

/// The finest ranges have two to this power of bytes.
pub const LEAST_RANGE_LOG2: u32 = 2;
/// The widest ranges that can be asked for, likewise.
pub const MOST_RANGE_LOG2: u32 = 30;

/// The bits of one transfer's bytes, of its latency and of its wait, in the gateware.
pub const COST_BITS: u32 = 16;

/// The bits of an entry's count. One that reaches its top bit moves on.
#[doc(hidden)]
pub const COUNT_BITS: u32 = 27;
