//! HDL export for HSC's gateware.
//!
//! RustHDL's own exporter copies expressions into Verilog, whose rules of width and precedence are
//! not Rust's. This one lowers the syntax tree to a form in which every expression has its Rust
//! width, and prints that.

pub mod build;
mod error;
mod fusesoc;
mod ir;
#[doc(hidden)]
pub mod leaf;
mod lower;
mod names;
mod page;
mod registers;
mod system_file;
mod tree;
mod verilog;
mod vhdl;

use std::path::Path;

use hsc_hdl::Design;

pub use error::{ExportError, Fault};
pub use fusesoc::fusesoc_core;
pub use registers::{RegisterFormat, export_registers};
pub use system_file::{SystemFile, SystemFileError};

/// A language that a design can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// IEEE 1364-2005.
    Verilog,
    /// IEEE 1076-2008.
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

/// The text of one file that holds `design` as the module `top_name`, and every module below it.
///
/// The other modules' names start with `top_name`, so that several exports can share a project.
/// The same design always gives the same text.
pub fn export(
    design: &dyn Design,
    top_name: &str,
    language: Language,
) -> Result<String, ExportError> {
    let modules = lower::design(design, top_name)?;
    Ok(match language {
        Language::Verilog => verilog::print(&modules),
        Language::Vhdl => vhdl::print(&modules),
    })
}
