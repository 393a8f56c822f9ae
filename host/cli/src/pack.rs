//! `hsc pack`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::StaticConfig;
use hsc_host::{InitWord, TypeMask};
use hsc_regmap::{Profile, reg};
use serde_json::json;

use crate::failure::wrong_call;
use crate::{counting, files, values, watching};

#[derive(clap::Subcommand)]
pub enum Monitor {
    /// Print FRL_dyn's init word
    Dyn(DynArgs),
    /// Print the register writes that load FRL_stat with a configuration
    Stat(Box<StatArgs>),
    /// Print the register writes that set FRL_map up
    Map(Box<MapArgs>),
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

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hsc pack map --granularity 64 --addresses 0x40000000+64KiB")]
pub struct MapArgs {
    /// The size of the monitor
    #[arg(long, default_value = "soc", value_parser = values::profile())]
    profile: Profile,
    #[command(flatten)]
    counting: counting::Args,
    #[command(flatten)]
    watching: watching::Args,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Monitor {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Dyn(args) => args.execute(),
            Self::Stat(args) => args.execute(),
            Self::Map(args) => args.execute(),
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

impl MapArgs {
    fn execute(self) -> Result<()> {
        let profile = self.profile;
        let plan =
            self.watching.plan(self.counting.plan(&profile)?, &profile, (&BTreeMap::new(), &[]))?;
        let (settings, map) = (plan.settings(), plan.map().expect("the plan is for FRL_map"));
        let watched = map.scope.pack(&profile)?.into_iter();
        let modes = [
            (&reg::map_mode::REGISTER, 0, map.mode()),
            (&reg::mode::REGISTER, 0, settings.mode()),
            (&reg::init::REGISTER, 0, settings.init.pack()),
        ];
        let writes = watched.map(|it| (it.register, it.index, it.word)).chain(modes);
        let mut rows = writes.map(|(register, index, word)| {
            let offset = format!("{:#x}", register.offset + 4 * index);
            (register.name, index, offset, format!("{word:#010x}"))
        });
        files::print(|out| {
            if self.json {
                let row = |(register, index, offset, value)| json!({"register": register, "index": index, "offset": offset, "value": value});
                let writes: Vec<_> = rows.map(row).collect();
                return writeln!(out, "{}", json!({"profile": profile.name, "writes": writes}));
            }
            writeln!(out, "# Profile {profile}. Write each word after a RESET, then issue INIT.")?;
            rows.try_for_each(|(register, index, offset, value)| {
                writeln!(out, "{offset} {value}  # {register}[{index}]")
            })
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
