//! What a file says about its stream.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub design: Option<String>,
    pub part: Option<String>,
    pub date: Option<String>,
}

impl Header {
    /// Takes note of a line such as `Part: 7a35t`. Xilinx and Lattice use the same keys.
    pub fn note(&mut self, line: &str) {
        let Some((key, value)) = field(line) else { return };
        match key.as_str() {
            "design name" | "design" => self.design = printable(value),
            "part" | "device" => self.part = printable(value),
            "date" => self.date = printable(value),
            _ => {}
        }
    }
}

/// The key, in lower case, and the value of a `Key: value` line, which may be a comment.
pub fn field(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((key.trim_matches(|c: char| !c.is_alphanumeric()).to_ascii_lowercase(), value.trim()))
}

/// A value without what would upset a terminal, unless nothing is left of it.
pub fn printable(value: &str) -> Option<String> {
    let value = value.replace(char::is_control, " ");
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
