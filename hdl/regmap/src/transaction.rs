//! The bits of an event's type, and the rule by which a mask passes it.

use crate::code::kind;

/// The operation reads.
pub const READ: u16 = 1 << 0;
/// The operation writes.
pub const WRITE: u16 = 1 << 1;
/// The operation is atomic.
pub const LOCK: u16 = 1 << 2;
/// The phase is a request.
pub const REQUEST: u16 = 1 << 3;
/// The phase is a response.
pub const RESPONSE: u16 = 1 << 4;
/// The transaction leaves this node.
pub const OUTGOING: u16 = 1 << 5;
/// The transaction arrives at this node.
pub const INCOMING: u16 = 1 << 6;
/// The operation writes and expects no response.
pub const MOVE: u16 = 1 << 7;
/// The operation fetches an instruction.
pub const FETCH: u16 = 1 << 8;

/// The name of each bit, lowest first.
pub const NAMES: [&str; 9] =
    ["read", "write", "lock", "request", "response", "outgoing", "incoming", "move", "fetch"];

/// The group of the operation bits. An event has at most one bit of each group.
pub const OPERATION: u16 = READ | WRITE | LOCK | MOVE | FETCH;
/// The group of the phase bits.
pub const PHASE: u16 = REQUEST | RESPONSE;
/// The group of the direction bits.
pub const DIRECTION: u16 = OUTGOING | INCOMING;

/// The operations that a record counts as reads.
pub const READS: u16 = READ | FETCH;
/// The operations that a record counts as writes.
pub const WRITES: u16 = WRITE | MOVE;

/// Whether, in every group, `mask` has the event's bit or no bit at all.
#[inline]
pub const fn passes(mask: u16, event: u16) -> bool {
    let shared = mask & event;
    (mask & OPERATION == 0 || shared & OPERATION != 0)
        && (mask & PHASE == 0 || shared & PHASE != 0)
        && (mask & DIRECTION == 0 || shared & DIRECTION != 0)
}

/// The [`kind`] under which a split monitor counts an event.
#[inline]
pub const fn kind_of(event: u16) -> u32 {
    if event & READS != 0 {
        kind::READ
    } else if event & WRITES != 0 {
        kind::WRITE
    } else if event & LOCK != 0 {
        kind::LOCK
    } else {
        kind::UNKNOWN
    }
}
