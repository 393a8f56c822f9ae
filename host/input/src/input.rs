//! Traces and waveforms behind one `open`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hsc_host::{Batch, EventSource, SourceFacts};

use crate::trace::{Trace, TraceError, TraceOptions};
use crate::waveform::{Pace, Source, Waveform, WaveformError, WaveformOptions};

/// An open trace or waveform, told apart by content.
#[non_exhaustive]
pub enum Input {
    /// Lines of text, each with its accesses.
    Trace(Box<Trace<Box<dyn Read + Send>>>),
    /// A bus in a VCD or FST file.
    Waveform(Box<Waveform<'static>>),
}

/// How to read an [`Input`]. Sources are merged if either part asks for that.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InputOptions {
    /// For a trace. A format says that the input is one.
    pub trace: TraceOptions,
    /// For a waveform. Anything about its bus says that the input is one.
    pub waveform: WaveformOptions,
    /// The threads that parse the input ahead of its use. Events, notes and errors stay the same.
    pub helpers: usize,
}

/// An [`Input`] cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The file cannot be opened.
    #[error("cannot open {name}")]
    #[non_exhaustive]
    Open {
        /// Its path.
        name: String,
        /// Why not.
        source: io::Error,
    },
    /// A trace's format was given for a waveform. Holds the waveform's name.
    #[error("{0} is a waveform, and a format is for traces only: leave it out")]
    FormatOfWaveform(String),
    /// The trace is at fault.
    #[error(transparent)]
    Trace(#[from] TraceError),
    /// The waveform is at fault, or the choice of its bus.
    #[error(transparent)]
    Waveform(#[from] WaveformError),
}

impl Input {
    /// Opens a file, plain or compressed, and settles how to read it.
    pub fn open(path: impl AsRef<Path>, options: &InputOptions) -> Result<Self, InputError> {
        Self::open_through(path, |file| file, options)
    }

    /// Like [`open`](Self::open), with the reader that `wrap` puts around the file, such as one that
    /// shows progress. It must leave the bytes as they are: FST is read from the file itself.
    pub fn open_through<R: Read + Send + 'static>(
        path: impl AsRef<Path>,
        wrap: impl FnOnce(File) -> R,
        options: &InputOptions,
    ) -> Result<Self, InputError> {
        let name = path.as_ref().display().to_string();
        let opened = File::open(path).and_then(|file| {
            Ok((file.metadata()?.is_file().then(|| file.try_clone()).transpose()?, file))
        });
        match opened {
            Ok((regular, file)) => {
                Self::read(&name, Box::new(wrap(file)), regular, options.clone())
            }
            Err(source) => Err(InputError::Open { name, source }),
        }
    }

    /// Like [`open`](Self::open) for any stream, such as a pipe. Messages call it `name`.
    pub fn from_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        options: &InputOptions,
    ) -> Result<Self, InputError> {
        Self::read(name, Box::new(reader), None, options.clone())
    }

    /// Not generic, so that the parsers are compiled once, and here.
    fn read(
        name: &str,
        reader: Box<dyn Read + Send>,
        file: Option<File>,
        InputOptions { mut trace, mut waveform, helpers }: InputOptions,
    ) -> Result<Self, InputError> {
        trace.merge_sources |= waveform.merge_sources;
        waveform.merge_sources = trace.merge_sources;
        let (is_waveform, reader) = Waveform::recognise(reader);
        if is_waveform && trace.format.is_some() {
            return Err(InputError::FormatOfWaveform(name.to_owned()));
        }
        if is_waveform || waveform.tell_of_a_bus() {
            let source = Source { stream: Box::new(reader), file, pace: Pace::with(helpers) };
            return Ok(Self::Waveform(Box::new(Waveform::from_source(name, source, &waveform)?)));
        }
        let trace = Trace::open(name, Box::new(reader) as _, &trace)?;
        Ok(Self::Trace(Box::new(trace.with_helpers(helpers))))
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
