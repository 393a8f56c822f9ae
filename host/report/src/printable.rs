//! Keeps users' text from acting on a terminal.

/// Text from a user's file, without the characters that would command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
