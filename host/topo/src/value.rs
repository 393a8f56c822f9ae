//! Lists of numbers, as people write them.

use hsc_host::text::excerpt;

/// Some text or some numbers are not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{given}` is not {wanted}")]
pub struct ValueError {
    given: String,
    wanted: String,
}

impl ValueError {
    pub(super) fn new(given: &str, wanted: impl Into<String>) -> Self {
        Self { given: excerpt(given.trim().as_bytes()), wanted: wanted.into() }
    }
}

/// The words between commas, semicolons or spaces, without brackets and quotes.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;|()[]\"'".contains(letter);
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The numbers of a list such as `(1, 2, 3)`.
pub(super) fn numbers<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    words(text).map(|word| word.parse().ok()).collect()
}

/// The numbers of a size such as `2x3x2`.
pub(super) fn lengths(text: &str) -> Option<Vec<u32>> {
    text.split(['x', 'X', '×']).map(|length| length.trim().parse().ok()).collect()
}

pub(super) fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}
