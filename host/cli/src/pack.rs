//! `hsc pack`.

use anyhow::Result;
use hsc_host::{InitWord, TypeMask};

use crate::failure::wrong_call;
use crate::{files, values};

#[derive(clap::Subcommand)]
pub enum Monitor {
    /// Print FRL_dyn's init word
    Dyn(DynArgs),
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hsc pack dyn --enable --maxrange 1023 --transact-type read+write"
)]
pub struct DynArgs {
    /// Start counting
    #[arg(long)]
    enable: bool,
    /// The 32-bit words of a range, less one: 0 to 1023
    #[arg(long, value_name = "N", value_parser = values::number, allow_negative_numbers = true)]
    maxrange: u64,
    /// The types to count: names joined by `,` or `+`, `all`, or a number
    #[arg(long, value_name = "NAMES|NUMBER")]
    transact_type: TypeMask,
}

impl Monitor {
    pub fn execute(self) -> Result<()> {
        let Self::Dyn(args) = self;
        let word = InitWord::new(args.enable, args.maxrange, args.transact_type)
            .map_err(|error| wrong_call("--maxrange", error))?;
        files::print(|out| writeln!(out, "{:#010x}", word.pack()))
    }
}
