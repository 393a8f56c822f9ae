//! The register table, written out for people and for other tools.

mod markdown;

/// A form of the register map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterFormat {
    /// The manual's register page.
    Markdown,
}

/// The register map as text.
pub fn export_registers(format: RegisterFormat) -> String {
    match format {
        RegisterFormat::Markdown => markdown::page(),
    }
}
