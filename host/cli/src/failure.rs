//! Messages and exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::harmless::Harmless;

/// The command line asks for something impossible. It exits with 2, as clap's own errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

/// Blames an option for an error.
pub fn wrong_call(option: &str, cause: impl Display) -> anyhow::Error {
    WrongCall(format!("{option}: {cause}")).into()
}

/// Writes harmless text to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: impl Display) {
    crate::progress::clear();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(Harmless(io::stderr().lock()), "{message}");
}

/// Prints an error and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    crate::progress::end();
    say(format_args!("error: {error:#}"));
    if error.is::<WrongCall>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}
