//! The layout that the languages share: indented lines, and the comment that opens a file.

use crate::ir::{Module, Role};

const COLUMNS: usize = 100;
const INDENT: &str = "    ";

#[derive(Default)]
pub struct Page {
    pub text: String,
    pub depth: usize,
}

impl Page {
    /// Starts a file with what it holds, its licence and its top's ports, each line after `marker`.
    pub fn headed(marker: &str, language: &str, modules: &[Module]) -> Self {
        let mut page = Self::default();
        let Some(top) = modules.last() else { return page };
        let (version, licence) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
        let opening = format!(
            "Top: {}, at the end of this file. {language}, with no vendor primitives.\n\
             Generated from RustHDL by hsc-flow {version}, a part of the HSC memory monitor.\n\
             Do not edit: change the source, and export it again.\n\
             SPDX-License-Identifier: {licence}\n\n\
             Registers and RAM start at zero, and change at rising edges.\n\n\
             Port  Bits  Name",
            top.name
        );
        let ports = top.ports().map(|port| {
            let direction = if port.role == Role::Input { "in" } else { "out" };
            format!("{direction:4}  {:4}  {}", port.width, port.name)
        });
        for line in opening.lines().map(str::to_owned).chain(ports) {
            page.unbroken(&format!("{marker} {line}"));
        }
        page
    }

    /// Writes one line, broken at spaces if it is too long.
    pub fn line(&mut self, line: &str) {
        let mut row = INDENT.repeat(self.depth);
        for word in line.split_inclusive(' ') {
            if row.len() + word.trim_end().len() > COLUMNS && !row.trim().is_empty() {
                self.push(&row);
                row = INDENT.repeat(self.depth + 1);
            }
            row += word;
        }
        self.push(&row);
    }

    /// Writes a line that ends in a comment, which a break would turn into code.
    pub fn unbroken(&mut self, line: &str) {
        self.push(&(INDENT.repeat(self.depth) + line));
    }

    fn push(&mut self, row: &str) {
        self.text += row.trim_end();
        self.text.push('\n');
    }

    /// Leaves one empty line.
    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Takes back an empty last line.
    pub fn close_gap(&mut self) {
        self.text.truncate(self.text.trim_end().len() + 1);
    }

    /// Writes one item a line after `opening`, and closes the parenthesis that it opens.
    pub fn list(&mut self, opening: &str, items: &[String], separator: &str) {
        self.line(opening);
        self.depth += 1;
        for (position, item) in items.iter().enumerate() {
            let separator = if position + 1 < items.len() { separator } else { "" };
            self.line(&format!("{item}{separator}"));
        }
        self.depth -= 1;
        self.line(");");
    }
}
