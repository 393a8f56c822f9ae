//! What the last release promised. Each test lists a part of today's surface, a line a fact, and
//! must find every line that the release gave. More lines are welcome.
//!
//! At a release, `make release-surface` stores the new lines.

#[rustfmt::skip]
mod api;
#[cfg(feature = "gateware")]
mod commands;
#[cfg(feature = "gateware")]
mod exports;
pub mod json;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

/// The lines of `release/NAME.txt`, after checking that each is among today's.
pub fn kept(name: &str, today: &BTreeSet<String>) -> BTreeSet<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/it/release/{name}.txt"));
    if env::var_os("HSC_STORE_RELEASE").is_some() {
        fs::write(&path, today.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    }
    let released: BTreeSet<_> =
        fs::read_to_string(&path).unwrap().lines().map(Into::into).collect();
    assert!(!released.is_empty(), "{} is empty", path.display());
    let gone: Vec<_> = released.difference(today).collect();
    assert!(gone.is_empty(), "the release had these {name}, and users may rely on them: {gone:#?}");
    released
}
