//! Accesses through a bridge that has the checked commands.

use hsc_regmap::code::IDENTITY;
use hsc_regmap::uart::{READ_CHECKED, WRITE_CHECKED};

use super::line::Line;
use super::{ByteLink, UartError, plain};
use crate::transport::confirm::Unchecked;

/// The checksum of some bytes, as the word that they are followed by on the line.
fn checksum(bytes: &[u8]) -> u32 {
    (!crc32fast::hash(bytes)).swap_bytes()
}

/// Asks the bridge whether it has the checked commands, and neither writes nor waits.
///
/// To such a bridge the question is a write with wrong checksums, which it refuses. To any other it
/// is eight unknown commands and a fence.
pub(super) fn is_offered(line: &mut Line<impl ByteLink>) -> Result<bool, UartError> {
    const WORDS: usize = 6;
    let (mut question, fence) =
        (line.request(WRITE_CHECKED, WORDS, 0, &[]), plain::fence_request(line));
    question.extend(vec![0xff; 8 * WORDS - fence.len()]);
    question.extend(fence);
    // Twice, because a damaged first byte gets the other bridge's answer.
    for _ in 0..2 {
        match line.ask(&question, 1)?[0] {
            IDENTITY => {}
            answer if answer == checksum(&question) => return Ok(true),
            other => return Err(UartError::Identity(other)),
        }
    }
    Ok(false)
}

/// The checksum covers the request too, so words from another address fail it.
pub(super) fn read(
    line: &mut Line<impl ByteLink>,
    offset: u32,
    count: usize,
) -> Result<Vec<u32>, UartError> {
    let mut words = line.ask(&line.request(READ_CHECKED, count, offset, &[]), count + 1)?;
    let sum = words.pop();
    let whole = sum == Some(checksum(&line.request(READ_CHECKED, count, offset, &words)));
    if whole { Ok(words) } else { Err(line.damaged()) }
}

pub(super) fn write(
    line: &mut Line<impl ByteLink>,
    offset: u32,
    word: u32,
) -> Result<(), UartError> {
    let mut bytes = line.request(WRITE_CHECKED, 1, offset, &[word]);
    bytes.extend(checksum(&bytes).to_be_bytes());
    if line.ask(&bytes, 1)? == [0] { Ok(()) } else { Err(line.damaged()) }
}
