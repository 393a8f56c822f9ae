//! What reports say beside their numbers, and what they keep from the terminal.

use std::fs;

use hsc_analysis::Sizing;
use hsc_host::TypeMask;

use crate::epochs::Script;
use crate::shell::Shell;

const WARNING: &str = "shares may be skewed";

#[test]
fn shares_carry_a_warning_in_every_form_unless_they_are_exact() {
    let shell = Shell::with_file("ring.hex", "02070002 00000400\n");
    fs::write(shell.path("p.c"), "int main(void) { return 0; }").unwrap();
    shell.tool("gcc", &["-no-pie", "-o", "p", "p.c"]);
    shell.hsc("unpack ring.hex --lost 0 -o whole");
    for (option, warnings) in [("--lost 0", 0), ("--lost 5", 1), ("", 1)] {
        shell.hsc(&format!("unpack ring.hex {option} -o c"));
        for call in ["report c", "report c --json", "diff whole c", "diff c whole --json"] {
            assert_eq!(shell.hsc(call).matches(WARNING).count(), warnings, "{call} {option}");
        }
        // The symbols have shares of their own.
        let text = shell.hsc("report c --elf p --html page");
        for text in [text, fs::read_to_string(shell.path("page")).unwrap()] {
            assert_eq!(text.matches(WARNING).count(), 2 * warnings);
        }
    }
}

#[test]
fn control_characters_in_notes_and_names_are_not_printed() {
    let name = "a\u{1b}[2J\u{9b}\u{7f}b";
    let script = || {
        let mut script = Script::new([(0, 0, 0x1000)]);
        script.facts.notes.push(name.into());
        script
    };
    let shell = Shell::with_file(name, script().measure("none", None).1);
    let mut sizing = Vec::new();
    Sizing::measure(&mut script(), TypeMask::ALL, true, None)
        .unwrap()
        .write_text(&mut sizing)
        .unwrap();
    let calls = [format!("report {name}"), format!("diff {name} {name}")];
    let printed =
        calls.iter().flat_map(|call| [shell.hsc(call), shell.hsc(&format!("{call} --json"))]);
    for text in printed.chain([String::from_utf8(sizing).unwrap()]) {
        assert!(
            text.contains("[2J") && !text.replace('\n', "").contains(char::is_control),
            "{text:?}"
        );
    }
    assert_eq!(shell.json(&calls[0])["notes"][0], name);
}
