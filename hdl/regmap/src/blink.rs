//! How SCI packets lie on the 64-bit B-Link, and their command codes.
//!
//! All of this is HSC's own: compatibility with any real link is not claimed.

use crate::Field;

/// Word 0: the node that the packet goes to.
pub const TARGET: Field = Field::new("TARGET", 63, 48, "The node that the packet goes to.");
/// Word 0: the packet is an echo, and has no further word.
pub const ECHO: Field = Field::new("ECHO", 40, 40, "The packet is an echo.");
/// Word 0: one of [`command`].
pub const COMMAND: Field = Field::new("COMMAND", 39, 34, "What the packet asks for.");
/// Word 0: an index into [`PAYLOAD_WORDS`].
pub const SIZE: Field = Field::new("SIZE", 33, 32, "The size of the payload.");
/// Word 0: the node that the packet comes from.
pub const SOURCE: Field = Field::new("SOURCE", 31, 16, "The node that the packet comes from.");
/// Word 0: the number that a response shares with its request.
pub const TRANSACTION: Field = Field::new("TRANSACTION", 5, 0, "The transaction id.");
/// Word 1 of a request: the 48-bit byte offset in bits 63:16, without its two lowest bits.
pub const WORD_ADDRESS: Field = Field::new("WORD_ADDRESS", 63, 18, "The first word accessed.");

/// The words before the payload.
pub const HEADER_WORDS: u32 = 2;
/// The words of a payload of 0, 16, 64 and 256 bytes.
pub const PAYLOAD_WORDS: [u32; 4] = [0, 2, 8, 32];

/// The values of [`COMMAND`]. Any other is unknown.
pub mod command {
    /// A request to read.
    pub const READ: u32 = 1;
    /// A request to write.
    pub const WRITE: u32 = 2;
    /// A request for an atomic operation.
    pub const LOCK: u32 = 3;
    /// A request to write that expects no response.
    pub const MOVE: u32 = 4;
    /// The response to a read, a write or a lock.
    pub const RESPONSE: u32 = 8;
}

/// The number of slots in which the tap keeps open requests.
pub const SLOTS: usize = 256;
/// How far [`slot`] shifts the requester.
#[doc(hidden)]
pub const REQUESTER_SHIFT: u32 = 6;
/// How far [`slot`] shifts the responder.
#[doc(hidden)]
pub const RESPONDER_SHIFT: u32 = 4;
/// The bits of the requester that [`slot`] shifts out, and so also takes in place.
#[doc(hidden)]
pub const REQUESTER_REST: u8 = !(u8::MAX >> REQUESTER_SHIFT);

/// Where the tap keeps an open request. A later request for the same slot replaces it.
pub const fn slot(requester: u8, responder: u8, transaction: u8) -> u8 {
    transaction
        ^ (requester << REQUESTER_SHIFT)
        ^ (requester & REQUESTER_REST)
        ^ (responder << RESPONDER_SHIFT)
}
