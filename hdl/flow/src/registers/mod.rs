//! The register table, written out for people and for other tools.

mod c_driver;
mod c_header;
mod litex;
mod markdown;
mod rdl;
mod svd;

use hsc_regmap::{Access, Register};

/// A form of the register map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterFormat {
    /// A C header of macros, with the record layouts and the fixed codes too.
    C,
    /// CMSIS-SVD.
    Svd,
    /// SystemRDL 2.0.
    Rdl,
    /// LiteX's `csr.csv`.
    LitexCsv,
    /// The manual's register page.
    Markdown,
    /// The C header, with a driver for firmware.
    CDriver,
}

impl RegisterFormat {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::C, Self::CDriver, Self::Svd, Self::Rdl, Self::LitexCsv, Self::Markdown];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::CDriver => "c-driver",
            Self::Svd => "svd",
            Self::Rdl => "rdl",
            Self::LitexCsv => "litex-csv",
            Self::Markdown => "markdown",
        }
    }

    /// Whether it says where the map lies, and not only what is in it.
    pub const fn has_base(self) -> bool {
        matches!(self, Self::C | Self::CDriver | Self::Svd | Self::LitexCsv)
    }
}

/// The register map as text, at the byte address `base` if the format [has one](RegisterFormat::has_base).
pub fn export_registers(format: RegisterFormat, base: u64) -> String {
    let lines = match format {
        RegisterFormat::C => c_header::lines(base),
        RegisterFormat::CDriver => c_driver::lines(base),
        RegisterFormat::Svd => svd::lines(base),
        RegisterFormat::Rdl => rdl::lines(),
        RegisterFormat::LitexCsv => litex::lines(base),
        RegisterFormat::Markdown => markdown::lines(),
    };
    lines.join("\n") + "\n"
}

fn is_writable(register: &Register) -> bool {
    register.access != Access::ReadOnly
}

/// An array that is a window on RAM, and too long to list word by word.
fn is_memory(register: &Register) -> bool {
    register.words > 128
}
