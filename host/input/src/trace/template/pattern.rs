//! A line, looked at with vector instructions. `BLOCKS` is how many vectors cover it.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::window::{BLOCK, LONGEST, Window};

const LETTERS: u8 = 6;

/// What each byte of a line may be.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Pattern([Allowed; LONGEST / BLOCK]);

/// A byte lies from `least` to `least + span`, or is among the first `letters` of the alphabet.
#[derive(Clone)]
struct Allowed {
    least: [u8; BLOCK],
    span: [u8; BLOCK],
    letters: [u8; BLOCK],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Fixed(u8),
    Hex,
    Decimal,
}

impl Pattern {
    /// Anything may follow the line.
    pub fn new(line: &[Place]) -> Self {
        let anything =
            || Allowed { least: [0; BLOCK], span: [u8::MAX; BLOCK], letters: [0; BLOCK] };
        let mut blocks = std::array::from_fn(|_| anything());
        for (block, places) in blocks.iter_mut().zip(line.chunks(BLOCK)) {
            for (lane, place) in places.iter().enumerate() {
                (block.least[lane], block.span[lane], block.letters[lane]) = match *place {
                    Place::Fixed(byte) => (byte, 0, 0),
                    Place::Hex => (b'0', 9, LETTERS),
                    Place::Decimal => (b'0', 9, 0),
                };
            }
        }
        Self(blocks)
    }

    #[inline(always)]
    pub fn fits<const BLOCKS: usize>(&self, simd: impl Simd, window: &Window) -> bool {
        let mut fits = true;
        for (bytes, allowed) in window.as_chunks().0[..BLOCKS].iter().zip(&self.0) {
            let bytes = u8x32::load_array_ref(simd, bytes);
            let in_range = (bytes - u8x32::load_array_ref(simd, &allowed.least))
                .simd_le(u8x32::load_array_ref(simd, &allowed.span));
            let is_letter = letter(bytes).simd_lt(u8x32::load_array_ref(simd, &allowed.letters));
            fits &= (in_range | is_letter).all_true();
        }
        fits
    }
}

/// The first line's length with its line end, and a hash of it to which every hex digit is alike.
#[inline(always)]
pub(super) fn measure<const BLOCKS: usize>(
    simd: impl Simd,
    window: &Window,
    line_end: u8,
) -> Option<(usize, u64)> {
    let (mut length, mut key, mut open) = (0, 0u64, u32::MAX);
    for bytes in &window.as_chunks().0[..BLOCKS] {
        let bytes = u8x32::load_array_ref(simd, bytes);
        let ends = bytes.simd_eq(line_end).to_bitmask() as u32;
        let inside = (ends ^ ends.wrapping_sub(1)) & open;
        let hex = ((bytes - b'0').simd_le(9) | letter(bytes).simd_lt(LETTERS)).to_bitmask() as u32;
        // Two bits of every other byte, which tell R from W, and L from S and M.
        let low = (bytes & 1).simd_eq(1).to_bitmask() as u32;
        let high = (bytes & 2).simd_eq(2).to_bitmask() as u32;
        let others = inside & !hex;
        let planes = u64::from(low & others) << BLOCK | u64::from(high & others);
        let mixed = planes ^ u64::from(others).wrapping_mul(0x2545_f491_4f6c_dd1d);
        key = (key.rotate_left(23) ^ mixed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        length += inside.count_ones() as usize;
        open = if ends == 0 { open } else { 0 };
    }
    (open == 0).then_some((length, key))
}

/// A letter's place in the alphabet, from 0, in either case.
#[inline(always)]
fn letter<S: Simd>(bytes: u8x32<S>) -> u8x32<S> {
    (bytes | 0x20) - b'a'
}
