//! What the parsers of HSC's crates share.

use std::io::Read;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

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

/// What [`decoded`] gives.
pub type Decoded<R> = DecodeReaderBytes<R, Vec<u8>>;

/// A stream without its byte-order mark, and in UTF-8 if the mark was UTF-16's. A stream that has
/// no mark passes unchanged.
pub fn decoded<R: Read>(input: R) -> Decoded<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// The text of a whole file. What cannot be decoded becomes U+FFFD, which does no harm in a comment.
pub(crate) fn whole(bytes: &[u8]) -> String {
    let mut text = Vec::with_capacity(bytes.len());
    decoded(bytes).read_to_end(&mut text).expect("a slice can be read");
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// A small text file as an editor saved it, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> String {
    whole(bytes).trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Text from a user's file, without the characters that would command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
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
