//! The registers of a monitor with several named taps. In any other they read as zero.

crate::register::registers! {
    /// The taps of a monitor that was built from a system file.
    system[1] @ 0x2000, ReadOnly {
        /// The number of taps.
        TAPS = 4:0,
        /// The words of `system_names` that are in use.
        NAME_WORDS = 25:16,
    }

    /// One word for each tap.
    system_tap[16] @ 0x2040, ReadOnly {
        /// Its protocol, numbered as in `geometry.TAP`.
        TAP = 3:0,
        /// Its bus has a clock of its own, in which its latencies are counted.
        OWN_CLOCK = 4:4,
        /// The number of its first source.
        FIRST_SOURCE = 15:8,
        /// The number of its last source.
        LAST_SOURCE = 23:16,
    }

    /// Each tap's part of `seen` at the last snapshot: two words a tap, 48 bits, low word first.
    /// The parts add up to `seen` once the monitor is disabled and idle.
    system_seen[32] @ 0x2080, ReadOnly {}

    /// Each tap's part of `lost`, likewise.
    system_lost[32] @ 0x2100, ReadOnly {}

    /// For each tap in turn its name, then that of each of its sources. A name is ASCII and ends
    /// with a zero byte, and a word's low byte comes first.
    system_names[512] @ 0x2800, ReadOnly {}
}
