//! The messages on channels A and D.

pub const PUT_FULL: u32 = 0;
pub const PUT_PARTIAL: u32 = 1;
pub const ARITHMETIC: u32 = 2;
pub const LOGICAL: u32 = 3;
pub const GET: u32 = 4;
pub const HINT: u32 = 5;
const ACQUIRE_BLOCK: u32 = 6;
pub const ACQUIRE_PERM: u32 = 7;

const ACCESS_ACK: u32 = 0;
const ACCESS_ACK_DATA: u32 = 1;
const HINT_ACK: u32 = 2;
const GRANT: u32 = 4;
const GRANT_DATA: u32 = 5;
pub const RELEASE_ACK: u32 = 6;

/// The opcodes on D that answer one on A, the usual one first.
pub fn answers_to(opcode: u32) -> &'static [u32] {
    match opcode {
        PUT_FULL | PUT_PARTIAL => &[ACCESS_ACK],
        HINT => &[HINT_ACK],
        ACQUIRE_BLOCK => &[GRANT_DATA, GRANT],
        ACQUIRE_PERM => &[GRANT],
        _ => &[ACCESS_ACK_DATA],
    }
}
