//! Requests and replies as bytes, and the time that they take.

use std::io;
use std::time::Duration;

use hsc_regmap::uart::FRAME_BITS;

use super::UartError;

const HEADER_BYTES: usize = 6;
pub(super) const MOST_WORDS: usize = u8::MAX as usize;

/// More than any replies that can be under way.
const MOST_STALE_BYTES: usize = 16 * MOST_WORDS;

/// A stream of bytes to a bridge and back, which may lose, repeat or change some.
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

#[derive(Debug)]
pub(super) struct Line<L> {
    pub link: L,
    pub timeout: Duration,
    /// The word address of the first register.
    pub first_word: u32,
    /// The bytes since the last reply, which may still be on their way to the bridge.
    ahead: usize,
}

impl<L: ByteLink> Line<L> {
    pub fn new(link: L) -> Self {
        Self { link, timeout: Duration::from_millis(250), first_word: 0, ahead: 0 }
    }

    pub fn send(&mut self, request: &[u8]) -> Result<(), UartError> {
        self.ahead += request.len();
        self.link.write(request).map_err(UartError::Link)
    }

    /// Sends a request and waits for its whole reply: no bridge listens while it answers.
    pub fn ask(&mut self, request: &[u8], words: usize) -> Result<Vec<u32>, UartError> {
        self.send(request)?;
        let mut reply = vec![[0; 4]; words];
        let (mut received, expected) = (0, 4 * words);
        while received < expected {
            match self.read_some(&mut reply.as_flattened_mut()[received..])? {
                0 => return Err(UartError::Timeout { received, expected, baud: self.link.baud() }),
                bytes => received += bytes,
            }
        }
        Ok(reply.into_iter().map(u32::from_be_bytes).collect())
    }

    /// Waits until the bridge has finished its reply and dropped what it has of a request.
    pub fn wait_for_silence(&mut self) -> Result<(), UartError> {
        let mut stale = 0;
        while stale <= MOST_STALE_BYTES {
            match self.read_some(&mut [0; 256])? {
                0 => return Ok(()),
                bytes => stale += bytes,
            }
        }
        Err(UartError::NeverQuiet)
    }

    /// The words that pass in a time, with their header: at least one.
    pub fn words_in(&self, time: Duration) -> usize {
        let bytes = time.div_duration_f64(self.byte_time()) as usize;
        (bytes.saturating_sub(HEADER_BYTES) / 4).clamp(1, MOST_WORDS)
    }

    /// The bytes of a request for `count` words from a byte offset on, and then of `words`.
    pub fn request(&self, command: u8, count: usize, offset: u32, words: &[u32]) -> Vec<u8> {
        let words =
            [self.first_word.wrapping_add(offset / 4)].into_iter().chain(words.iter().copied());
        [command, count as u8].into_iter().chain(words.flat_map(u32::to_be_bytes)).collect()
    }

    fn read_some(&mut self, bytes: &mut [u8]) -> Result<usize, UartError> {
        let sending = self.byte_time() * (std::mem::take(&mut self.ahead) + 1) as u32;
        self.link.read(bytes, self.timeout.saturating_add(sending)).map_err(UartError::Link)
    }

    fn byte_time(&self) -> Duration {
        Duration::from_secs(FRAME_BITS.into()) / self.link.baud().max(1)
    }
}
