//! Why a build fails.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use crate::ExportError;

/// Why there is no bitstream.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BuildError {
    #[error(transparent)]
    Gateware(#[from] hsc_regmap::BuildError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("FRL_map does not fit {board}: choose an image without it, or a larger board")]
    NoRoomForMap { board: &'static str },
    #[error("a table of {entries} entries does not fit {board}: use {most} or fewer")]
    TableDoesNotFit { board: &'static str, entries: u32, most: u32 },
    #[error("neither {tool} nor yowasp-{tool} is on PATH: install it with `{install}`")]
    MissingTool { tool: &'static str, install: &'static str },
    #[error("cannot run {}", program.display())]
    Start { program: PathBuf, source: io::Error },
    #[error("cannot use {}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{tool} failed ({status}): {complaint}; see {}", log.display())]
    Tool { tool: &'static str, status: ExitStatus, complaint: String, log: PathBuf },
    #[error(
        "the design does not fit: it needs {needed} {resource} and the part has {available}; \
         choose one monitor or a smaller profile, and see {}",
        log.display()
    )]
    DoesNotFit { resource: String, needed: u32, available: u32, log: PathBuf },
    #[error(
        "timing is missed: {clock} reaches {mhz:.2} MHz and needs {required_mhz:.2}; \
         try another seed, and see the critical path in {}",
        log.display()
    )]
    Timing { clock: String, mhz: f64, required_mhz: f64, log: PathBuf },
    #[error("{} has no figure for {name}, so the design is unchecked", path.display())]
    Unreported { name: &'static str, path: PathBuf },
    #[error("cannot understand {}", path.display())]
    Json { path: PathBuf, source: serde_json::Error },
}

/// Blames a file for an error.
pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
    move |source| BuildError::File { path: path.to_owned(), source }
}
