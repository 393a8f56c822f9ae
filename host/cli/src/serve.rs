//! `hsc serve`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hsc_analysis::{Base, playback};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::{Bridge, PseudoTerminal};

use crate::failure::{say, wrong_call};
use crate::{counter_options, files, input, interrupt, values};

const MONITORS_HELP: &str = "The counters, joined by commas: FRL_dyn, FRL_stat, FRL_map; `both` is dyn,stat [default: both]";

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc serve ls.lackey --link board &
  hsc record --device serial:board -o ls.hsc --duration 2s")]
#[command(mut_arg("monitors", |arg| arg.help(MONITORS_HELP)))]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The size of the monitor
    #[arg(long, default_value = "wide", value_parser = values::profile())]
    profile: Profile,
    #[command(flatten)]
    counters: counter_options::Args,
    /// What FRL_map measures; each includes those before it [default: all that the trace tells]
    #[arg(long, value_parser = values::one_of(Metrics::ALL, Metrics::name))]
    metrics: Option<Metrics>,
    /// Also make a symbolic link to the device, for as long as it is served
    #[arg(long, value_name = "PATH")]
    link: Option<PathBuf>,
    /// Leave out the checked commands, as LiteX's own bridge does
    #[arg(long)]
    no_checksum: bool,
    /// The byte address of the monitor's registers behind the bridge
    #[arg(long, value_name = "ADDRESS", default_value = "0")]
    base: Base,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let mut build = Build::new(self.profile);
        (build.monitors, build.metrics) = (Monitors::Both, self.metrics.unwrap_or_default());
        self.counters.apply(&mut build)?;
        let board = playback(&self.input.trace, self.input.options(), build, self.metrics)?
            .with_thread_numbers(|thread, id| {
                say(format_args!("note: thread {thread} is served as source {id}"));
            });
        let bridge = if self.no_checksum { Bridge::without_checksum } else { Bridge::new };
        let bridge = bridge(board).at(self.base).map_err(|cause| wrong_call("--base", cause))?;
        let stop = interrupt::flag()?;
        let terminal = PseudoTerminal::open().context("cannot make a pseudo-terminal")?;
        let _link =
            self.link.as_deref().map(|link| Link::new(terminal.path(), link)).transpose()?;
        files::print(|out| writeln!(out, "{}", terminal.path().display()))?;
        let path = self.link.as_deref().unwrap_or(terminal.path());
        let base =
            if self.base.get() == 0 { String::new() } else { format!(" --base {}", self.base) };
        say(format_args!("Serving --device serial:{}{base}; Ctrl-C stops.", path.display()));
        Ok(terminal.serve_through(bridge, &stop)?)
    }
}

/// A symbolic link that goes when it is dropped.
struct Link<'a>(&'a Path);

impl<'a> Link<'a> {
    fn new(target: &Path, link: &'a Path) -> Result<Self> {
        std::os::unix::fs::symlink(target, link).with_context(|| {
            format!("cannot make the link {} (remove it if it is an old one)", link.display())
        })?;
        Ok(Self(link))
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        // Somebody may have removed it already.
        let _ = fs::remove_file(self.0);
    }
}
