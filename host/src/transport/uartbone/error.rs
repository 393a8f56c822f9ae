//! How an access over a serial line fails.

use std::io;

use hsc_regmap::code::IDENTITY;

/// Why an access over UARTBone failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UartError {
    /// The link itself failed.
    #[error("the serial link failed: {0}; check that the board is still plugged in")]
    Link(io::Error),
    /// The reply was missing or short in the last attempt.
    #[error(
        "the board sent {received} of {expected} bytes in the last of several attempts at \
         {baud} baud: check the port, the rate, and that the FPGA is configured"
    )]
    Timeout {
        /// The bytes that came.
        received: usize,
        /// The bytes that were due.
        expected: usize,
        /// The link's rate.
        baud: u32,
    },
    /// Something answers, and not as a monitor does.
    #[error(
        "the board's identity reads {0:#010x}, not an HSC monitor's {IDENTITY:#010x}: check the \
         rate, the base and the bitstream, and that no other program has the port open"
    )]
    Identity(u32),
    /// Bytes come that nobody asked for.
    #[error("the board sends without being asked: check the port and the bitstream")]
    NeverQuiet,
    /// The offset is no word's.
    #[error("offset {0:#x} is not a multiple of 4")]
    Unaligned(u32),
    /// Bytes come, and fail their check in every attempt.
    #[error("the line damages too many bytes at {baud} baud: check the cable, or use a lower rate")]
    Damaged {
        /// The link's rate.
        baud: u32,
    },
}
