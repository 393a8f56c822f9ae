//! The pieces that lines of several formats are made of.

use hsc_host::{TransactionType, text};

/// What stands between white space.
#[inline]
pub(super) fn words(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

#[inline]
pub(super) fn is_any(word: &[u8], names: &[&str]) -> bool {
    names.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(word))
}

pub(super) fn contains(text: &[u8], part: &str) -> bool {
    text.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

/// The value of decimal digits, without `0x`.
#[inline]
pub(super) fn decimal(word: &[u8]) -> Option<u64> {
    text::number(word).filter(|_| word.iter().all(u8::is_ascii_digit))
}

/// Whether so many hex digits fit 64 bits, whatever they are.
pub(super) fn fits_as_hex(word: &[u8]) -> bool {
    matches!(word, [b'0', b'x' | b'X', digits @ ..] | digits if digits.len() <= 16)
}

/// A read, a write or a fetch, by a name that tools give it.
#[inline]
pub(super) fn operation(word: &[u8]) -> Option<TransactionType> {
    if is_any(word, &["r", "read", "ld", "load", "rd", "l", "p_mem_rd", "p_lock_rd"]) {
        Some(TransactionType::READ)
    } else if is_any(
        word,
        &["w", "write", "st", "store", "wr", "s", "p_mem_wr", "p_lock_wr", "boff"],
    ) {
        Some(TransactionType::WRITE)
    } else if is_any(word, &["ifetch", "p_fetch"]) {
        Some(TransactionType::FETCH)
    } else {
        None
    }
}

/// A number that may have a fraction, times ten to the power of `places`, rounded down.
#[inline]
pub(super) fn fixed_point(number: &[u8], places: u32) -> Option<u64> {
    let mut parts = number.splitn(2, |byte| matches!(byte, b'.' | b','));
    let whole = text::number(parts.next()?)?;
    let fraction = parts.next().unwrap_or_default();
    if !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    (0..places as usize).try_fold(whole, |value, place| {
        value
            .checked_mul(10)?
            .checked_add(fraction.get(place).map_or(0, |digit| digit - b'0').into())
    })
}
