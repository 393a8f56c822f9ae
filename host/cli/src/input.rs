//! The trace that `run` and `size` read, and the options that say how.

use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use hsc_analysis::{Error, Format, Input, InputOptions, Radix};
use hsc_regmap::Profile;

use crate::values::one_of;
use crate::{bus, files};

/// With more, the one thread that runs the monitor cannot keep up.
const MOST_HELPERS: usize = 7;

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Args {
    /// A memory trace, or a VCD or FST waveform of a bus; `-` is standard input
    pub trace: PathBuf,
    /// The trace's format [default: told from its content]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// The base of addresses without 0x [default: the format's; in CSV, decimal]
    #[arg(long, value_parser = one_of(Radix::ALL, Radix::name))]
    radix: Option<Radix>,
    /// Count a CPU trace's instruction fetches too
    #[arg(long)]
    instructions: bool,
    /// Count every source as source 0
    #[arg(long)]
    merge_sources: bool,
    #[command(flatten)]
    bus: bus::Args,
}

impl Args {
    /// Opens the trace for a monitor of this profile, to be parsed on every core.
    pub fn open(&self, profile: &Profile) -> Result<Input> {
        let helpers = thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
        let mut options = self.options();
        options.helpers = helpers.min(MOST_HELPERS);
        options.trace.thread_limit = Some(1 << profile.id_bits);
        options.waveform.source_limit = Some(1 << profile.id_bits);
        let input = if files::is_standard(&self.trace) {
            let (name, input) = files::open(&self.trace)?;
            Input::from_reader(&name, input, &options)
        } else {
            Input::open_through(&self.trace, files::with_progress, &options)
        };
        Ok(input.map_err(<Error>::Input)?)
    }

    pub fn options(&self) -> InputOptions {
        let mut options = InputOptions::default();
        options.trace.format = self.format;
        options.trace.radix = self.radix;
        options.trace.instructions = self.instructions;
        options.trace.merge_sources = self.merge_sources;
        options.waveform = self.bus.options();
        options
    }
}
