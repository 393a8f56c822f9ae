//! Keeps text from a file from commanding the terminal.

use std::io::{self, Write};

/// Spells out every control character but a line feed and a tab, as `\u001b`.
///
/// That is JSON's spelling too, so a string in JSON keeps its value.
pub struct Harmless<W>(pub W);

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // With no early exit this scan is vectorised, and most text needs no other.
        if !bytes.iter().fold(false, |found, &byte| found | may_start_a_command(byte)) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut shown = Vec::new();
        for character in String::from_utf8_lossy(bytes).chars() {
            match character.is_control() && !matches!(character, '\n' | '\t') {
                true => write!(shown, "\\u{:04x}", u32::from(character))?,
                false => write!(shown, "{character}")?,
            }
        }
        self.0.write_all(&shown).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// In UTF-8, the controls from U+0080 to U+009F start with 0xc2.
fn may_start_a_command(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0x7f) | (byte == 0xc2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out_as_in_json_and_other_text_stays() {
        let mut out = Harmless(Vec::new());
        write!(out, "\x1b[2J\r\x7f\u{9b}\0 5 µs\t█\n").unwrap();
        assert_eq!(out.0, "\\u001b[2J\\u000d\\u007f\\u009b\\u0000 5 µs\t█\n".as_bytes());
    }
}
