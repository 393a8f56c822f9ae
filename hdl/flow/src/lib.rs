//! HDL export for HSC's gateware.
//!
//! RustHDL's own exporter copies expressions into Verilog, whose rules of width and precedence are
//! not Rust's. This one lowers the syntax tree to a form in which every expression has its Rust
//! width, and prints that.

pub mod build;
mod comment;
mod domains;
mod error;
mod fusesoc;
mod ir;
#[doc(hidden)]
pub mod leaf;
mod lower;
mod names;
mod options;
mod page;
mod power_up;
mod registers;
mod system_file;
mod tree;
mod vendor;
mod verilog;
mod vhdl;

use hsc_hdl::Design;

pub use error::{ExportError, Fault};
pub use fusesoc::fusesoc_core;
pub use options::{ExportOptions, Language};
pub use registers::{RegisterFormat, export_registers};
pub use system_file::{SystemFile, SystemFileError};
pub use vendor::ConstraintFormat;

/// The text of one file that holds `design` as the module `top_name`, and every module below it.
///
/// The other modules' names start with `top_name`, so that several exports can share a project.
/// The same design always gives the same text.
pub fn export(
    design: &dyn Design,
    top_name: &str,
    language: Language,
) -> Result<String, ExportError> {
    export_with(design, top_name, &ExportOptions::new(language))
}

/// Like [`export`], with more choices.
pub fn export_with(
    design: &dyn Design,
    top_name: &str,
    options: &ExportOptions,
) -> Result<String, ExportError> {
    let mut modules = modules(design, top_name, options)?;
    if options.port_attributes {
        vendor::mark_ports(&mut modules);
    }
    Ok(match options.language {
        Language::Verilog => verilog::print(&modules, options),
        Language::Vhdl => vhdl::print(&modules, options),
    })
}

/// The timing constraints for what [`export_with`] writes from the same arguments: one for each
/// path between two clocks, and for each input that goes to a synchroniser.
pub fn export_constraints(
    design: &dyn Design,
    top_name: &str,
    options: &ExportOptions,
    format: ConstraintFormat,
) -> Result<String, ExportError> {
    Ok(vendor::constraints(&modules(design, top_name, options)?, options, format))
}

fn modules(
    design: &dyn Design,
    top_name: &str,
    options: &ExportOptions,
) -> Result<Vec<ir::Module>, ExportError> {
    let modules = lower::design(design, top_name, options.doc_comments)?;
    match options.initial_values {
        true => Ok(modules),
        false => power_up::by_reset(modules, options.doc_comments),
    }
}
