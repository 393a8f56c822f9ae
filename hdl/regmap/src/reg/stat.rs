//! FRL_stat's registers. Without FRL_stat they read as zero.

/// The number of FRL_stat's page entries, event entries, counters and global events.
pub const STAT_ENTRIES: usize = 16;

/// The fields of a counter's three control registers, which are alike.
pub use stat_count as stat_control;

crate::register::registers! {
    /// The page table. An event's page is the lowest valid entry with its destination and its
    /// address above the low 4 KiB. An entry that is not valid reads as zero, here and in the
    /// other tables that have the bit; so do bits beyond the profile's widths.
    stat_page[16] @ 0x800, Table {
        /// Bits 31:12 of the page's byte address.
        PAGE = 19:0,
        /// The node that holds the page: 4 bits in classic, 5 in soc, 8 in wide.
        NODE = 27:20,
        /// The entry is in use.
        VALID = 31:31,
    }

    /// Bits 63:32 of each page's byte address, in the wide profile.
    stat_page_high[16] @ 0x840, Table {}

    /// The event table. An event fires the lowest valid entry that has its page, its offset and
    /// its type.
    stat_event[16] @ 0x880, Table {
        /// The lowest word offset in the page, inclusive.
        LOWER = 9:0,
        /// The highest word offset in the page, inclusive.
        UPPER = 19:10,
        /// An index into the page table.
        PAGE = 23:20,
        /// A mask of the first seven transaction types.
        TRANSACT_TYPE = 30:24,
        /// The entry is in use.
        VALID = 31:31,
    }

    /// What turns each counter on. Writing it turns the counter off if it is valid and on if it is
    /// not; a reset leaves every counter on.
    stat_enable[16] @ 0x900, Table {
        /// An index into the event table, or the number of a global event.
        SOURCE = 3:0,
        /// The source is a global event.
        GLOBAL = 4:4,
        /// The register is in use.
        VALID = 31:31,
    }

    /// What turns each counter off. In one clock, this beats `stat_enable`.
    stat_disable[16] @ 0x940, Table {
        /// An index into the event table, or the number of a global event.
        SOURCE = 3:0,
        /// The source is a global event.
        GLOBAL = 4:4,
        /// The register is in use.
        VALID = 31:31,
    }

    /// What each counter counts, if it was on before that event. The event that brings it to 65535
    /// swaps it out, and it goes on from zero. Overflows of one clock are written lowest first.
    stat_count[16] @ 0x980, Table {
        /// An index into the event table, or the number of a global event.
        SOURCE = 3:0,
        /// The source is a global event.
        GLOBAL = 4:4,
        /// The register is in use.
        VALID = 31:31,
    }

    /// The static counters as they stand.
    stat_live[16] @ 0x9c0, ReadOnly {
        /// The events since the counter was last swapped out.
        COUNT = 15:0,
        /// The counter is on.
        ON = 16:16,
    }

    /// The clocks between the timer's global events while the monitor is enabled: 2 or more, or 0
    /// for none. Ticks that fall due during a flush or a stall are made up afterwards.
    stat_timer_period[1] @ 0xa00, Table {}

    /// The global event that the timer raises.
    stat_timer_event[1] @ 0xa04, Table {
        /// Its number.
        NUMBER = 3:0,
    }

    /// FRL_stat's overflow interrupt.
    stat_overflow[1] @ 0xa08, ReadOnly {
        /// The counter whose overflow was last written to the ring.
        INDEX = 3:0,
        /// The timer fell 65535 ticks behind and has dropped some since the reset.
        TIMER_OVERRUN = 8:8,
        /// The overflows written to the ring since the reset, modulo 65536.
        OVERFLOWS = 31:16,
    }

    /// The overflows that the host knows of. Copy `stat_overflow` here to clear the interrupt.
    stat_overflow_seen[1] @ 0xa0c, ReadWrite {
        /// Their number, modulo 65536.
        OVERFLOWS = 31:16,
    }
}
