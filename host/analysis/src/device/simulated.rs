//! A model whose bus carries a trace.

use std::error::Error as _;
use std::io;
use std::path::Path;

use hsc_host::{BusError, EventSource};
use hsc_input::{Input, InputError, InputOptions};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::{EngineError, Playback};

use super::kind::{Connection, DeviceKind};
use crate::Error;

pub const KIND: DeviceKind =
    DeviceKind { scheme: "sim", form: "TRACE", is_file: true, parse, open };

fn parse(text: &str) -> Result<(&str, u64), String> {
    if text.is_empty() { Err("name a trace, as in sim:app.lackey".into()) } else { Ok((text, 0)) }
}

/// The number of an address whose monitor has FRL_map too.
pub const WITH_MAP: u64 = 1;

fn open(trace: &Path, number: u64) -> Result<Connection, Error> {
    let mut build = Build::new(Profile::WIDE);
    build.monitors = if number == WITH_MAP { Monitors::All } else { Monitors::Both };
    let board = playback(trace, InputOptions::default(), build)?;
    Ok(Connection { position: Some(board.position()), ..Connection::new(board) })
}

/// A board that plays a file, or with `-` standard input. A reset starts a file again. Its FRL_map
/// measures all that the file tells.
pub fn playback(
    trace: &Path,
    mut options: InputOptions,
    mut build: Build,
) -> Result<Playback<Input>, Error> {
    options.trace.thread_limit = Some(1 << build.profile.id_bits);
    let path = trace.to_owned();
    let open = move || match path == Path::new("-") {
        true => Input::from_reader("standard input", io::stdin(), &options),
        false => Input::open(&path, &options),
    };
    let input = open()?;
    if build.monitors.has_map() {
        build.metrics = input.facts().metrics;
    }
    let board = Playback::new(build, input).map_err(EngineError::from)?;
    Ok(if trace.is_file() { board.with_rewind(move || open().map_err(with_cause)) } else { board })
}

/// A capture's note on a failure has only the outermost message.
fn with_cause(error: InputError) -> BusError {
    let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
    BusError::new(io::Error::other(format!("{error}{cause}")))
}
