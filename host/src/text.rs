//! What the parsers of HSC's crates share.

const NOT_A_DIGIT: u8 = 0xff;

/// A table, because the branches of a range test are unpredictable on hex addresses.
const DIGITS: [u8; 256] = {
    let mut table = [NOT_A_DIGIT; 256];
    let mut byte = 0;
    while byte < table.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        }
        byte += 1;
    }
    table
};

#[inline]
fn digits<const RADIX: u64>(text: &[u8]) -> Option<u64> {
    if text.is_empty() {
        return None;
    }
    text.iter().try_fold(0u64, |value, &byte| {
        let digit = u64::from(DIGITS[usize::from(byte)]);
        if digit < RADIX { value.checked_mul(RADIX)?.checked_add(digit) } else { None }
    })
}

/// The value of hex digits, with or without `0x`, if it fits 64 bits.
#[inline]
pub fn hex(text: &[u8]) -> Option<u64> {
    match text {
        [b'0', b'x' | b'X', rest @ ..] => digits::<16>(rest),
        _ => digits::<16>(text),
    }
}

/// The value of `0x` hex or of decimal digits, if it fits 64 bits.
#[inline]
pub fn number(text: &[u8]) -> Option<u64> {
    match text {
        [b'0', b'x' | b'X', rest @ ..] => digits::<16>(rest),
        _ => digits::<10>(text),
    }
}

/// A small text file as an editor saved it, in UTF-8 or UTF-16, with `\n` for every line end.
///
/// What cannot be decoded becomes U+FFFD, which does no harm in a comment.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let cut_off = odd.iter().map(|_| char::REPLACEMENT_CHARACTER as u16);
        String::from_utf16_lossy(
            &pairs.iter().copied().map(unit).chain(cut_off).collect::<Vec<_>>(),
        )
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The start of a piece of input, made safe to print in a message.
#[cold]
pub fn excerpt(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::new();
    for character in String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).chars() {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if text.len() > LONGEST {
        shown.push_str("...");
    }
    shown
}
