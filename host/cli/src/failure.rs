//! Messages and exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::anyhow;
use hsc_analysis::{Error, Hint, InputError};

use crate::harmless::Harmless;

/// The command line asks for something impossible. It exits with 2, as clap's own errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

/// Blames an option for an error.
pub fn wrong_call(option: &str, cause: impl Display) -> anyhow::Error {
    WrongCall(format!("{option}: {cause}")).into()
}

/// Refuses the first of the options that was given, unless they `apply`.
pub fn only_if(apply: bool, options: &[(&str, bool)], cause: &str) -> anyhow::Result<()> {
    match options.iter().find(|(_, given)| *given && !apply) {
        Some((option, _)) => Err(wrong_call(option, cause)),
        None => Ok(()),
    }
}

/// Writes harmless text to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: impl Display) {
    crate::progress::clear();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(Harmless(io::stderr().lock()), "{message}");
}

/// Prints an error and gives its exit code.
pub fn report(error: anyhow::Error) -> ExitCode {
    let error = with_hint(&error).unwrap_or(error);
    crate::progress::end();
    say(format_args!("error: {error:#}"));
    if error.is::<WrongCall>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

/// Words the library's hint with the option that it means.
fn with_hint(error: &anyhow::Error) -> Option<anyhow::Error> {
    let cause: &Error = error.downcast_ref()?;
    if let Error::Input(InputError::FormatOfWaveform(name)) = cause {
        return Some(wrong_call("--format", format!("{name} is a waveform: leave it out")));
    }
    let cure = match cause.hint()? {
        Hint::Address => return Some(wrong_call("--device", cause)),
        Hint::Config => return Some(wrong_call("--config", cause)),
        Hint::Monitors => return Some(wrong_call("--monitors", cause)),
        Hint::Epochs => return Some(wrong_call("--epoch", cause)),
        Hint::Profile(profile) => format!("--profile {profile}"),
        Hint::MergeSources => "--merge-sources".to_owned(),
        Hint::ProfileOrMergeSources(profile) => format!("--profile {profile}, or --merge-sources"),
        Hint::SourceBits(bits, profile) => format!(
            "--source-bits with the bits that name the master, such as {bits}, {}or --merge-sources",
            profile.map(|profile| format!("or --profile {profile}, ")).unwrap_or_default()
        ),
        _ => return None,
    };
    Some(anyhow!("{error:#}\nhint: use {cure}"))
}
