//! Addresses. The hardware counts 32-bit words; people and files count bytes.

use std::fmt;

/// An address in bytes. It prints as `0x` and hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteAddress(u64);

/// An address in 32-bit words, of at most 62 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordAddress(u64);

impl ByteAddress {
    /// The address of this byte.
    #[inline]
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    /// The address as a number.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The word that holds this byte.
    #[inline]
    pub const fn to_word(self) -> WordAddress {
        WordAddress(self.0 / WordAddress::BYTES)
    }
}

impl WordAddress {
    /// The bytes of a word.
    pub const BYTES: u64 = 4;

    /// The address of this word.
    ///
    /// # Panics
    ///
    /// If it has more than 62 bits, so that no byte address leads to it.
    #[inline]
    pub const fn new(words: u64) -> Self {
        assert!(words <= u64::MAX / Self::BYTES, "a word address has at most 62 bits");
        Self(words)
    }

    /// The address as a number.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The word's first byte.
    #[inline]
    pub const fn to_bytes(self) -> ByteAddress {
        ByteAddress(self.0 * Self::BYTES)
    }
}

impl fmt::Display for ByteAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}
