//! Control characters in what the user's files hold, or are called.

use crate::shell::Shell;

const NAME: &str = "a\x1b]0;title\x07\u{9b}2J.csv";

fn assert_harmless(text: &str) {
    assert!(text.contains("title"), "{text:?}");
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

#[test]
fn neither_an_error_nor_a_result_commands_the_terminal() {
    let shell = Shell::with_file(NAME, "address,type\n0x1000,read\n");
    assert_harmless(&shell.refusal(1, &format!("report {NAME}")));
    assert_harmless(&shell.hsc(&format!("record --device sim:{NAME} -o {NAME}.hsc")));
}
