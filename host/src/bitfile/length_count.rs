//! The length that an XC2000, XC3000 or XC4000 stream gives in its first bits.

use super::Fault;

/// The count is of clocks, and tools differ by a few in how many closing ones they write.
const SLACK: u64 = 8;

/// The count, if the stream starts with ones, `0010`, 24 bits of count and `1111`.
pub fn read(stream: &[u8]) -> Option<u64> {
    let bit = |index: usize| Some(u64::from(stream.get(index / 8)? >> (7 - index % 8) & 1));
    let ones = (0..=32).find(|&index| bit(index) == Some(0)).filter(|&ones| ones >= 8)?;
    let word = (ones..ones + 32).try_fold(0, |word, index| Some(word << 1 | bit(index)?))?;
    (word & 0xf000_000f == 0x2000_000f).then_some(word >> 4 & 0xff_ffff)
}

/// Refuses a stream that is clearly shorter than its count.
pub fn check(stream: &[u8], found: u64) -> Result<(), Fault> {
    match read(stream) {
        Some(declared) if found + SLACK < declared => {
            Err(Fault::CutShort { by: "the stream's length count", declared, found })
        }
        _ => Ok(()),
    }
}
