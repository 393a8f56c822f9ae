//! The comment that opens a file.

use crate::ExportOptions;
use crate::ir::{Module, Role};

/// In printable ASCII: a line break would end a comment, and VHDL-93 refuses most of UTF-8.
pub fn printable(text: &str) -> String {
    let show = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        'µ' => "u".to_owned(),
        _ => letter.escape_default().to_string(),
    };
    text.chars().map(show).collect()
}

/// What made a file, how to make it again, and its licence.
pub fn origin(options: &ExportOptions) -> Vec<String> {
    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!(
        "Generated from RustHDL by hsc-flow {version}, a part of the HSC memory monitor."
    )];
    match &options.command {
        Some(command) => {
            lines.push("Do not edit. This command makes it again:".to_owned());
            lines.push(format!("  $ {command}"));
        }
        None => lines.push("Do not edit: change the source, and export it again.".to_owned()),
    }
    lines.push(format!("SPDX-License-Identifier: {}", env!("CARGO_PKG_LICENSE")));
    lines
}

/// The lines that open an export in the language that `standard` names.
pub fn header(top: &Module, standard: &str, options: &ExportOptions) -> Vec<String> {
    let name = &top.name;
    let mut lines = vec![format!(
        "Top: {name}, at the end of this file. {standard}, with no vendor primitives."
    )];
    lines.extend(origin(options));
    let start = match options.initial_values {
        true => "Registers and RAM start at zero, and change at rising edges.",
        false => {
            "Registers and RAM start unknown, and change at rising edges. The reset clears every\n\
             register without a clock, so it must not glitch. When it has ended, the RAM is wiped:"
        }
    };
    lines.extend(format!("\n{start}").lines().map(str::to_owned));
    lines.extend(top.notes.iter().map(|note| format!("  {note}")));
    lines.extend(["", "Port  Bits  Name"].map(str::to_owned));
    lines.extend(top.ports().map(|port| {
        let direction = if port.role == Role::Input { "in" } else { "out" };
        format!("{direction:4}  {:4}  {}", port.width, port.name)
    }));
    lines
}
