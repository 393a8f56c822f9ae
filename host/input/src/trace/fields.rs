//! The fields of one CSV line, lent out without copying.

use hsc_host::text;

use super::error::TraceFault;

/// Each field without its quotes and the white space around it. Doubled quotes stay doubled:
/// no column that is read can hold one.
pub(super) struct Fields<'a> {
    rest: Option<&'a [u8]>,
    separator: u8,
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(line: &'a [u8], separator: u8) -> Self {
        Self { rest: Some(line), separator }
    }

    #[inline]
    fn take_to_separator(&mut self, text: &'a [u8]) -> &'a [u8] {
        let end = text.iter().position(|&byte| byte == self.separator);
        self.rest = end.map(|end| &text[end + 1..]);
        text[..end.unwrap_or(text.len())].trim_ascii()
    }

    fn take_quoted(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let inside = &text.trim_ascii_start()[1..];
        let mut end = memchr::memchr(b'"', inside)?;
        while inside.get(end + 1) == Some(&b'"') {
            end += 2 + memchr::memchr(b'"', &inside[end + 2..])?;
        }
        self.take_to_separator(&inside[end + 1..]).is_empty().then(|| inside[..end].trim_ascii())
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<&'a [u8], TraceFault>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.rest?;
        let field = self.take_to_separator(text);
        if !field.starts_with(b"\"") {
            return Some(Ok(field));
        }
        Some(self.take_quoted(text).ok_or_else(|| {
            self.rest = None;
            TraceFault::Quote(text::excerpt(text.trim_ascii()))
        }))
    }
}
