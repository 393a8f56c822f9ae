//! One transaction: what the master is asked to do, and what came of it.

/// C/BE# in an address phase.
pub mod command {
    pub const MEMORY_READ: u8 = 0x6;
    pub const MEMORY_WRITE: u8 = 0x7;
    pub const CONFIGURATION_READ: u8 = 0xa;
    pub const CONFIGURATION_WRITE: u8 = 0xb;
    pub const READ_MULTIPLE: u8 = 0xc;
    pub const READ_LINE: u8 = 0xe;
    pub const WRITE_AND_INVALIDATE: u8 = 0xf;
}

/// A place in a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Address,
    /// The word of a write with this index.
    Data(usize),
}

/// A transaction, but for its data.
#[derive(Clone, Copy, Debug)]
pub struct Cycle<'a> {
    pub command: u8,
    /// AD in the address phase, with the burst order or configuration type in its low bits.
    pub address: u32,
    pub idsel: bool,
    /// For each word, bit n enables byte n. Words beyond the list have all four.
    pub byte_enables: &'a [u8],
    /// Sends the wrong PAR for this phase.
    pub bad_parity: Option<Phase>,
    /// Leaves out the idle clock after a write, so that the next address may follow at once.
    pub back_to_back: bool,
}

impl Cycle<'_> {
    /// A plain transaction, with IDSEL high if it is a configuration cycle.
    pub fn new(command: u8, address: u32) -> Self {
        Self {
            command,
            address,
            idsel: matches!(command, command::CONFIGURATION_READ | command::CONFIGURATION_WRITE),
            byte_enables: &[],
            bad_parity: None,
            back_to_back: false,
        }
    }
}

/// The words of a transaction.
#[derive(Debug)]
pub enum Data<'a> {
    Read(&'a mut [u32]),
    Write(&'a [u32]),
}

impl Data<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Read(words) => words.len(),
            Self::Write(words) => words.len(),
        }
    }

    /// The words from `start` on.
    pub(super) fn rest(&mut self, start: usize) -> Data<'_> {
        match self {
            Self::Read(words) => Data::Read(&mut words[start..]),
            Self::Write(words) => Data::Write(&words[start..]),
        }
    }
}

/// Why a transaction ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every word moved.
    Completed,
    /// The target stopped it after some words.
    Disconnect,
    /// The target stopped it before any word.
    Retry,
    /// The target refused it for good.
    TargetAbort,
    /// Nobody answered. A read gives all ones.
    MasterAbort,
}

/// What came of a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub ending: Ending,
    /// The words that moved.
    pub moved: usize,
    /// The edge at which DEVSEL# was first low. The address phase is edge 0.
    pub claimed_at: Option<u32>,
    /// The last edge of the last data phase.
    pub ended_at: u32,
}
