//! HDL export for HSC's gateware.
//!
//! RustHDL's own exporter copies expressions into Verilog, whose rules of width and precedence are
//! not Rust's. This one lowers the syntax tree to a form in which every expression has its Rust
//! width, and prints that.

pub mod build;
mod error;
mod ir;
#[doc(hidden)]
pub mod leaf;
mod lower;
mod names;
mod registers;
mod tree;
mod verilog;

use hsc_hdl::Design;

pub use error::{ExportError, Fault};
pub use registers::{RegisterFormat, export_registers};

/// A language that a design can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// IEEE 1364-2005.
    Verilog,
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
    })
}
