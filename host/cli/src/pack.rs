//! `hsc pack`.

use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::StaticConfig;
use hsc_host::{InitWord, TypeMask};
use hsc_regmap::Profile;

use crate::failure::wrong_call;
use crate::{files, values};

#[derive(clap::Subcommand)]
pub enum Monitor {
    /// Print FRL_dyn's init word
    Dyn(DynArgs),
    /// Print the register writes that load FRL_stat with a configuration
    Stat(Box<StatArgs>),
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

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hsc pack stat examples/phase/STAT.toml")]
pub struct StatArgs {
    /// The events and counters; `-` is standard input
    #[arg(value_name = "STAT.toml")]
    config: PathBuf,
    /// The size of the monitor
    #[arg(long, default_value = "classic", value_parser = values::profile())]
    profile: Profile,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Monitor {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Dyn(args) => args.execute(),
            Self::Stat(args) => args.execute(),
        }
    }
}

impl StatArgs {
    fn execute(self) -> Result<()> {
        let (name, input) = files::open(&self.config)?;
        let config = StaticConfig::read(&name, input, &self.profile)?;
        files::print(|out| match self.json {
            true => config.write_json(out),
            false => config.write_text(out),
        })
    }
}

impl DynArgs {
    fn execute(self) -> Result<()> {
        let word = InitWord::new(self.enable, self.maxrange, self.transact_type)
            .map_err(|error| wrong_call("--maxrange", error))?;
        files::print(|out| writeln!(out, "{:#010x}", word.pack()))
    }
}
