//! Turns millions of rows into text.

use std::ops::Range;

use hsc_host::ByteAddress;
use rayon::prelude::*;

use crate::histogram::MANY;

/// The rows of a piece, whose text stays in a core's own cache.
const PIECE: usize = 2048;
/// The pieces that are formatted while as many are written.
const ROUND: usize = 16;

/// Formats so many rows in pieces, on every core, and gives `write` the pieces in order.
pub(super) fn in_pieces<E>(
    rows: usize,
    format: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
    mut write: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let piece = |first: usize, text: &mut Vec<u8>| {
        // Its length changes with every cell, so it must share no cache line with its neighbours'.
        let mut own = std::mem::take(text);
        own.clear();
        format(first..rows.min(first + PIECE), &mut own);
        *text = own;
    };
    if rows < MANY {
        let mut text = Vec::new();
        return (0..rows).step_by(PIECE).try_for_each(|first| {
            piece(first, &mut text);
            write(&text)
        });
    }
    let (mut ready, mut next) = (Vec::<Vec<u8>>::new(), Vec::new());
    for first in (0..rows).step_by(ROUND * PIECE) {
        next.resize_with((rows - first).div_ceil(PIECE).min(ROUND), Vec::new);
        rayon::in_place_scope(|scope| {
            let pieces = next.par_iter_mut().enumerate();
            scope.spawn(|_| pieces.for_each(|(index, text)| piece(first + index * PIECE, text)));
            ready.iter().try_for_each(|text| write(text))
        })?;
        std::mem::swap(&mut ready, &mut next);
    }
    ready.iter().try_for_each(|text| write(text))
}

/// Adds a number's digits. `write!` takes several times as long.
#[inline(always)]
pub(super) fn push_number(text: &mut Vec<u8>, number: u64) {
    match number {
        ..10 => text.push(b'0' + number as u8),
        _ => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Adds an address as it is displayed.
#[inline(always)]
pub(super) fn push_address(text: &mut Vec<u8>, address: ByteAddress) {
    let zeros = (address.get() | 1).leading_zeros() / 4;
    let bytes = (address.get() << (4 * zeros)).to_be_bytes();
    let digits =
        bytes.map(|byte| [byte >> 4, byte & 15].map(|it| b"0123456789abcdef"[it as usize]));
    // A copy of a known length needs no call.
    text.extend_from_slice(b"0x");
    text.extend_from_slice(digits.as_flattened());
    text.truncate(text.len() - zeros as usize);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_addresses_of_every_width_are_as_they_are_displayed() {
        let shifted =
            (0..64).flat_map(|bits| [1, 0xfedc_ba98_7654_3210u64 >> 1].map(|it| it >> bits));
        for number in shifted.chain([9, 10, u64::MAX]) {
            let mut text = Vec::new();
            push_number(&mut text, number);
            push_address(&mut text, ByteAddress::new(number));
            assert_eq!(text, format!("{number}{number:#x}").as_bytes());
        }
    }

    #[test]
    fn every_row_is_written_once_and_in_order() {
        for rows in [0, 1, PIECE, MANY - 1, MANY, 2 * ROUND * PIECE, 3 * ROUND * PIECE + 1] {
            let bytes = |part: Range<usize>| part.flat_map(usize::to_le_bytes);
            let mut all = Vec::new();
            let write = |text: &[u8]| std::io::Write::write_all(&mut all, text);
            in_pieces(rows, |part, text| text.extend(bytes(part)), write).unwrap();
            assert!(all.into_iter().eq(bytes(0..rows)), "{rows} rows");
        }
    }
}
