//! Help, completions and man pages.

use std::fs;

use crate::shell::Shell;

/// The commands at and below `path` that have no commands of their own, each with its help.
pub fn leaves(shell: &Shell, path: &str) -> Vec<(String, String)> {
    let help = shell.hsc(&format!("{path} --help"));
    let Some((_, rest)) = help.split_once("\nCommands:\n") else {
        return vec![(path.trim().to_owned(), help)];
    };
    let rows =
        rest.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = rows.filter_map(|row| row.split_whitespace().next()).filter(|name| *name != "help");
    names.flat_map(|name| leaves(shell, &format!("{path} {name}"))).collect()
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let shell = Shell::new();
    shell.hsc("man -o pages");
    let script = shell.hsc("completions bash");
    let commands = leaves(&shell, "");
    assert!(commands.len() > 8);
    for (command, help) in commands {
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("hsc {command}")), "hsc {command} has no example");
        let page = shell.path(&format!("pages/hsc-{}.1", command.replace(' ', "-")));
        assert!(fs::read_to_string(page).unwrap().contains(".SH OPTIONS"), "{command}");
        assert!(script.contains(command.rsplit(' ').next().unwrap()));
    }
    fs::write(shell.path("hsc.bash"), script).unwrap();
    let complete = "source hsc.bash; COMP_WORDS=(hsc run --gran); COMP_CWORD=2; \
                    _hsc hsc --gran run; echo ${COMPREPLY[@]}";
    assert_eq!(shell.tool("bash", &["-c", complete]), "--granularity\n");
}
