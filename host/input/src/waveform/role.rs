//! The parts that signals play in a bus, and how designers spell them.

use std::fmt;

/// The target drives it.
pub const ANSWER: u16 = 1;
/// It serves only to check the requests.
pub const CHECK: u16 = 1 << 1;
/// Numbered ports may have one in common.
pub const SHARED: u16 = 1 << 2;
/// Counting needs only that it exists, and its width. A bus's gauges may read it.
pub const UNREAD: u16 = 1 << 3;
pub const ADDRESS: u16 = 1 << 4;
pub const ID: u16 = 1 << 5;
const TWO_BITS: u16 = 1 << 6;
pub const RESET: u16 = 1 << 7;
/// It may have a bit for each target, and is high if any is.
const TARGETS: u16 = 1 << 8;
/// Its level is that of its highest bit.
pub const TOP_BIT: u16 = 1 << 9;
/// It is the opposite of the role for which it stands in.
pub const INVERTED: u16 = 1 << 10;
/// Many names end so by chance, as `thread` does, so it has to be a word of its own.
pub const WORD: u16 = 1 << 11;
/// Masters and targets both take it in, and a target has an output of nearly the same name.
pub const INPUT: u16 = 1 << 12;

/// The spellings of an AXI channel's VALID or READY.
macro_rules! strobe {
    ($channel:literal, $name:literal $(, $more:literal)*) => {
        [
            concat!($channel, $name),
            concat!($channel, "_", $name),
            concat!($channel, ".", $name),
            concat!($channel, "__", $name),
            $(concat!($channel, $more, $name),)*
        ]
    };
}

/// The spellings of what a channel carries, which generators put in a bundle of its own.
macro_rules! field {
    ($channel:literal, $name:literal) => {
        strobe!(
            $channel,
            $name,
            "_bits_",
            "_payload_",
            "_param_",
            ".bits.",
            ".payload.",
            ".param.",
            "__payload__"
        )
    };
}

/// The spellings of a TileLink signal, whose channel's one letter always stands apart.
macro_rules! tilelink {
    ($channel:literal, $($name:literal),*) => {
        [$(
            concat!($channel, "_", $name),
            concat!($channel, ".", $name),
            concat!($channel, "__", $name),
            concat!($channel, "_bits_", $name),
            concat!($channel, "_payload_", $name),
            concat!($channel, ".bits.", $name),
            concat!($channel, ".payload.", $name),
        )*]
    };
}

macro_rules! roles {
    ($($role:ident: $name:literal $($traits:ident)* = $spellings:expr,)*) => {
        /// The part that a signal plays in a bus.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum SignalRole {
            $(#[doc = concat!("`", $name, "`.")] $role,)*
        }

        impl SignalRole {
            /// Every role.
            pub const ALL: &[Self] = &[$(Self::$role),*];

            /// Its name on the command line.
            pub const fn name(self) -> &'static str {
                self.spellings()[0]
            }

            /// How the names of such signals end.
            pub(super) const fn spellings(self) -> &'static [&'static str] {
                match self {
                    $(Self::$role => &$spellings,)*
                }
            }

            /// Whether it has any of these traits.
            pub(super) const fn is(self, traits: u16) -> bool {
                const TRAITS: &[u16] = &[$(0 $(| $traits)*),*];
                TRAITS[self as usize] & traits != 0
            }
        }
    };
}

