//! A model whose bus carries a trace.

use std::error::Error as _;
use std::io;
use std::path::Path;

use hsc_host::transport::Base;
use hsc_host::{BusError, EventSource};
use hsc_input::{Input, InputError, InputOptions};
use hsc_regmap::{Build, Metrics, Monitors, Profile};
use hsc_sim::{EngineError, Playback};

use super::kind::{Connection, DeviceKind};
use super::steady::Steady;
use crate::Error;

pub const KIND: DeviceKind =
    DeviceKind { scheme: "sim", form: "TRACE", is_file: true, parse, open };

fn parse(text: &str) -> Result<(&str, u64), String> {
    if text.is_empty() { Err("name a trace, as in sim:app.lackey".into()) } else { Ok((text, 0)) }
}

/// The number of an address whose monitor has FRL_map too.
pub const WITH_MAP: u64 = 1;

/// The model is alone in its address space, and so lies at whatever base is asked for.
fn open(trace: &Path, number: u64, _: Base) -> Result<Connection, Error> {
    let mut build = Build::new(Profile::WIDE);
    build.monitors = if number == WITH_MAP { Monitors::All } else { Monitors::Both };
    // Its client follows the trace's facts, and so needs no promise.
    let board = play(trace, InputOptions::default(), build, None, |_| Metrics::Count)?;
    Ok(Connection { position: Some(board.position()), ..Connection::new(board) })
}

/// A board that plays a file, or with `-` standard input. A reset starts a file again.
///
/// Its FRL_map measures `metrics`, or else all that the file tells at its start. The board fails
/// once the file tells less.
pub fn playback(
    trace: &Path,
    options: InputOptions,
    build: Build,
    metrics: Option<Metrics>,
) -> Result<Playback<Steady>, Error> {
    play(trace, options, build, metrics, |measured| measured)
}

/// `promise` gives the metrics that the file must keep up, from those that are measured.
fn play(
    trace: &Path,
    mut options: InputOptions,
    mut build: Build,
    metrics: Option<Metrics>,
    promise: fn(Metrics) -> Metrics,
) -> Result<Playback<Steady>, Error> {
    options.trace.thread_limit = Some(1 << build.profile.id_bits);
    options.waveform.source_limit = Some(1 << build.profile.id_bits);
    let path = trace.to_owned();
    let open = move || match path == Path::new("-") {
        true => Input::from_reader("standard input", io::stdin(), &options),
        false => Input::open(&path, &options),
    };
    let input = open()?;
    if build.monitors.has_map() {
        build.metrics = metrics.unwrap_or(input.facts().metrics);
    }
    let promised = promise(build.metrics);
    let source = Steady { input, promised };
    source.check().map_err(BusError::new)?;
    let board = Playback::new(build, source).map_err(EngineError::from)?;
    let reopen = move || open().map(|input| Steady { input, promised }).map_err(with_cause);
    Ok(if trace.is_file() { board.with_rewind(reopen) } else { board })
}

/// A capture's note on a failure has only the outermost message.
fn with_cause(error: InputError) -> BusError {
    let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
    BusError::new(io::Error::other(format!("{error}{cause}")))
}
