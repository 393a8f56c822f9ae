//! The value of digits whose place is known, and which have been checked.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u64x2};

use super::window::{LONGEST, OVERREAD, Window};

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub start: u8,
    pub length: u8,
}

impl Number {
    pub const HEX_DIGITS: usize = 16;
    pub const DECIMAL_DIGITS: usize = 19;
    pub const ID_DIGITS: usize = 4;

    #[inline(always)]
    fn bytes<const N: usize>(self, window: &Window) -> &[u8; N] {
        // The remainder changes nothing, but shows the compiler that no bound needs checking.
        window[usize::from(self.start) % LONGEST..].first_chunk().expect("N is at most OVERREAD")
    }

    #[inline(always)]
    pub fn starts_with_zero(self, window: &Window) -> bool {
        self.bytes(window) == b"0"
    }

    /// Exactly one.
    #[inline(always)]
    pub fn digit(self, window: &Window) -> u8 {
        self.bytes::<1>(window)[0] & 0x0f
    }

    /// From one digit to [`HEX_DIGITS`](Self::HEX_DIGITS).
    #[inline(always)]
    pub fn hex<S: Simd>(self, simd: S, window: &Window) -> u64 {
        let bytes = u8x16::load_array_ref(simd, self.bytes(window));
        let nibbles = bytes.simd_gt(b'9').select(bytes + 9, bytes) & 0x0f;
        let pairs: u16x8<S> = nibbles.bitcast();
        let packed = if cfg!(target_endian = "little") {
            pairs << 4 | pairs >> 8
        } else {
            pairs >> 4 | pairs
        };
        let words: u64x2<S> = packed.narrow(packed).bitcast();
        u64::from_be(words[0]) >> (64 - 4 * self.length)
    }

    /// From no digit to [`DECIMAL_DIGITS`](Self::DECIMAL_DIGITS).
    #[inline(always)]
    pub fn decimal(self, window: &Window) -> u64 {
        const POWERS: [u64; 9] =
            [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        let (mut value, mut left) = (0, usize::from(self.length));
        for &word in self.bytes::<OVERREAD>(window).as_chunks().0 {
            if left == 0 {
                break;
            }
            let length = left.min(8);
            // The shift drops what follows the digits, and puts zeros before them.
            let digits = (u64::from_le_bytes(word) & 0x0f0f_0f0f_0f0f_0f0f) << (64 - 8 * length);
            let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            value = value * POWERS[length] + (fours & 0xffff) * 10_000 + (fours >> 32);
            left -= length;
        }
        value
    }

    /// From no digit to [`ID_DIGITS`](Self::ID_DIGITS).
    #[inline(always)]
    pub fn id(self, window: &Window) -> u16 {
        let word = u64::from(u32::from_le_bytes(*self.bytes(window)) & 0x0f0f_0f0f);
        let digits = word << (32 - 8 * self.length) & 0xffff_ffff;
        let pairs = (digits * (10 << 8 | 1)) >> 8 & 0x00ff_00ff;
        ((pairs * (100 << 16 | 1)) >> 16) as u16
    }
}