roles! {
    ArValid: "arvalid" = strobe!("ar", "valid"),
    ArReady: "arready" ANSWER = strobe!("ar", "ready"),
    ArAddr: "araddr" ADDRESS = field!("ar", "addr"),
    ArId: "arid" ID = field!("ar", "id"),
    ArLock: "arlock" TWO_BITS = field!("ar", "lock"),
    AwValid: "awvalid" = strobe!("aw", "valid"),
    AwReady: "awready" ANSWER = strobe!("aw", "ready"),
    AwAddr: "awaddr" ADDRESS = field!("aw", "addr"),
    AwId: "awid" ID = field!("aw", "id"),
    AwLock: "awlock" TWO_BITS = field!("aw", "lock"),
    Cyc: "cyc" SHARED = ["cyc"],
    Stb: "stb" = ["stb"],
    We: "we" SHARED = ["we", "a.we"],
    Adr: "adr" ADDRESS = ["adr", "addr", "address", "a.addr"],
    Ack: "ack" ANSWER = ["ack"],
    Stall: "stall" ANSWER = ["stall"],
    Err: "err" ANSWER = ["err"],
    Rty: "rty" ANSWER = ["rty"],
    Data: "data" SHARED UNREAD = [
        "data", "dat", "dat_w", "dat_r", "dat_mosi", "dat_miso", "wdata", "rdata", "dat_ms",
        "dat_sm", "dat_m2s", "dat_s2m", "datwr", "datrd", "wdat", "rdat",
        "r_data", "r.data", "r__data", "r_bits_data", "r_payload_data", "r.bits.data",
        "r.payload.data", "r__payload__data", "w_data", "w.data", "w__data", "w_bits_data",
        "w_payload_data", "w.bits.data", "w.payload.data", "w__payload__data", "a.wdata",
    ],
    Reset: "reset" RESET = ["reset", "rst", "areset", "arst"],
    ResetN: "resetn" RESET = [
        "resetn", "aresetn", "reset_n", "areset_n", "rstn", "rst_n", "rst_ni", "arst_n", "nrst",
        "nreset",
    ],
    Sel: "sel" SHARED UNREAD = ["sel"],
    ArwValid: "arwvalid" = strobe!("arw", "valid"),
    ArwReady: "arwready" ANSWER = strobe!("arw", "ready"),
    ArwAddr: "arwaddr" ADDRESS = field!("arw", "addr"),
    ArwId: "arwid" ID = field!("arw", "id"),
    ArwLock: "arwlock" TWO_BITS = field!("arw", "lock"),
    ArwWrite: "arwwrite" = field!("arw", "write"),
    ArLen: "arlen" UNREAD = field!("ar", "len"),
    RValid: "rvalid" ANSWER CHECK = strobe!("r", "valid"),
    RReady: "rready" CHECK = strobe!("r", "ready"),
    RLast: "rlast" ANSWER CHECK = field!("r", "last"),
    BValid: "bvalid" ANSWER CHECK = strobe!("b", "valid"),
    BReady: "bready" CHECK = strobe!("b", "ready"),
    ArSize: "arsize" UNREAD = field!("ar", "size"),
    AwLen: "awlen" UNREAD = field!("aw", "len"),
    AwSize: "awsize" UNREAD = field!("aw", "size"),
    ArwLen: "arwlen" UNREAD = field!("arw", "len"),
    ArwSize: "arwsize" UNREAD = field!("arw", "size"),
    RId: "rid" ANSWER UNREAD = field!("r", "id"),
    BId: "bid" ANSWER UNREAD = field!("b", "id"),

    // LiteX leaves out AHB's `h`. With the underscore, its names never mix with the usual ones.
    HTrans: "htrans" TWO_BITS TOP_BIT = ["htrans", "_trans"],
    HAddr: "haddr" ADDRESS = ["haddr", "_addr"],
    HReady: "hready" ANSWER INPUT = ["hready", "hreadyin"],
    HReadyOut: "hreadyout" ANSWER UNREAD = ["hreadyout", "hready_resp", "_readyout"],
    HSel: "hsel" TARGETS = ["hsel", "hselx", "_sel"],
    HWrite: "hwrite" = ["hwrite", "_write"],
    HSize: "hsize" UNREAD = ["hsize", "_size"],
    HMaster: "hmaster" ID = ["hmaster"],
    HExcl: "hexcl" = ["hexcl"],
    HMastLock: "hmastlock" = ["hmastlock", "hmasterlock", "_mastlock"],
    HResp: "hresp" ANSWER CHECK TWO_BITS = ["hresp", "_resp"],
    HwData: "hwdata" UNREAD = ["hwdata", "hrdata", "_wdata", "_rdata"],

    PSel: "psel" TARGETS = ["psel", "pselx"],
    PEnable: "penable" SHARED = ["penable"],
    PReady: "pready" ANSWER SHARED TARGETS = ["pready"],
    PAddr: "paddr" ADDRESS SHARED = ["paddr"],
    PWrite: "pwrite" SHARED = ["pwrite"],
    PStrb: "pstrb" SHARED UNREAD = ["pstrb"],
    PwData: "pwdata" SHARED UNREAD = ["pwdata", "prdata"],

    Read: "read" WORD = ["read"],
    Write: "write" WORD = ["write"],
    WaitRequest: "waitrequest" ANSWER = ["waitrequest", "wait_request", "waitreq"],
    ReadDataValid: "readdatavalid" ANSWER = ["readdatavalid", "read_data_valid", "readdata_valid"],
    WriteResponseValid: "writeresponsevalid" ANSWER = ["writeresponsevalid", "write_response_valid"],
    BurstCount: "burstcount" UNREAD = ["burstcount", "burst_count", "burstcnt"],
    ByteEnable: "byteenable" UNREAD = ["byteenable", "byte_enable", "byteen"],
    ChipSelect: "chipselect" = ["chipselect", "chip_select"],
    WriteData: "writedata" UNREAD = ["writedata", "readdata", "write_data", "read_data"],
    ReadN: "read_n" WORD INVERTED UNREAD = ["read_n", "readn"],
    WriteN: "write_n" WORD INVERTED UNREAD = ["write_n", "writen"],
    WaitRequestN: "waitrequest_n" ANSWER INVERTED UNREAD = ["waitrequest_n", "waitrequestn"],
    Ready: "ready" ANSWER INVERTED UNREAD = ["ready"],
    ReadDataValidN: "readdatavalid_n" ANSWER INVERTED UNREAD = ["readdatavalid_n", "readdatavalidn"],
    ByteEnableN: "byteenable_n" INVERTED UNREAD = ["byteenable_n", "byteenablen"],
    ChipSelectN: "chipselect_n" INVERTED UNREAD = ["chipselect_n", "chipselectn"],

    AValid: "a_valid" WORD = tilelink!("a", "valid"),
    AReady: "a_ready" ANSWER = tilelink!("a", "ready"),
    AOpcode: "a_opcode" UNREAD = tilelink!("a", "opcode"),
    ASize: "a_size" UNREAD = tilelink!("a", "size"),
    ASource: "a_source" ID = tilelink!("a", "source"),
    AAddress: "a_address" ADDRESS = tilelink!("a", "address", "addr"),
    AMask: "a_mask" UNREAD = tilelink!("a", "mask"),
    AData: "a_data" UNREAD = tilelink!("a", "data"),
    DValid: "d_valid" ANSWER = tilelink!("d", "valid"),
    DReady: "d_ready" = tilelink!("d", "ready"),
    DOpcode: "d_opcode" ANSWER UNREAD = tilelink!("d", "opcode"),
    DSize: "d_size" ANSWER UNREAD = tilelink!("d", "size"),
    DSource: "d_source" ANSWER UNREAD = tilelink!("d", "source"),
    DData: "d_data" ANSWER UNREAD = tilelink!("d", "data"),
    CValid: "c_valid" CHECK = tilelink!("c", "valid"),
    CReady: "c_ready" ANSWER CHECK = tilelink!("c", "ready"),

    Req: "req" WORD = ["req"],
    Gnt: "gnt" ANSWER = ["gnt"],
    Be: "be" UNREAD = ["be", "a.be"],
    AId: "aid" ID = ["aid", "a.aid"],
}

impl SignalRole {
    /// The role with this name or another usual spelling of it, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let spelt = |role: &Self| role.spellings().iter().any(|one| one.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(spelt)
    }

    pub(super) const fn widest(self) -> u32 {
        match self {
            _ if self.is(ADDRESS | ID) => u64::BITS,
            _ if self.is(TARGETS) => u32::BITS,
            _ => 1 + self.is(TWO_BITS) as u32,
        }
    }
}

impl fmt::Display for SignalRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A set of roles.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Roles(u128);

const _: () = assert!(SignalRole::ALL.len() <= u128::BITS as usize, "`Roles` needs more bits");

impl Roles {
    pub fn has(self, role: SignalRole) -> bool {
        self.0 >> role as u32 & 1 != 0
    }

    pub fn with(self, role: SignalRole) -> Self {
        Self(self.0 | 1 << role as u32)
    }

    pub fn has_all(self, others: Self) -> bool {
        others.0 & !self.0 == 0
    }

    pub fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}
