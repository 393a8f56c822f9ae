//! FST's numbers and compression. Every length is checked, and `None` means damage.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};

const LONGEST_TEXT: usize = 64 << 10;

/// The bytes that are still to be read.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn fixed(&mut self) -> Option<u64> {
        Some(u64::from_be_bytes(self.take(8)?.try_into().ok()?))
    }

    /// Unsigned LEB128.
    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
        None
    }

    /// Signed LEB128.
    pub fn signed(&mut self) -> Option<i64> {
        let before = self.0.len();
        let value = self.number()? as i64;
        let unused = 64_usize.saturating_sub(7 * (before - self.0.len()));
        Some(value << unused >> unused)
    }

    /// Text that ends in a zero byte.
    pub fn text(&mut self) -> Option<Cow<'a, str>> {
        let text = self.take(memchr::memchr(0, self.0)?)?;
        self.byte()?;
        // What is cut here is still too long for a path, and is refused as that.
        Some(String::from_utf8_lossy(&text[..text.len().min(LONGEST_TEXT)]))
    }
}

#[derive(Clone, Copy)]
pub enum Packing {
    Zlib,
    /// Zlib, unless that saved nothing.
    ZlibOrPlain,
    Gzip,
    Lz4,
    FastLz,
}

impl Packing {
    pub fn unpack(self, packed: &[u8], length: u64) -> Option<Vec<u8>> {
        // None of the methods packs better than this, so a false length allocates little.
        if length > 1100 * packed.len() as u64 {
            return None;
        }
        let mut plain = Vec::new();
        if matches!(self, Self::Zlib | Self::ZlibOrPlain | Self::Gzip) {
            plain.reserve_exact(length as usize + 1);
        }
        match self {
            Self::ZlibOrPlain if packed.len() as u64 == length => plain = packed.to_vec(),
            Self::Zlib | Self::ZlibOrPlain => {
                ZlibDecoder::new(packed).take(length + 1).read_to_end(&mut plain).ok()?;
            }
            Self::Gzip => {
                GzDecoder::new(packed).take(length + 1).read_to_end(&mut plain).ok()?;
            }
            Self::Lz4 => plain = lz4_flex::block::decompress(packed, length as usize).ok()?,
            Self::FastLz => plain = fast_lz(packed, length as usize)?,
        }
        (plain.len() as u64 == length).then_some(plain)
    }
}

/// FastLZ, levels 1 and 2: runs of literal bytes, and copies of earlier output.
fn fast_lz(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let (mut input, mut plain) = (Bytes(packed), Vec::new());
    let first = input.byte()?;
    let second_level = first >> 5 == 1;
    let mut next = Some(first & 31);
    while let Some(control) = next {
        let (kind, low) = (usize::from(control >> 5), usize::from(control & 31));
        if kind == 0 {
            plain.extend_from_slice(input.take(low + 1)?);
        } else {
            let (mut count, mut goes_on) = (kind + 2, kind == 7);
            while goes_on {
                let more = input.byte()?;
                count += usize::from(more);
                goes_on = second_level && more == 255;
            }
            let mut distance = low << 8 | usize::from(input.byte()?);
            if second_level && distance == 0x1fff {
                distance += usize::from(u16::from_be_bytes([input.byte()?, input.byte()?]));
            }
            let start = plain.len().checked_sub(distance + 1)?;
            if plain.len() + count > length {
                return None;
            }
            (start..start + count).for_each(|index| plain.push(plain[index]));
        }
        next = input.byte();
    }
    Some(plain)
}
