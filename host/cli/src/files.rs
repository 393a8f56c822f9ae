//! Inputs and standard output.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::harmless::Harmless;
use crate::progress::{self, Progress};

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens a file or standard input, and gives the name for it in messages. Reading it shows progress.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if is_standard(path) {
        return Ok(("standard input".to_owned(), Box::new(Progress::new(io::stdin(), None))));
    }
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
    Ok((name, Box::new(with_progress(file))))
}

/// A file whose reading shows progress.
pub fn with_progress(file: File) -> Progress<File> {
    let length = file.metadata().ok().filter(Metadata::is_file).map(|metadata| metadata.len());
    Progress::new(file, length)
}

/// Writes text to standard output. A reader that leaves early, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Also into a pipe, since that may end at a terminal.
    print_to(Harmless(io::stdout().lock()), write)
}

/// Like [`print`], for a file's bytes: only a terminal gets them changed.
pub fn print_bytes(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if io::stdout().is_terminal() { print(write) } else { print_to(io::stdout().lock(), write) }
}

fn print_to(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    progress::clear();
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
