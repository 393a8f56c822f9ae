//! The layout that the languages share: indented lines, lists and comments.

use crate::comment::printable;

const COLUMNS: usize = 100;
const INDENT: &str = "    ";

#[derive(Default)]
pub struct Page {
    pub text: String,
    pub depth: usize,
}

impl Page {
    /// Writes each line after `marker`. Whatever a line holds, it stays a comment.
    pub fn comment(&mut self, marker: &str, lines: &[String]) {
        for line in lines {
            // In Tcl, a backslash at the end would take the next line into the comment.
            let guard = if line.trim_end().ends_with('\\') { " ." } else { "" };
            self.unbroken(&format!("{marker} {}{guard}", printable(line)));
        }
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
        self.annotated_list(opening, items, separator, |_, _| ());
    }

    /// Like [`list`](Self::list), with what `above` writes before the item at each position.
    pub fn annotated_list(
        &mut self,
        opening: &str,
        items: &[String],
        separator: &str,
        above: impl Fn(&mut Self, usize),
    ) {
        self.line(opening);
        self.depth += 1;
        for (position, item) in items.iter().enumerate() {
            above(self, position);
            let separator = if position + 1 < items.len() { separator } else { "" };
            self.line(&format!("{item}{separator}"));
        }
        self.depth -= 1;
        self.line(");");
    }
}
