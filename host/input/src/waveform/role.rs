//! The parts that signals play in a bus, and how designers spell them.

use std::fmt;

/// The target drives it.
pub const ANSWER: u8 = 1;
/// It serves only to check the requests.
pub const CHECK: u8 = 1 << 1;
/// Numbered ports may have one in common.
pub const SHARED: u8 = 1 << 2;
/// Counting needs only that it exists, and its width. A bus's gauges may read it.
pub const UNREAD: u8 = 1 << 3;
pub const ADDRESS: u8 = 1 << 4;
pub const ID: u8 = 1 << 5;
const TWO_BITS: u8 = 1 << 6;
pub const RESET: u8 = 1 << 7;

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
            pub(super) const fn is(self, traits: u8) -> bool {
                const TRAITS: &[u8] = &[$(0 $(| $traits)*),*];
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
    We: "we" SHARED = ["we"],
    Adr: "adr" ADDRESS = ["adr", "addr", "address"],
    Ack: "ack" ANSWER = ["ack"],
    Stall: "stall" ANSWER = ["stall"],
    Err: "err" ANSWER = ["err"],
    Rty: "rty" ANSWER = ["rty"],
    Data: "data" SHARED UNREAD = [
        "data", "dat", "dat_w", "dat_r", "dat_mosi", "dat_miso", "wdata", "rdata", "dat_ms",
        "dat_sm", "dat_m2s", "dat_s2m", "datwr", "datrd", "wdat", "rdat",
        "r_data", "r.data", "r__data", "r_bits_data", "r_payload_data", "r.bits.data",
        "r.payload.data", "r__payload__data", "w_data", "w.data", "w__data", "w_bits_data",
        "w_payload_data", "w.bits.data", "w.payload.data", "w__payload__data",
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
}

impl SignalRole {
    /// The role with this name or another usual spelling of it, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let spelt = |role: &Self| role.spellings().iter().any(|one| one.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(spelt)
    }

    pub(super) const fn widest(self) -> u32 {
        if self.is(ADDRESS | ID) { u64::BITS } else { 1 + self.is(TWO_BITS) as u32 }
    }
}

impl fmt::Display for SignalRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A set of roles.
#[derive(Clone, Copy, Default)]
pub struct Roles(u64);

const _: () = assert!(SignalRole::ALL.len() <= u64::BITS as usize, "`Roles` needs more bits");

impl Roles {
    pub fn has(self, role: SignalRole) -> bool {
        self.0 >> role as u32 & 1 != 0
    }

    pub fn with(self, role: SignalRole) -> Self {
        Self(self.0 | 1 << role as u32)
    }
}
