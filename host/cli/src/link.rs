//! The options that imitate a board's serial link, for `run` and `size`.

use anyhow::Result;
use hsc_host::{Link, LinkError};

use crate::failure::wrong_call;

/// The link of `--link` and `--rate`, if both were given.
pub fn chosen(baud: Option<u64>, rate: Option<u64>) -> Result<Option<Link>> {
    let link = baud.zip(rate).map(|(baud, rate)| Link::new(baud, rate)).transpose();
    link.map_err(|error| match error {
        LinkError::Rate => wrong_call("--rate", error),
        _ => wrong_call("--link", error),
    })
}
