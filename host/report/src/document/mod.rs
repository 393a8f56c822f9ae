//! What the readers of configurations and memory maps share.

pub(crate) mod error;
pub(crate) mod section;

use std::io::Read;

use hsc_host::text;

use error::ConfigError;

/// A file's text. Beyond `largest` bytes it is read no further, and `too_large` gets its name.
pub(crate) fn read(
    name: &str,
    input: impl Read,
    largest: u64,
    too_large: fn(String) -> ConfigError,
) -> Result<String, ConfigError> {
    let (file, mut bytes) = (name.to_owned(), Vec::new());
    match input.take(largest + 1).read_to_end(&mut bytes) {
        Err(cause) => Err(ConfigError::Io { file, cause }),
        Ok(length) if length as u64 > largest => Err(too_large(file)),
        Ok(_) => Ok(text::decode(&bytes)),
    }
}
