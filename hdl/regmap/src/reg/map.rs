//! FRL_map's registers. Without FRL_map they read as zero.

crate::register::registers! {
    /// What FRL_map was built with.
    map_capability[1] @ 0x1800, ReadOnly {
        /// The table has two to this power of entries.
        ENTRIES_LOG2 = 4:0,
        /// 0 counts, 1 bytes too, 2 latency too.
        METRICS = 9:8,
    }

    /// The options that the next INIT command gives FRL_map, with `init.ENABLE`,
    /// `init.TRANSACT_TYPE` and `mode.SPLIT`.
    map_mode[1] @ 0x1804, ReadWrite {
        /// A range has two to this power of bytes, from 2 to 30; the nearest is taken for any
        /// other. The size changes only while the table is empty: after a reset, or after a sweep
        /// with nothing counted since its start.
        RANGE_LOG2 = 4:0,
        /// Where FRL_dyn is fitted too, FRL_map counts in its place.
        SELECT = 8:8,
        /// Count only from `watch_first` to `watch_last`.
        WINDOW = 9:9,
        /// Counting starts: 0 at once, 1 with an access to `watch_start`, 2 when the pin
        /// `map_start` is high. After a stop it starts again in the same way, except with 0.
        START = 17:16,
        /// Counting stops: 0 never, 1 after an access to `watch_stop`, 2 when the pin `map_stop`
        /// is high.
        STOP = 19:18,
    }

    /// What the last INIT command took from `map_mode`.
    map_settings[1] @ 0x1808, ReadOnly {
        /// The mode.
        MODE = 19:0,
        /// Counting has started, and has not stopped.
        RUNNING = 24:24,
    }

    /// The byte address of the window's first word, low word first. Here and in the next three
    /// registers, the two lowest bits and those beyond the profile's width read as zero. An event
    /// that a `watch_` register leaves out is `filtered`.
    watch_first[2] @ 0x1820, Table {}

    /// The byte address of the window's last word.
    watch_last[2] @ 0x1828, Table {}

    /// The byte address of the word at which counting starts. That access is counted.
    watch_start[2] @ 0x1830, Table {}

    /// The byte address of the word at which counting stops. That access is counted.
    watch_stop[2] @ 0x1838, Table {}

    /// Bit n of word w leaves out source 32 w + n. Words beyond the profile's sources read as zero.
    watch_ignored[8] @ 0x1840, Table {}
}
