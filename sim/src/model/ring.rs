//! The ring, and the one record that can wait in front of it.

use hsc_regmap::{Build, Field, Profile};

#[derive(Clone, Debug)]
pub(super) struct Ring {
    ram: Vec<u32>,
    depth: u16,
    record_words: usize,
    written: u16,
    read: u16,
    waiting: Option<u128>,
}

impl Ring {
    pub fn new(build: &Build) -> Self {
        let record_words = build.record_format().words;
        Self {
            ram: vec![0; build.ring_depth as usize * record_words],
            depth: build.ring_depth as u16,
            record_words,
            written: 0,
            read: 0,
            waiting: None,
        }
    }

    /// Empties the ring. Its RAM keeps what it held.
    pub fn reset(&mut self) {
        (self.written, self.read, self.waiting) = (0, 0, None);
    }

    pub fn ram(&self) -> &[u32] {
        &self.ram
    }

    pub fn write_pointer(&self) -> u16 {
        self.written
    }

    pub fn read_pointer(&self) -> u16 {
        self.read
    }

    #[inline]
    pub fn unread(&self) -> u16 {
        self.written.wrapping_sub(self.read)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.unread() == self.depth
    }

    /// Whether a record waits for room, so that no other may be pushed.
    #[inline]
    pub fn is_blocked(&self) -> bool {
        self.waiting.is_some()
    }

    #[inline(always)]
    pub fn push(&mut self, record: u128) {
        debug_assert!(!self.is_blocked());
        if self.is_full() {
            self.waiting = Some(record);
            return;
        }
        let words = [0, 1, 2, 3].map(|index| word_of(record, index));
        match self.next_slot() {
            whole @ [_, _, _, _] => whole.copy_from_slice(&words),
            other => {
                let padded = words.into_iter().chain(std::iter::repeat(0));
                other.iter_mut().zip(padded).for_each(|(stored, word)| *stored = word);
            }
        }
    }

    /// Takes the words of the next record. The ring must not be full.
    #[inline(always)]
    pub fn next_slot(&mut self) -> &mut [u32] {
        let start = usize::from(self.written & (self.depth - 1)) * self.record_words;
        self.written = self.written.wrapping_add(1);
        &mut self.ram[start..start + self.record_words]
    }

    /// Moves the read pointer, unless that takes it backwards or past the write pointer.
    pub fn free_up_to(&mut self, pointer: u16) {
        if pointer.wrapping_sub(self.read) <= self.unread() {
            self.read = pointer;
            if let Some(record) = self.waiting.take() {
                self.push(record);
            }
        }
    }
}

/// The build's profile, with the format of its ring.
pub(super) fn ring_profile(build: &Build) -> Profile {
    let mut profile = build.profile;
    profile.record = build.record_format();
    profile
}

/// A record as one number.
#[inline(always)]
pub(super) fn packed(fields: &[(Field, u64)]) -> u128 {
    fields.iter().fold(0, |bits, (field, value)| bits | field.place(*value))
}

/// One of a number's 32-bit words, counted from the low end.
#[inline]
pub(super) fn word_of(bits: u128, index: u32) -> u32 {
    (bits >> (index * u32::BITS)) as u32
}
