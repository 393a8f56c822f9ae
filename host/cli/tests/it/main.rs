//! The `hsc` binary, as a user runs it.

#[cfg(feature = "gateware")]
mod gateware;
mod run;
mod shell;
mod valgrind;
mod words;
