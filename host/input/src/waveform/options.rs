//! What a user may say about a bus.

use std::fmt;

/// The rule by which a bus makes a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BusProtocol {
    /// AXI4 or AXI4-Lite: VALID and READY on an address channel.
    Axi,
    /// Classic Wishbone: CYC, STB and ACK.
    Wishbone,
    /// Pipelined Wishbone: CYC and STB without STALL.
    WishbonePipelined,
}

impl BusProtocol {
    /// Every protocol.
    pub const ALL: &[Self] = &[Self::Axi, Self::Wishbone, Self::WishbonePipelined];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Axi => "axi",
            Self::Wishbone => "wishbone",
            Self::WishbonePipelined => "wishbone-pipelined",
        }
    }
}

/// What an address signal counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressUnit {
    /// Bytes.
    Byte,
    /// Words as wide as the data bus.
    Word,
}

impl AddressUnit {
    /// Every unit.
    pub const ALL: &[Self] = &[Self::Byte, Self::Word];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Word => "word",
        }
    }
}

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
    ($($role:ident: $name:literal = $spellings:expr,)*) => {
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
        }
    };
}

roles! {
    ArValid: "arvalid" = strobe!("ar", "valid"),
    ArReady: "arready" = strobe!("ar", "ready"),
    ArAddr: "araddr" = field!("ar", "addr"),
    ArId: "arid" = field!("ar", "id"),
    ArLock: "arlock" = field!("ar", "lock"),
    AwValid: "awvalid" = strobe!("aw", "valid"),
    AwReady: "awready" = strobe!("aw", "ready"),
    AwAddr: "awaddr" = field!("aw", "addr"),
    AwId: "awid" = field!("aw", "id"),
    AwLock: "awlock" = field!("aw", "lock"),
    Cyc: "cyc" = ["cyc"],
    Stb: "stb" = ["stb"],
    We: "we" = ["we"],
    Adr: "adr" = ["adr", "addr", "address"],
    Ack: "ack" = ["ack"],
    Stall: "stall" = ["stall"],
    Err: "err" = ["err"],
    Rty: "rty" = ["rty"],
    Data: "data" = [
        "data", "dat", "dat_w", "dat_r", "dat_mosi", "dat_miso", "wdata", "rdata", "dat_ms",
        "dat_sm", "dat_m2s", "dat_s2m", "datwr", "datrd", "wdat", "rdat",
    ],
    Reset: "reset" = ["reset", "rst", "areset", "arst"],
    ResetN: "resetn" = [
        "resetn", "aresetn", "reset_n", "areset_n", "rstn", "rst_n", "rst_ni", "arst_n", "nrst",
        "nreset",
    ],
    Sel: "sel" = ["sel"],
    ArwValid: "arwvalid" = strobe!("arw", "valid"),
    ArwReady: "arwready" = strobe!("arw", "ready"),
    ArwAddr: "arwaddr" = field!("arw", "addr"),
    ArwId: "arwid" = field!("arw", "id"),
    ArwLock: "arwlock" = field!("arw", "lock"),
    ArwWrite: "arwwrite" = field!("arw", "write"),
    ArLen: "arlen" = field!("ar", "len"),
    RValid: "rvalid" = strobe!("r", "valid"),
    RReady: "rready" = strobe!("r", "ready"),
    RLast: "rlast" = field!("r", "last"),
    BValid: "bvalid" = strobe!("b", "valid"),
    BReady: "bready" = strobe!("b", "ready"),
}

impl SignalRole {
    /// The role with this name or another usual spelling of it, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let spelt = |role: &Self| role.spellings().iter().any(|one| one.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(spelt)
    }

    pub(super) fn belongs_to(self, axi: bool) -> bool {
        let is_wishbone = (Self::Cyc..=Self::Rty).contains(&self) || self == Self::Sel;
        self == Self::Data || self.is_reset() || axi != is_wishbone
    }

    /// Whether the target drives it.
    pub(super) const fn is_answer(self) -> bool {
        use SignalRole::{Ack, ArReady, ArwReady, AwReady, BValid, Err, RLast, RValid, Rty, Stall};
        matches!(self, ArReady | AwReady | ArwReady | RValid | RLast | BValid)
            || matches!(self, Ack | Stall | Err | Rty)
    }

    /// Whether it is in one of AXI's response channels, which serve only to check the requests.
    pub(super) const fn is_response(self) -> bool {
        matches!(self, Self::RValid | Self::RReady | Self::RLast | Self::BValid | Self::BReady)
    }

    pub(super) const fn is_reset(self) -> bool {
        matches!(self, Self::Reset | Self::ResetN)
    }

    pub(super) const fn is_address(self) -> bool {
        matches!(self, Self::ArAddr | Self::AwAddr | Self::ArwAddr | Self::Adr)
    }

    pub(super) const fn is_id(self) -> bool {
        matches!(self, Self::ArId | Self::AwId | Self::ArwId)
    }

    /// Whether its value is never needed: only that it exists, and its width.
    pub(super) const fn is_unread(self) -> bool {
        matches!(self, Self::Data | Self::Sel | Self::ArLen)
    }

    pub(super) const fn widest(self) -> u32 {
        match self {
            _ if self.is_address() || self.is_id() => u64::BITS,
            Self::ArLock | Self::AwLock | Self::ArwLock => 2,
            _ => 1,
        }
    }
}

impl fmt::Display for SignalRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Which bus to read, and how. Whatever is left out is looked for in the waveform.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WaveformOptions {
    /// The protocol.
    pub bus: Option<BusProtocol>,
    /// The clock's path, with scopes joined by dots. `none` takes each time step for a sample.
    pub clock: Option<String>,
    /// What the paths of the bus's signals start with.
    pub prefix: Option<String>,
    /// Signals that the prefix does not lead to. The path `none` leaves a role empty.
    pub signals: Vec<(SignalRole, String)>,
    /// What the address counts.
    pub address_unit: Option<AddressUnit>,
    /// Gives every event source 0, whatever its AXI id.
    pub merge_sources: bool,
}

impl WaveformOptions {
    pub(crate) fn tell_of_a_bus(&self) -> bool {
        let Self { bus, clock, prefix, signals, address_unit, merge_sources: _ } = self;
        bus.is_some()
            || clock.is_some()
            || prefix.is_some()
            || !signals.is_empty()
            || address_unit.is_some()
    }
}
