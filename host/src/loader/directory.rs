//! How two images share the RAM.
//!
//! The RAM starts with an entry of 16 words for each slot: a mark, the image's length in bytes, its
//! CRC-32, 48 bytes of name, and the CRC-32 of those 15 words. Slot 0's image follows them, and
//! slot 1's ends with the RAM, so either can be replaced while the other stays.

use std::fmt;

/// "HSCI".
const MARK: u32 = 0x4853_4349;
const NAME_BYTES: usize = 48;
pub(super) const ENTRY_WORDS: usize = 4 + NAME_BYTES / 4;
const ENTRY_BYTES: u32 = 4 * ENTRY_WORDS as u32;
pub(super) const DIRECTORY_BYTES: u32 = 2 * ENTRY_BYTES;

/// One of the two places for an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Slot 0.
    First = 0,
    /// Slot 1.
    Second = 1,
}

impl Slot {
    /// Both, in order.
    pub const ALL: [Self; 2] = [Self::First, Self::Second];

    pub(super) const fn entry_address(self) -> u32 {
        self as u32 * ENTRY_BYTES
    }

    pub(super) const fn image_address(self, bytes: u32, ram_bytes: u32) -> u32 {
        match self {
            Self::First => DIRECTORY_BYTES,
            Self::Second => ram_bytes - bytes.next_multiple_of(4),
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "slot {}", *self as u8)
    }
}

/// An image to store.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    pub(super) name: &'a str,
    pub(super) bytes: &'a [u8],
}

impl<'a> Image<'a> {
    /// The bytes as they are sent, under a name of which the directory keeps 48 bytes.
    pub const fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes }
    }
}

/// What the directory says of a stored image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The name that it was stored under.
    pub name: String,
    /// Its length.
    pub bytes: u32,
    /// The CRC-32 of its bytes, as gzip computes it.
    pub checksum: u32,
}

impl Entry {
    pub(super) fn of(image: Image) -> Self {
        let fits = |&(at, letter): &(usize, char)| at + letter.len_utf8() <= NAME_BYTES;
        Self {
            name: image.name.char_indices().take_while(fits).map(|(_, letter)| letter).collect(),
            bytes: image.bytes.len() as u32,
            checksum: crc32fast::hash(image.bytes),
        }
    }

    pub(super) fn pack(&self) -> Vec<u32> {
        let mut name = self.name.clone().into_bytes();
        name.resize(NAME_BYTES, 0);
        let mut words = [vec![MARK, self.bytes, self.checksum], to_words(&name)].concat();
        words.push(crc32fast::hash(&to_bytes(&words)));
        words
    }

    /// `None` for whatever else the RAM may hold after power-up.
    pub(super) fn unpack(words: &[u32], ram_bytes: u32) -> Option<Self> {
        let &[MARK, bytes, checksum, ref name @ .., seal] = words else { return None };
        let sealed = crc32fast::hash(&to_bytes(&words[..words.len() - 1])) == seal;
        let name = String::from_utf8_lossy(&to_bytes(name)).replace(char::is_control, "");
        let fits = (1..=ram_bytes - DIRECTORY_BYTES).contains(&bytes);
        (sealed && fits).then_some(Self { name, bytes, checksum })
    }
}

/// The first byte is the lowest, and ones fill the last word.
pub(crate) fn to_words(bytes: &[u8]) -> Vec<u32> {
    let word =
        |bytes: &[u8]| bytes.iter().rfold(u32::MAX, |word, &byte| word << 8 | u32::from(byte));
    bytes.chunks(4).map(word).collect()
}

pub(super) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
