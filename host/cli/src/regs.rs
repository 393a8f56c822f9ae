//! `hsc regs`.

use std::path::PathBuf;

use anyhow::Result;
use hsc_flow::{RegisterFormat, export_registers};
use hsc_regmap::reg::SPAN;

use crate::failure::wrong_call;
use crate::{output, values};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hsc regs --format c --base 0x40000000 -o hsc.h")]
pub struct Args {
    /// The form of the map
    #[arg(long, value_parser = values::one_of(RegisterFormat::ALL, RegisterFormat::name))]
    format: RegisterFormat,
    /// The monitor's byte address, for c, c-driver, svd and litex-csv [default: 0]
    #[arg(long, value_name = "ADDRESS", value_parser = values::number)]
    base: Option<u64>,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if self.base.is_some() && !self.format.has_base() {
            return Err(wrong_call("--base", "that format has only offsets: leave the option out"));
        }
        let base = self.base.unwrap_or(0);
        if !base.is_multiple_of(SPAN.into()) {
            let cause =
                format!("the map cannot lie at {base:#x}: use a multiple of its size, {SPAN:#x}");
            return Err(wrong_call("--base", cause));
        }
        output::write_text(&self.output, &export_registers(self.format, base))
    }
}
