//! The choices that shape an export.

use std::path::Path;

/// A language that a design can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// IEEE 1364-2005.
    Verilog,
    /// What IEEE 1076-1993 and 1076-2008 have in common.
    Vhdl,
}

impl Language {
    /// The language that a file's extension stands for: `.v`, `.sv`, `.vhd` or `.vhdl`.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "v" | "sv" => Some(Self::Verilog),
            "vhd" | "vhdl" => Some(Self::Vhdl),
            _ => None,
        }
    }
}

/// How [`export_with`](crate::export_with) writes a design.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The language.
    pub language: Language,
    /// Registers and RAM start at zero. Otherwise they start unknown, as an ASIC's do, and the
    /// input `rst` or `reset` clears every register without a clock, and starts a wipe of the RAM.
    pub initial_values: bool,
    /// Modules, ports and registers keep their doc comments.
    pub doc_comments: bool,
    /// The top's ports carry Vivado's interface attributes.
    pub port_attributes: bool,
    /// The command that makes the file again, for its header.
    pub command: Option<String>,
}

impl ExportOptions {
    /// With initial values and doc comments, and no command. Only Verilog gets port attributes,
    /// since GHDL 2.0's synthesis crashes on an input that has one.
    pub fn new(language: Language) -> Self {
        let port_attributes = language == Language::Verilog;
        Self { language, initial_values: true, doc_comments: true, port_attributes, command: None }
    }
}
