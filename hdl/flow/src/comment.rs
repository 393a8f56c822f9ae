//! The text of comments: a file's header, and Rust's doc comments.

use crate::ExportOptions;
use crate::ir::{Module, Role};

/// Doc comments, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Comment(pub Vec<&'static str>);

/// Modules that differ only in their comments are one module, so no name depends on a comment.
impl PartialEq for Comment {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Comment {
    /// Its lines, without rustdoc's links.
    pub fn lines(&self) -> Vec<String> {
        self.0.iter().flat_map(|text| text.lines()).map(without_links).collect()
    }
}

/// `[text](target)` and ``[`name`]`` lose their brackets. An index such as `bits[3]` keeps them.
fn without_links(line: &str) -> String {
    let Some((before, rest)) = line.split_once('[') else { return line.to_owned() };
    let Some((text, after)) = rest.split_once(']') else { return line.to_owned() };
    match after.strip_prefix('(').and_then(|target| target.split_once(')')) {
        Some((_, after)) => format!("{before}{text}{}", without_links(after)),
        None if text.starts_with('`') => format!("{before}{text}{}", without_links(after)),
        None => format!("{before}[{text}]{}", without_links(after)),
    }
}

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

#[cfg(test)]
mod tests {
    use super::without_links;

    #[test]
    fn links_lose_their_targets_and_indices_stay() {
        let line = "The [init word](a::b) of [`Top`] is `din[31:0]`, or [`x`](y). [";
        assert_eq!(without_links(line), "The init word of `Top` is `din[31:0]`, or `x`. [");
    }
}
