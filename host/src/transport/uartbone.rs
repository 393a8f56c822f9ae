//! LiteX's UARTBone protocol, made safe for a line that loses bytes.
//!
//! The protocol has no framing and no checksum. So every request is followed by a *fence*, a read
//! of `identity`, which comes out right only if both ends still agree where a request and a reply
//! begin. Nothing is believed until its fence has passed.

use std::io;
use std::time::Duration;

use hsc_regmap::code::IDENTITY;
use hsc_regmap::reg::identity;
use hsc_regmap::uart::{FRAME_BITS, READ, SILENCE_MS, WRITE};

use crate::{Bus, BusError};

const ATTEMPTS: usize = 4;
const HEADER_BYTES: usize = 6;
const MOST_WORDS: usize = u8::MAX as usize;

/// LiteX's own bridge gives a whole request 100 ms. Half is left for the host's delays.
const LONGEST_WRITE: Duration = Duration::from_millis(50);

/// More than any replies that can be under way.
const MOST_STALE_BYTES: usize = 16 * MOST_WORDS;

/// A stream of bytes to a bridge and back, which may lose some.
pub trait ByteLink {
    /// The bits a second.
    fn baud(&self) -> u32;

    /// Sends all the bytes. It may return before they have left.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Waits for at least one byte, and returns how many it has stored: zero after `timeout`.
    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize>;

    /// Forgets the bytes that have arrived and were not read.
    fn discard_input(&mut self) -> io::Result<()>;
}

/// Why an access over UARTBone failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UartError {
    /// The link itself failed.
    #[error("the serial link failed: {0}; check that the board is still plugged in")]
    Link(io::Error),
    /// The reply was missing or short in the last attempt.
    #[error(
        "the board sent {received} of {expected} bytes in the last of {ATTEMPTS} attempts at \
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
         rate and the bitstream, and that no other program has the port open"
    )]
    Identity(u32),
    /// Bytes come that nobody asked for.
    #[error("the board sends without being asked: check the port and the bitstream")]
    NeverQuiet,
    /// The offset is no word's.
    #[error("offset {0:#x} is not a multiple of 4")]
    Unaligned(u32),
}

/// A monitor's registers behind a UARTBone bridge.
///
/// An access that meets a lost or a stray byte is repeated, a few times at most. A write may thus
/// arrive twice, which the register map allows.
#[derive(Debug)]
pub struct UartBone<L> {
    link: L,
    timeout: Duration,
    /// The last fence passed, so the bridge awaits a command.
    in_step: bool,
}

impl<L: ByteLink> UartBone<L> {
    /// Sends nothing yet.
    pub fn new(link: L) -> Self {
        Self { link, timeout: Duration::from_millis(250), in_step: false }
    }

    /// Sets how long a reply may pause, which is also the silence that resets the bridge after a
    /// failure. The default is 250 ms, and the least is 30 ms.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout.max(Duration::from_millis((SILENCE_MS * 3 / 2).into()));
    }

    /// The link to the bridge.
    pub fn link_mut(&mut self) -> &mut L {
        &mut self.link
    }

    fn transact(&mut self, request: &[u8], reply: &mut [u8]) -> Result<(), UartError> {
        let mut attempts = 1..ATTEMPTS;
        loop {
            let outcome = self.attempt(request, reply);
            self.in_step = outcome.is_ok();
            let Err(error @ (UartError::Timeout { .. } | UartError::Identity(_))) = outcome else {
                return outcome;
            };
            // After the last attempt too, so that the next access cannot complete a broken write.
            self.wait_for_silence(request.len())?;
            if attempts.next().is_none() {
                return Err(error);
            }
        }
    }

    fn attempt(&mut self, request: &[u8], reply: &mut [u8]) -> Result<(), UartError> {
        self.link.discard_input().map_err(UartError::Link)?;
        if !self.in_step {
            self.fence(0)?;
        }
        // LiteX's bridge does not listen while it answers, so the fence waits for the reply.
        self.link.write(request).map_err(UartError::Link)?;
        self.receive(reply, request.len())?;
        self.fence(request.len())
    }

    /// `ahead` bytes may still be on their way to the bridge.
    fn fence(&mut self, ahead: usize) -> Result<(), UartError> {
        self.link.write(&header(READ, 1, identity::OFFSET / 4)).map_err(UartError::Link)?;
        let mut reply = [0; 4];
        self.receive(&mut reply, ahead)?;
        match u32::from_be_bytes(reply) {
            IDENTITY => Ok(()),
            other => Err(UartError::Identity(other)),
        }
    }

    fn receive(&mut self, reply: &mut [u8], ahead: usize) -> Result<(), UartError> {
        let (mut received, expected) = (0, reply.len());
        while received < expected {
            match self.read_some(&mut reply[received..], ahead)? {
                0 => return Err(UartError::Timeout { received, expected, baud: self.link.baud() }),
                bytes => received += bytes,
            }
        }
        Ok(())
    }

    fn wait_for_silence(&mut self, ahead: usize) -> Result<(), UartError> {
        let mut stale = 0;
        while stale <= MOST_STALE_BYTES {
            match self.read_some(&mut [0; 256], ahead)? {
                0 => return Ok(()),
                bytes => stale += bytes,
            }
        }
        Err(UartError::NeverQuiet)
    }

    fn read_some(&mut self, bytes: &mut [u8], ahead: usize) -> Result<usize, UartError> {
        let sending = self.byte_time() * (ahead + HEADER_BYTES) as u32;
        self.link.read(bytes, self.timeout.saturating_add(sending)).map_err(UartError::Link)
    }

    fn byte_time(&self) -> Duration {
        Duration::from_secs(FRAME_BITS.into()) / self.link.baud().max(1)
    }

    fn words_per_write(&self) -> usize {
        let bytes = LONGEST_WRITE.div_duration_f64(self.byte_time()) as usize;
        (bytes.saturating_sub(HEADER_BYTES) / 4).clamp(1, MOST_WORDS)
    }
}

fn header(command: u8, words: usize, address: u32) -> Vec<u8> {
    [command, words as u8].into_iter().chain(address.to_be_bytes()).collect()
}

/// The word addresses from `offset` on, `step` apart.
fn addresses(offset: u32, step: usize) -> Result<impl Iterator<Item = u32>, BusError> {
    if !offset.is_multiple_of(4) {
        return Err(BusError::new(UartError::Unaligned(offset)));
    }
    Ok((offset / 4..).step_by(step))
}

impl<L: ByteLink> Bus for UartBone<L> {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        for (words, address) in words.chunks_mut(MOST_WORDS).zip(addresses(offset, MOST_WORDS)?) {
            let mut reply = vec![[0; 4]; words.len()];
            self.transact(&header(READ, words.len(), address), reply.as_flattened_mut())
                .map_err(BusError::new)?;
            for (word, bytes) in words.iter_mut().zip(reply) {
                *word = u32::from_be_bytes(bytes);
            }
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let most = self.words_per_write();
        for (words, address) in words.chunks(most).zip(addresses(offset, most)?) {
            let mut request = header(WRITE, words.len(), address);
            request.extend(words.iter().flat_map(|word| word.to_be_bytes()));
            self.transact(&request, &mut []).map_err(BusError::new)?;
        }
        Ok(())
    }
}
