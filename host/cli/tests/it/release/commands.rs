//! Commands, options, their values and their defaults.

use std::collections::BTreeSet;

use super::kept;
use crate::help::leaves;
use crate::shell::Shell;

/// What the help says of each argument of a command, on one line.
fn arguments(shell: &Shell, command: &str) -> Vec<String> {
    let help = shell.hsc(&format!("{command} -h"));
    let body = help.split("\nExample").next().unwrap().lines().filter(|line| line.starts_with(' '));
    let mut arguments: Vec<String> = Vec::new();
    for line in body {
        let is_first = !line.starts_with("       ") && line.trim().starts_with(['-', '<', '[']);
        match arguments.last_mut() {
            _ if is_first => arguments.push(format!("{}  ", line.trim())),
            Some(last) => {
                *last = format!("{} {}", last.strip_suffix("  ").unwrap_or(last), line.trim())
            }
            None => {}
        }
    }
    arguments
}

fn surface(shell: &Shell) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for (command, help) in leaves(shell, "") {
        let mut add = |fact: String| lines.insert(format!("{command}: {fact}"));
        let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
        let needed = usage.split(' ').filter(|word| word.starts_with(['-', '<'])).count();
        for enough in needed..=needed.max(4) {
            add(format!("needs at most {enough} words"));
        }
        let mut positions = 1..;
        for argument in arguments(shell, &command) {
            let spelled = argument.split("  ").next().unwrap();
            let mut words = spelled.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
            let mut name = String::new();
            while let Some(flag) = words.next_if(|word| word.starts_with('-')) {
                name = flag.to_owned();
                add(name.clone());
            }
            match words.next().filter(|word| word.starts_with(['<', '['])) {
                _ if name.is_empty() => {
                    name = format!("argument {}", positions.next().unwrap());
                    add(name.clone())
                }
                Some(_) => add(format!("{name} takes a value")),
                None => add(format!("{name} stands alone")),
            };
            let bracket = |label| Some(argument.split_once(label)?.1.split_once(']')?.0);
            for value in bracket("[possible values: ").into_iter().flat_map(|all| all.split(", ")) {
                add(format!("{name} {value}"));
            }
            if let Some(default) = bracket("[default: ").filter(|text| !text.contains(' ')) {
                add(format!("{name} is {default} by default"));
            }
        }
    }
    lines
}

#[test]
fn every_released_call_is_still_taken() {
    kept("commands", &surface(&Shell::new()));
}

#[test]
fn options_that_the_help_leaves_out_are_still_taken() {
    for call in ["topo ranks --layout job --help", "build --refresh bitfiles --help"] {
        assert!(Shell::new().hsc(call).contains("Usage:"));
    }
}
