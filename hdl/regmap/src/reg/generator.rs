//! The traffic generator's registers.

crate::register::registers! {
    /// The length of the traffic generator's next run. Without a generator, every `generator_`
    /// register reads as zero. The RESET command leaves them alone.
    generator_events[1] @ 0x1400, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// The number of events.
        EVENTS = 31:8,
    }

    /// Starts a run from the pattern's first event, and reads back the last command taken. A run
    /// that is under way ends, so a run of no events stops the generator.
    generator_command[1] @ 0x1404, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// One more than the last command's, modulo 256, or the write is ignored: a repeated
        /// write acts once.
        SEQUENCE = 23:16,
    }

    /// How far the run is. The generator waits while the event FIFO is full.
    generator_status[1] @ 0x1408, ReadOnly {
        /// The events that have not entered the FIFO yet.
        REMAINING = 23:0,
    }
}
