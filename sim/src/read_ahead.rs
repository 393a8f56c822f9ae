//! Reads the ring in the clocks that bring events, when the register bus has nothing else to do.

use std::collections::VecDeque;

use hsc_hdl::READ_LATENCY;
use hsc_regmap::Build;
use hsc_regmap::reg::{ring, ring_read, ring_write};

/// The clocks after a write in which a RESET may not have reached the pointers.
const SETTLING: u32 = 8;

#[derive(Clone, Copy)]
enum Question {
    ReadPointer,
    WritePointer,
    Word,
}

/// A copy of the oldest unread words of the ring.
///
/// The monitor never changes a record that is unread, and only a write can free one. So until the
/// next write, the copy is what a read would give.
pub(crate) struct ReadAhead {
    record_words: usize,
    ring_words: usize,
    settling: u32,
    /// The read pointer, once it is known.
    oldest: Option<u16>,
    /// From that record on: the words that are known to be written, asked for, and answered.
    written: usize,
    asked: usize,
    words: Vec<u32>,
    /// The questions of the last clocks, the earliest first.
    open: VecDeque<Option<Question>>,
}

impl ReadAhead {
    pub fn new(build: &Build) -> Self {
        let record_words = build.record_format().words;
        Self {
            record_words,
            ring_words: record_words * build.ring_depth as usize,
            settling: SETTLING,
            oldest: None,
            written: 0,
            asked: 0,
            words: Vec::new(),
            open: VecDeque::new(),
        }
    }

    /// The byte offset to read in this clock. [`hear`](Self::hear) follows after its edge.
    #[inline]
    pub fn ask(&mut self) -> u32 {
        let (question, offset) = match self.oldest {
            None => (Question::ReadPointer, ring_read::OFFSET),
            Some(_) if self.asked == self.written => (Question::WritePointer, ring_write::OFFSET),
            Some(oldest) => {
                let place = (self.place_of(oldest) + self.asked) & (self.ring_words - 1);
                self.asked += 1;
                (Question::Word, ring::OFFSET + 4 * place as u32)
            }
        };
        self.open.push_back(Some(question).filter(|_| self.settling == 0));
        self.settling = self.settling.saturating_sub(1);
        offset
    }

    /// Takes the bus's `read_data`.
    #[inline]
    pub fn hear(&mut self, data: u32) {
        if self.open.len() < READ_LATENCY {
            return;
        }
        match (self.open.pop_front().flatten(), self.oldest) {
            (Some(Question::ReadPointer), _) => {
                self.oldest = Some(ring_read::POINTER.get(data) as u16);
            }
            (Some(Question::WritePointer), Some(oldest)) => {
                let unread = (ring_write::POINTER.get(data) as u16).wrapping_sub(oldest);
                self.written = usize::from(unread) * self.record_words;
            }
            (Some(Question::Word), _) => self.words.push(data),
            _ => {}
        }
    }

    /// The bus goes to other work, so the open questions get no answer.
    pub fn pause(&mut self) {
        self.open.clear();
        self.asked = self.words.len();
    }

    /// There is a write, which may free records.
    pub fn forget(&mut self) {
        self.words.clear();
        self.pause();
        (self.settling, self.oldest, self.written) = (SETTLING, None, 0);
    }

    /// The words that it has from a byte offset on, up to the end of the ring's memory.
    pub fn words_at(&self, offset: u32) -> &[u32] {
        let place = offset.wrapping_sub(ring::OFFSET) as usize / 4;
        let Some(oldest) = self.oldest.filter(|_| place < self.ring_words) else { return &[] };
        let skipped = place.wrapping_sub(self.place_of(oldest)) & (self.ring_words - 1);
        let known = self.words.get(skipped..).unwrap_or_default();
        &known[..known.len().min(self.ring_words - place)]
    }

    fn place_of(&self, record: u16) -> usize {
        usize::from(record) * self.record_words
    }
}
