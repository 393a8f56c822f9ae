//! How an access through a server fails.

use std::io;
use std::time::Duration;

use hsc_regmap::code::IDENTITY;

use crate::transport::Base;

/// An access through a server failed. The message names the server, and says what to check.
#[derive(Debug, thiserror::Error)]
#[error("{server} {fault}: {advice}")]
pub struct RemoteError {
    /// What went wrong in the last attempt.
    pub fault: RemoteFault,
    pub(super) server: String,
    pub(super) advice: &'static str,
}

/// What a server did.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RemoteFault {
    /// No connection came about.
    #[error("cannot be reached ({0})")]
    Absent(io::Error),
    /// The connection ended.
    #[error("closed the connection")]
    Closed,
    /// A reply was not whole within this time.
    #[error("did not answer within {0:?}")]
    Timeout(Duration),
    /// These bytes are not the reply that was due.
    #[error("sent `{0}`, which does not answer the request")]
    Garbled(String),
    /// The server gave this reason for not making the access.
    #[error("refused the access with `{0}`")]
    Refused(String),
    /// The server's addresses have this many bits, and the requests' have not.
    #[error("has addresses of {0} bits")]
    Width(u32),
    /// The server maps a PCIe BAR, which cannot be as large as this base needs.
    #[error("serves a PCIe BAR, and the base {0} lies far beyond one")]
    BeyondBar(Base),
    /// Something else is at the base, or the words on the way from it have slipped.
    #[error("reads {found:#010x} at {base}, not an HSC monitor's identity {IDENTITY:#010x}")]
    Identity {
        /// Where the monitor should be.
        base: Base,
        /// What is there.
        found: u32,
    },
    /// Readings of the same words disagree.
    #[error("reads words that differ from one reading to the next")]
    Damaged,
    /// The caller asked for something other than words of the register map.
    #[error("was asked for {words} words at offset {offset:#x}")]
    Outside {
        /// The access's start.
        offset: u32,
        /// Its length.
        words: usize,
    },
}

impl RemoteFault {
    /// What to do about it, whatever the server.
    pub(super) fn advice(&self) -> &'static str {
        match self {
            Self::Closed => "see its log, and start it again if it has ended",
            Self::Identity { .. } => {
                "check the base, the bitstream and the server's link to the board"
            }
            Self::Outside { .. } => "keep to whole words of the register map",
            _ => "check its link to the board, or use a lower rate there",
        }
    }
}
