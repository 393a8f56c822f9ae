//! The registers that every monitor has.

crate::register::registers! {
    /// Reads 0x4853434d ("HSCM") on every HSC monitor.
    identity[1] @ 0x000, ReadOnly {}

    /// The version of this map. Registers that are only added leave it unchanged.
    version[1] @ 0x004, ReadOnly {}

    /// What this monitor was built with.
    capability[1] @ 0x008, ReadOnly {
        /// The profile: 1 classic, 2 soc, 3 wide.
        PROFILE = 3:0,
        /// FRL_dyn is fitted.
        DYNAMIC = 4:4,
        /// FRL_stat is fitted.
        STATIC = 5:5,
        /// FRL_dyn can anchor its windows.
        ANCHORED = 6:6,
        /// FRL_map is fitted.
        MAP = 7:7,
        /// The number of FRL_dyn's entries, or zero without it.
        ENTRIES = 15:8,
        /// The bits of a source or destination id.
        ID_BITS = 20:16,
        /// The bits of a word address.
        ADDRESS_BITS = 30:24,
    }

    /// The sizes of the buffers, and what feeds them.
    geometry[1] @ 0x00c, ReadOnly {
        /// The ring holds two to this power of records.
        RING_LOG2 = 4:0,
        /// The event FIFO holds two to this power of events.
        FIFO_LOG2 = 12:8,
        /// The 32-bit words of one record. Zero if its format is not the profile's own, so that a
        /// driver that knows no formats refuses the device.
        RECORD_WORDS = 18:16,
        /// The format of the ring's records: 1 two words, 2 four words, and with FRL_map 3 four,
        /// 4 eight or 5 sixteen words. Zero means the profile's own.
        RECORD_FORMAT = 23:19,
        /// The tap: 0 the event ports, 1 B-Link, 2 the traffic generator, 3 AXI4, 4 AXI4-Lite,
        /// 5 Wishbone, 6 pipelined Wishbone, 7 AHB, 8 APB, 9 Avalon-MM, 10 TileLink, 11 OBI,
        /// 12 several, which `system` lists.
        TAP = 27:24,
    }

    /// What the monitor is doing in this clock.
    status[1] @ 0x010, ReadOnly {
        /// No event, command or record is on its way to the ring.
        IDLE = 0:0,
        /// The last command has not finished.
        COMMAND_PENDING = 1:1,
        /// The ring has no room for a record.
        RING_FULL = 2:2,
        /// The event FIFO has no room for an event.
        FIFO_FULL = 3:3,
        /// The event FIFO holds an event.
        FIFO_BUSY = 4:4,
        /// FRL_dyn is working on an event, a flush or a record.
        DYNAMIC_BUSY = 5:5,
        /// FRL_stat is working on an event, a flush or a record.
        STATIC_BUSY = 6:6,
        /// FRL_map is working on an event, a sweep or a record.
        MAP_BUSY = 7:7,
        /// FRL_map's sweep has not ended. SWAP_ALL starts it, or starts it again, and does not wait
        /// for it. At its end all that was counted before the command is in the ring.
        SWEEPING = 8:8,
    }

    /// Issues a command, and reads back the last one taken. A command acts after every event
    /// that arrived before it and before every later one, and has finished when its records are
    /// in the ring. Only RESET is taken while another is pending, and it acts at once.
    command[1] @ 0x014, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// 1 RESET, 2 INIT, 3 SWAP_ALL, 4 GLOBAL, 5 SWAP_COUNTER. Any other is taken and does nothing.
        OPCODE = 15:8,
        /// One more than the last command's, modulo 256, or the write is ignored: a repeated
        /// write acts once. RESET does not clear it.
        SEQUENCE = 23:16,
        /// The number of a global event or of a static counter, modulo 16; otherwise zero.
        ARGUMENT = 31:24,
    }

    /// The init word that the next INIT command applies.
    init[1] @ 0x018, ReadWrite {
        /// Count events, in both monitors.
        ENABLE = 0:0,
        /// A range is this many words and one more.
        MAXRANGE = 10:1,
        /// The mask of transaction types that are counted.
        TRANSACT_TYPE = 19:11,
    }

    /// The options that the next INIT command applies.
    mode[1] @ 0x01c, ReadWrite {
        /// Round each range's base down to a power of two.
        ALIGNED = 0:0,
        /// Count reads, writes and locks apart.
        SPLIT = 1:1,
    }

    /// The number of records written to the ring since the reset. Copied to `ring_read`, this
    /// word frees them all.
    ring_write[1] @ 0x020, ReadOnly {
        /// Reads as the key, 0xc5.
        KEY = 7:0,
        /// The number, modulo 65536.
        POINTER = 31:16,
    }

    /// The number of records that the host has finished with. A value that lies behind the
    /// present one or beyond `ring_write` is ignored.
    ring_read[1] @ 0x024, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// The number, modulo 65536.
        POINTER = 31:16,
    }

    /// When the ring asks to be drained.
    ring_threshold[1] @ 0x028, ReadWrite {
        /// The fill interrupt stands while the ring holds more unread records than this.
        RECORDS = 15:0,
    }

    /// Which bits of `interrupt_status` drive the interrupt line.
    interrupt_enable[1] @ 0x02c, ReadWrite {
        /// The ring's fill interrupt.
        RING = 0:0,
        /// FRL_stat's overflow interrupt.
        OVERFLOW = 1:1,
    }

    /// The causes of an interrupt that stand now, enabled or not.
    interrupt_status[1] @ 0x030, ReadOnly {
        /// The ring is filled beyond `ring_threshold`. Draining it clears the bit.
        RING = 0:0,
        /// A static counter has overflowed: `stat_overflow` and `stat_overflow_seen` differ.
        OVERFLOW = 1:1,
    }

    /// What the last INIT command took from `init` and `mode`.
    settings[1] @ 0x034, ReadOnly {
        /// The init word.
        INIT = 19:0,
        /// The mode.
        MODE = 25:24,
    }

    /// Copies the four totals, all in one clock, to the registers that follow. It works while a
    /// command is pending.
    snapshot[1] @ 0x03c, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// Differs from the last snapshot's, or the write is ignored.
        SEQUENCE = 23:16,
    }

    /// Events counted, filtered or lost at the last snapshot: 48 bits, low word first.
    seen[2] @ 0x040, ReadOnly {}

    /// Events counted at the last snapshot: 48 bits, low word first.
    counted[2] @ 0x048, ReadOnly {}

    /// Events that failed the type mask at the last snapshot: 48 bits, low word first.
    filtered[2] @ 0x050, ReadOnly {}

    /// Events that met a full FIFO or did not fit the profile, at the last snapshot: 48 bits, low
    /// word first.
    lost[2] @ 0x058, ReadOnly {}

    /// Events that FRL_stat missed beside another counter, at the last snapshot: 48 bits, low word
    /// first. They are not in `lost`, which is the other counter's.
    static_lost[2] @ 0x060, ReadOnly {}

    /// FRL_dyn's live counters, four words a slot: the record that SWAP_ALL would write now, in
    /// the profile's own format, or zeros for a free slot. The words belong together while the
    /// monitor is idle.
    live[128] @ 0x400, ReadOnly {}

    /// The ring's RAM. Record number n starts at word (n modulo the ring's depth) times the record
    /// size; words past the ring's end read as zero.
    ring[16384] @ 0x10000, ReadOnly {}
}
