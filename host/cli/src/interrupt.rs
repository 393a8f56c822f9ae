//! Ctrl-C, for commands that have something to finish.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

/// A flag that SIGINT and SIGTERM set.
///
/// A second signal does no more than the first, because `timeout` and shells send theirs twice.
pub fn flag() -> Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag)).context("cannot catch Ctrl-C")?;
    }
    Ok(flag)
}
