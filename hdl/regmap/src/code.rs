//! The fixed values that registers and records hold.

/// What [`identity`](crate::reg::identity) reads: "HSCM".
pub const IDENTITY: u32 = 0x4853_434d;

/// What [`version`](crate::reg::version) reads.
pub const VERSION: u32 = 1;

/// The low byte of every write to a keyed register.
///
/// A serial link sends the low byte last. If it drops any byte of a write, the first byte of the
/// next request takes this place, and no request starts with the key.
pub const KEY: u32 = 0xc5;

/// The bits of each of the four totals.
pub const TOTAL_BITS: u32 = 48;

/// The values of [`command::OPCODE`](crate::reg::command::OPCODE).
pub mod opcode {
    /// Disable the monitor and clear everything but the `command` register and the ring's RAM.
    pub const RESET: u32 = 1;
    /// Apply the `init` and `mode` registers.
    pub const INIT: u32 = 2;
    /// Swap every counter of both monitors out to the ring. One that is zero makes no record.
    pub const SWAP_ALL: u32 = 3;
    /// Raise the global event that the argument names. A disabled monitor ignores it.
    pub const GLOBAL: u32 = 4;
    /// Swap out the static counter that the argument names.
    pub const SWAP_COUNTER: u32 = 5;
}

/// Why a record was written: the values of [`REASON`](crate::record::REASON). Zero is invalid.
pub mod reason {
    /// Its slot was needed for another range.
    pub const EVICTED: u32 = 1;
    /// Its count reached 65535.
    pub const OVERFLOW: u32 = 2;
    /// The host asked for it.
    pub const FLUSHED: u32 = 3;
}

/// What a record counts: the values of [`KIND`](crate::record::KIND).
pub mod kind {
    /// Events with no operation, or any events when split is off.
    pub const UNKNOWN: u32 = 0;
    /// Reads and instruction fetches.
    pub const READ: u32 = 1;
    /// Writes and moves.
    pub const WRITE: u32 = 2;
    /// Locks.
    pub const LOCK: u32 = 3;
}

/// Who wrote a record: the values of [`TAG`](crate::record::TAG). Three is invalid.
pub mod tag {
    /// FRL_dyn.
    pub const DYNAMIC: u32 = 0;
    /// FRL_stat.
    pub const STATIC: u32 = 1;
    /// FRL_map.
    pub const MAP: u32 = 2;
}
