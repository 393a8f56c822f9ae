//! UARTBone, the serial protocol of LiteX's `comm_uart.py`.
//!
//! A request is a command, a count of words, a word address and, for a write, the words. Addresses
//! and words are four bytes each, highest first. Only a read has a reply: its words.
//!
//! The two checked commands are HSC's own, and other bridges ignore them. Their *checksum* is a
//! CRC-32 over every earlier byte of the request and the reply, with no final inversion, and is sent
//! lowest byte first. So bytes that end with their right checksum have a checksum of zero.

/// Writes consecutive words.
pub const WRITE: u8 = 1;
/// Reads consecutive words.
pub const READ: u8 = 2;
/// Writes one address repeatedly.
pub const WRITE_FIXED: u8 = 3;
/// Reads one address repeatedly.
pub const READ_FIXED: u8 = 4;
/// Writes each word only if the right checksum follows it, and answers with the checksum: zero if
/// all were right. Like [`READ_CHECKED`], it is three or more bits away from every other command.
pub const WRITE_CHECKED: u8 = 0x78;
/// Reads consecutive words, and adds the checksum.
pub const READ_CHECKED: u8 = 0xb1;

/// The checksum's polynomial, which is Ethernet's, with its highest power in the lowest bit.
pub const POLYNOMIAL: u32 = 0xedb8_8320;

/// The usual rate, in bits a second.
pub const DEFAULT_BAUD: u32 = 115_200;
/// The slowest rate. Much below it, a byte would last as long as the silence.
pub const LEAST_BAUD: u32 = 1200;
/// The bit times of a byte: a start bit, eight data bits and a stop bit.
pub const FRAME_BITS: u32 = 10;
/// The bridge drops an unfinished request this many milliseconds after its last byte.
pub const SILENCE_MS: u32 = 20;
