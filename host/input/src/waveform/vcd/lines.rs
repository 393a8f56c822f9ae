//! Finds the tail of each line with vector instructions.
//!
//! The tail of `b0101 code` starts at its space, and that of any other line is all of it. So a tail
//! is short, recurs, and tells on its own which net the line is for.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

const BLOCK: usize = u64::BITS as usize;
/// So much text is searched at once. It stays in the nearest cache until its tails are looked at.
pub const SEGMENT: usize = 4096;
/// The bytes that may be read past a text's end.
pub const PADDING: usize = SEGMENT + size_of::<u64>();

/// A segment, and enough after it that a number can be loaded from any of its bytes.
pub type Segment = [u8; PADDING];

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// Goes through a text segment by segment.
pub struct Tails {
    /// Where in the segment each starts. What follows the last is scrap.
    starts: [u16; SEGMENT + BLOCK],
    /// 1 if the next block starts a line.
    starts_line: u64,
    /// The next block starts amid a vector's digits, or just after them.
    is_in_vector: bool,
}

impl Tails {
    pub fn new() -> Self {
        Self { starts: [0; _], starts_line: 1, is_in_vector: false }
    }

    /// One for each line, in the first `length` bytes of the next segment. There are none if a line
    /// starts with a space, and so looks like a vector's tail.
    #[inline(always)]
    pub fn find(&mut self, simd: impl Simd, segment: &Segment, length: usize) -> Option<&[u16]> {
        let (mut count, mut indented) = (0, 0);
        let (mut starts_line, mut is_in_vector) = (self.starts_line, self.is_in_vector);
        let blocks = &segment.as_chunks().0[..length.div_ceil(BLOCK)];
        for (block, start) in blocks.iter().zip((0..).step_by(BLOCK)) {
            let inside = u64::MAX >> BLOCK.saturating_sub(length - start);
            let bytes = u8x64::load_array_ref(simd, block);
            let newlines = bytes.simd_eq(b'\n').to_bitmask();
            let spaces = bytes.simd_le(b' ').to_bitmask();
            let firsts = (newlines << 1 | starts_line) & inside;
            starts_line = newlines >> (BLOCK - 1);
            indented |= firsts & bytes.simd_eq(b' ').to_bitmask();
            let vectors = firsts & bytes.simd_eq(b'b').to_bitmask();
            // The carry from a vector's first byte runs through its digits and stops at a space.
            let sum;
            (sum, is_in_vector) = (!spaces).carrying_add(vectors, is_in_vector);
            let mut tails = firsts ^ vectors | sum & spaces;

            // Eight at a time, whether there are so many or not, since a branch costs more.
            let mut place = count;
            count += tails.count_ones() as usize;
            loop {
                for entry in &mut self.starts[place..place + 8] {
                    *entry = (start as u32 + tails.trailing_zeros()) as u16;
                    tails &= tails.wrapping_sub(1);
                }
                if tails == 0 {
                    break;
                }
                place += 8;
            }
        }
        (self.starts_line, self.is_in_vector) = (starts_line, is_in_vector);
        (indented == 0).then(|| &self.starts[..count])
    }
}

/// The tail at the start of these bytes with its newline, as a number. A longer tail, or one with
/// unusual bytes, gives a number that no [whole](is_whole) key has.
#[inline(always)]
pub fn key(bytes: [u8; 8]) -> u64 {
    let bytes = u64::from_le_bytes(bytes);
    let ends =
        bytes.wrapping_sub(u64::from_le_bytes([b'\n' + 1; 8])) & u64::from_le_bytes([0x80; 8]);
    bytes & (ends ^ ends.wrapping_sub(1))
}

/// Whether a key stands for all of its tail.
#[inline(always)]
pub fn is_whole(key: u64) -> bool {
    key.to_le_bytes().contains(&b'\n')
}
