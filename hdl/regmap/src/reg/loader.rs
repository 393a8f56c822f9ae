//! The loader's registers. They lie in PCI_Target, and answer whether a monitor is there or not.

/// The fixed values that the loader's registers hold.
pub mod loader_code {
    /// What [`loader_identity`](super::loader_identity) reads: "HSCL".
    pub const IDENTITY: u32 = 0x4853_434c;

    /// The values of [`loader_command::MODE`](super::loader_command::MODE).
    pub mod mode {
        /// Xilinx slave serial.
        pub const SERIAL: u32 = 1;
        /// The same handshake, with eight bits a clock.
        pub const BYTE: u32 = 2;
        /// iCE40 slave SPI.
        pub const SPI: u32 = 3;
    }

    /// The values of [`loader_status::ERROR`](super::loader_status::ERROR). Zero is success.
    pub mod error {
        /// No such mode, or the image is empty or leaves the RAM. The FPGA was not touched.
        pub const REFUSED: u32 = 1;
        /// INIT did not fall while PROGRAM was low.
        pub const INIT_STAYS_HIGH: u32 = 2;
        /// INIT did not rise after PROGRAM.
        pub const INIT_STAYS_LOW: u32 = 3;
        /// DONE was high before the first bit.
        pub const DONE_EARLY: u32 = 4;
        /// INIT fell after the first bit.
        pub const REJECTED: u32 = 5;
        /// DONE did not rise after the last bit.
        pub const NO_DONE: u32 = 6;
    }
}

crate::register::registers! {
    /// Reads 0x4853434c ("HSCL") if PCI_Target has a loader. Without one, every `loader_` register
    /// reads as zero. During a load they all ignore writes.
    loader_identity[1] @ 0x1000, ReadOnly {}

    /// The size of the image RAM.
    loader_geometry[1] @ 0x1004, ReadOnly {
        /// The RAM holds two to this power of bytes.
        RAM_LOG2 = 4:0,
    }

    /// What the loader is doing, and how the last load ended.
    loader_status[1] @ 0x1008, ReadOnly {
        /// A load is under way.
        BUSY = 0:0,
        /// The monitor is out of reset and on the register bus: DONE is high, and the last load
        /// that touched the FPGA, if any did, has succeeded.
        RUNNING = 1:1,
        /// The level of the INIT pin.
        INIT = 2:2,
        /// The level of the DONE pin.
        DONE = 3:3,
        /// 0 none, 1 a bad mode, start or length, 2 INIT never fell, 3 INIT never rose, 4 DONE was
        /// high before the image, 5 INIT fell during or after the image, 6 DONE never rose.
        ERROR = 11:8,
    }

    /// Starts a load, and reads back the last command taken.
    loader_command[1] @ 0x100c, Keyed {
        /// The key, 0xc5.
        KEY = 7:0,
        /// 1 Xilinx slave serial, 2 byte-wide, 3 iCE40 slave SPI.
        MODE = 15:8,
        /// One more than the last command's, modulo 256, or the write is ignored: a repeated
        /// write acts once.
        SEQUENCE = 23:16,
    }

    /// Which 32 KiB of the image RAM `loader_window` shows.
    loader_page[1] @ 0x1010, ReadWrite {
        /// Their byte address, divided by 32768.
        PAGE = 8:0,
    }

    /// Where the image starts in the RAM.
    loader_start[1] @ 0x1014, ReadWrite {
        /// A byte address.
        ADDRESS = 23:0,
    }

    /// The length of the image.
    loader_length[1] @ 0x1018, ReadWrite {
        /// In bytes.
        BYTES = 23:0,
    }

    /// The rate of the configuration clock.
    loader_divider[1] @ 0x101c, ReadWrite {
        /// Each half of its period takes this many PCI clocks and one more. Byte-wide, 0 acts as 1.
        HALF = 3:0,
    }

    /// How long PROGRAM is low at least.
    loader_pulse[1] @ 0x1020, ReadWrite {
        /// In PCI clocks.
        CLOCKS = 23:0,
    }

    /// The wait before the first bit: from the rise of INIT, or in SPI mode from that of PROGRAM.
    loader_settle[1] @ 0x1024, ReadWrite {
        /// In PCI clocks.
        CLOCKS = 23:0,
    }

    /// How long the loader waits for INIT to fall, for INIT to rise and for DONE, each.
    loader_timeout[1] @ 0x1028, ReadWrite {
        /// In PCI clocks.
        CLOCKS = 23:0,
    }

    /// One page of the image RAM. A word's lowest byte is sent first, and a byte's top bit. During
    /// a load, and beyond the RAM's end, it reads as zero and ignores writes.
    loader_window[8192] @ 0x8000, ReadWrite {}
}
