//! Keeps an output from replacing another file of the same call.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::failure::wrong_call;
use crate::files;

/// Refuses an output that is one of `others`, each given with what messages call it.
pub fn refuse(option: &str, output: Option<&Path>, others: &[(&str, Option<&Path>)]) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    if files::is_standard(output) {
        return Err(wrong_call(option, "standard output holds the report: name a file"));
    }
    if is_written_into(output) {
        return Ok(());
    }
    let Some(target) = resolve(output) else { return Ok(()) };
    match others.iter().find(|(_, other)| other.and_then(resolve).as_ref() == Some(&target)) {
        Some((what, _)) => {
            Err(wrong_call(option, format!("that would overwrite the {what}: name another file")))
        }
        None => Ok(()),
    }
}

/// A device or a pipe is written into, and not replaced.
pub fn is_written_into(output: &Path) -> bool {
    output.exists() && !output.is_file()
}

/// Follows links, also for a file that does not exist yet and for one behind standard input.
fn resolve(path: &Path) -> Option<PathBuf> {
    if files::is_standard(path) {
        return Path::new("/dev/stdin").canonicalize().ok();
    }
    path.canonicalize().ok().or_else(|| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })
}
