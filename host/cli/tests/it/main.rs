//! The `hsc` binary, as a user runs it.

mod bitfile;
#[cfg(feature = "gateware")]
mod gateware;
mod run;
mod shell;
mod valgrind;
mod words;
