//! The trace that `run` and `size` read, and the options that say how.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, anyhow};
use hsc_analysis::{
    Format, Radix, Trace, TraceError, TraceFault, TraceOptions, Waveform, WaveformError,
};
use hsc_host::{Batch, EventSource, ReplayError, SourceFacts};
use hsc_regmap::Profile;

use crate::failure::wrong_call;
use crate::values::one_of;
use crate::{bus, files};

/// With more, the one thread that runs the monitor cannot keep up.
const MOST_HELPERS: usize = 7;

#[derive(clap::Args, Clone, Default)]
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

/// An open trace of any kind.
pub enum Input {
    Trace(Box<Trace<Box<dyn Read + Send>>>),
    Waveform(Box<Waveform<'static>>),
}

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error(transparent)]
    Trace(#[from] TraceError),
    #[error(transparent)]
    Waveform(#[from] WaveformError),
}

impl Args {
    /// A trace with no options.
    pub fn plain(trace: PathBuf) -> Self {
        Self { trace, ..Self::default() }
    }

    /// Opens the trace for a monitor of this profile, to be parsed on every core.
    pub fn open(&self, profile: &Profile) -> Result<Input> {
        let (name, input) = files::open(&self.trace)?;
        let helpers = thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
        Ok(match self.read(profile, name, input)? {
            Input::Trace(trace) => {
                Input::Trace(trace.with_helpers(helpers.min(MOST_HELPERS)).into())
            }
            waveform => waveform,
        })
    }

    /// Like [`open`](Self::open) with no progress bar and no reading ahead, for
    /// a trace that is read at another's pace.
    pub fn open_quietly(&self, profile: &Profile) -> Result<Input> {
        if files::is_standard(&self.trace) {
            return self.read(profile, "standard input".to_owned(), Box::new(io::stdin()));
        }
        let name = self.trace.display().to_string();
        let file = File::open(&self.trace).with_context(|| format!("cannot open {name}"))?;
        self.read(profile, name, Box::new(file))
    }

    fn read(&self, profile: &Profile, name: String, input: Box<dyn Read + Send>) -> Result<Input> {
        let mut options = TraceOptions::default();
        options.format = self.format;
        options.radix = self.radix;
        options.thread_limit = Some(1 << profile.id_bits);
        options.instructions = self.instructions;
        options.merge_sources = self.merge_sources;
        let (is_waveform, input) = Waveform::recognise(input);
        if is_waveform && self.format.is_some() {
            return Err(wrong_call("--format", format!("{name} is a waveform: leave it out")));
        }
        if is_waveform || self.bus.are_given() {
            let options = self.bus.options(self.merge_sources);
            return Ok(Input::Waveform(Box::new(Waveform::open(&name, input, &options)?)));
        }
        Ok(Input::Trace(Box::new(Trace::open(&name, Box::new(input) as _, &options)?)))
    }
}

impl EventSource for Input {
    type Error = InputError;

    fn name(&self) -> &str {
        match self {
            Self::Trace(trace) => trace.name(),
            Self::Waveform(waveform) => waveform.name(),
        }
    }

    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        match self {
            Self::Trace(trace) => Ok(trace.fill(batch)?),
            Self::Waveform(waveform) => Ok(waveform.fill(batch)?),
        }
    }

    fn facts(&self) -> SourceFacts {
        match self {
            Self::Trace(trace) => trace.facts(),
            Self::Waveform(waveform) => waveform.facts(),
        }
    }
}

/// Adds the option that cures an error, if there is one.
pub fn with_hint(error: anyhow::Error) -> anyhow::Error {
    let option = match error.downcast_ref::<ReplayError<InputError>>() {
        Some(ReplayError::Misfit { misfit, .. }) => {
            match (misfit.profile_that_fits(), misfit.source_is_too_wide()) {
                (Some(profile), true) => format!("--profile {profile}, or --merge-sources"),
                (Some(profile), false) => format!("--profile {profile}"),
                (None, true) => "--merge-sources".to_owned(),
                (None, false) => return error,
            }
        }
        Some(ReplayError::Source(InputError::Trace(TraceError {
            fault: TraceFault::WideSource(_),
            ..
        }))) => "--merge-sources".to_owned(),
        _ => return error,
    };
    anyhow!("{error:#}\nhint: use {option}")
}
