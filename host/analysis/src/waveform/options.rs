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

macro_rules! roles {
    ($($role:ident: $name:literal $(| $other:literal)*,)*) => {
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
                    $(Self::$role => &[$name $(, $other)*],)*
                }
            }
        }
    };
}

roles! {
    ArValid: "arvalid" | "ar_valid" | "ar.valid",
    ArReady: "arready" | "ar_ready" | "ar.ready",
    ArAddr: "araddr" | "ar_addr" | "ar.addr" | "ar_bits_addr" | "ar_payload_addr",
    ArId: "arid" | "ar_id" | "ar.id" | "ar_bits_id" | "ar_payload_id",
    ArLock: "arlock" | "ar_lock" | "ar.lock" | "ar_bits_lock" | "ar_payload_lock",
    AwValid: "awvalid" | "aw_valid" | "aw.valid",
    AwReady: "awready" | "aw_ready" | "aw.ready",
    AwAddr: "awaddr" | "aw_addr" | "aw.addr" | "aw_bits_addr" | "aw_payload_addr",
    AwId: "awid" | "aw_id" | "aw.id" | "aw_bits_id" | "aw_payload_id",
    AwLock: "awlock" | "aw_lock" | "aw.lock" | "aw_bits_lock" | "aw_payload_lock",
    Cyc: "cyc",
    Stb: "stb",
    We: "we",
    Adr: "adr" | "addr" | "address",
    Ack: "ack",
    Stall: "stall",
    Err: "err",
    Rty: "rty",
    Data: "data" | "dat" | "dat_w" | "dat_r" | "dat_mosi" | "dat_miso" | "wdata" | "rdata",
    Reset: "reset" | "rst" | "areset" | "arst",
    ResetN: "resetn" | "aresetn" | "reset_n" | "areset_n" | "rstn" | "rst_n" | "rst_ni"
        | "arst_n" | "nrst" | "nreset",
}

impl SignalRole {
    /// The role with this name or another usual spelling of it, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let spelt = |role: &Self| role.spellings().iter().any(|one| one.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(spelt)
    }

    pub(super) fn belongs_to(self, axi: bool) -> bool {
        self >= Self::Data || axi == (self < Self::Cyc)
    }

    /// Whether the target drives it.
    pub(super) const fn is_answer(self) -> bool {
        use SignalRole::{Ack, ArReady, AwReady, Err, Rty, Stall};
        matches!(self, ArReady | AwReady | Ack | Stall | Err | Rty)
    }

    pub(super) const fn widest(self) -> u32 {
        match self {
            Self::ArAddr | Self::AwAddr | Self::Adr | Self::ArId | Self::AwId => u64::BITS,
            Self::ArLock | Self::AwLock => 2,
            Self::Data => u32::MAX,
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
    /// The clock's path, with scopes joined by dots.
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
