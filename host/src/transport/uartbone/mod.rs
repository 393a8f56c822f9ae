//! LiteX's UARTBone protocol, made safe for a line that loses, repeats and changes bytes.

mod checked;
mod error;
mod line;
mod plain;

use std::time::Duration;

use hsc_regmap::uart::SILENCE_MS;

pub use error::UartError;
pub use line::ByteLink;
use line::{Line, MOST_WORDS};

use super::confirm::{Unchecked, after, placed};
use super::held::Held;
use super::{Base, BaseError};
use crate::{Bus, BusError};

const ATTEMPTS: usize = 16;
/// A line that gives nothing back so many times in a row is dead rather than noisy.
const UNANSWERED_ATTEMPTS: usize = 4;

/// LiteX's own bridge gives a request and its reply 100 ms. A write also meets the host's delays.
const LONGEST_PLAIN_READ: Duration = Duration::from_millis(90);
const LONGEST_PLAIN_WRITE: Duration = Duration::from_millis(50);

/// A monitor's registers behind a UARTBone bridge.
///
/// Every word that it reads is confirmed: by a checksum where the bridge has one, as HSC's does,
/// and otherwise by reading it again. An access that fails is repeated in shorter pieces, a few
/// times at most. A write may thus arrive twice, which the register map allows.
#[derive(Debug)]
pub struct UartBone<L> {
    line: Line<L>,
    /// Whether the bridge has the checked commands, once it has said.
    is_checked: Option<bool>,
    /// The words of a read. They halve with each failure, and grow back slowly.
    most_words: usize,
    held: Held,
}

impl<L: ByteLink> UartBone<L> {
    /// Sends nothing yet.
    pub fn new(link: L) -> Self {
        let (line, held) = (Line::new(link), Held::default());
        Self { line, is_checked: None, most_words: MOST_WORDS, held }
    }

    /// The same, for a bridge on a bus that has the registers at `base`.
    pub fn at(link: L, base: Base) -> Result<Self, BaseError> {
        let mut this = Self::new(link);
        // A request has a word address of 32 bits.
        this.line.first_word = (base.within(u32::BITS + 2)?.get() / 4) as u32;
        Ok(this)
    }

    /// Sets how long a reply may pause, which is also the silence that resets the bridge after a
    /// failure. The default is 250 ms, and the least is 30 ms.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.line.timeout = timeout.max(Duration::from_millis((SILENCE_MS * 3 / 2).into()));
    }

    /// The link to the bridge.
    pub fn link_mut(&mut self) -> &mut L {
        &mut self.line.link
    }

    /// Repeats an access until it passes. The access learns whether the bridge is a checked one.
    fn persist<T>(
        &mut self,
        mut access: impl FnMut(&mut Self, bool) -> Result<T, UartError>,
    ) -> Result<T, UartError> {
        let (mut failures, mut unanswered) = (0, 0);
        loop {
            let outcome = self.begin(failures > 0).and_then(|is_checked| access(self, is_checked));
            let error = match outcome {
                Err(UartError::Link(_)) | Ok(_) => return outcome,
                Err(error) => error,
            };
            failures += 1;
            let is_unanswered = matches!(error, UartError::Timeout { received: 0, .. });
            unanswered = if is_unanswered { unanswered + 1 } else { 0 };
            self.most_words = self.most_words.div_ceil(2);
            // A reply of the right length is most likely all there is, and the ring fills during a
            // silence. After the last attempt there is one, so that no access completes a broken write.
            if failures > 1 || !matches!(error, UartError::Damaged { .. }) {
                self.line.wait_for_silence()?;
            }
            if failures == ATTEMPTS || unanswered == UNANSWERED_ATTEMPTS {
                // The board may come back with another image.
                self.is_checked = None;
                return Err(error);
            }
        }
    }

    fn begin(&mut self, after_failure: bool) -> Result<bool, UartError> {
        self.line.link.discard_input().map_err(UartError::Link)?;
        match self.is_checked {
            None => Ok(*self.is_checked.insert(checked::is_offered(&mut self.line)?)),
            Some(false) if after_failure => plain::fence(&mut self.line).map(|()| false),
            Some(is_checked) => Ok(is_checked),
        }
    }

    fn words_per_plain_read(&self) -> usize {
        self.most_words.min(self.line.words_in(LONGEST_PLAIN_READ))
    }

    /// Reads the first few of `count` words.
    fn read_some(&mut self, offset: u32, count: usize) -> Result<Vec<u32>, UartError> {
        let words = self.persist(|this, is_checked| {
            if is_checked {
                return checked::read(&mut this.line, offset, count.min(this.most_words));
            }
            let count = count.min(this.words_per_plain_read());
            this.line.read(offset, count)
        })?;
        self.most_words = MOST_WORDS.min(self.most_words + words.len().div_ceil(4));
        placed(offset, &words).for_each(|(offset, word)| self.held.note_read(offset, word));
        Ok(words)
    }

    /// Writes the first few words, and gives their number.
    fn write_some(&mut self, offset: u32, words: &[u32]) -> Result<usize, UartError> {
        self.persist(|this, is_checked| {
            if is_checked {
                return checked::write(&mut this.line, offset, words[0]).map(|()| 1);
            }
            let words = &words[..words.len().min(this.line.words_in(LONGEST_PLAIN_WRITE))];
            let most_words = this.words_per_plain_read();
            for (offset, word) in placed(offset, words) {
                this.held.note_write(offset, word);
                this.held.check_before(&mut this.line, (offset, word), most_words)?;
            }
            this.line.write(offset, words).map(|()| words.len())
        })
    }
}

fn require_aligned(offset: u32) -> Result<(), BusError> {
    offset
        .is_multiple_of(4)
        .then_some(())
        .ok_or_else(|| BusError::new(UartError::Unaligned(offset)))
}

impl<L: ByteLink> Bus for UartBone<L> {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        require_aligned(offset)?;
        let mut done = 0;
        while done < words.len() {
            let some = self.read_some(after(offset, done), words.len() - done);
            let some = some.map_err(BusError::new)?;
            words[done..][..some.len()].copy_from_slice(&some);
            done += some.len();
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        require_aligned(offset)?;
        let mut done = 0;
        while done < words.len() {
            done += self.write_some(after(offset, done), &words[done..]).map_err(BusError::new)?;
        }
        Ok(())
    }
}
