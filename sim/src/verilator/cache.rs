//! Compiled libraries on disk, shared by every process of a user.
//!
//! An entry is `KEY.so` and its checksum `KEY.sum`. Loading a truncated library would kill the
//! process, so the checksum is always compared first. Whoever holds `KEY.lock` builds in
//! `KEY.build`, and the library appears by a rename.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use sha2::{Digest, Sha256};

use super::VerilatorError;

/// `$HSC_CACHE`, or `hsc` in the user's cache directory.
pub(super) fn default_root() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    variable("HSC_CACHE").or_else(|| {
        let chosen = variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        Some(chosen.or_else(|| Some(env::home_dir()?.join(in_home)))?.join("hsc"))
    })
}

/// SHA-256 in hexadecimal. Each part's length goes in too, so that no two lists are alike.
pub(super) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) struct Entry {
    directory: PathBuf,
    key: String,
}

impl Entry {
    pub(super) fn new(root: &Path, key: &str) -> Result<Self, VerilatorError> {
        let directory = root.join("verilator");
        match path::absolute(&directory) {
            Ok(directory) => Ok(Self { directory, key: key.to_owned() }),
            Err(cause) => Err(VerilatorError::Cache { directory, cause }),
        }
    }

    /// The path of an intact library. If there is none, `build` makes one in an empty directory.
    pub(super) fn get_or_build(
        &self,
        on_miss: fn(),
        build: impl FnOnce(&Path) -> Result<PathBuf, VerilatorError>,
    ) -> Result<PathBuf, VerilatorError> {
        let unwritable = |cause| VerilatorError::Cache { directory: self.directory.clone(), cause };
        if !self.is_intact() {
            let lock = self.open_lock().map_err(unwritable)?;
            on_miss();
            lock.lock().map_err(unwritable)?;
            if !self.is_intact() {
                // One may be left by a build that was killed. If it stays, creating it fails.
                let workshop = self.path("build");
                let _ = fs::remove_dir_all(&workshop);
                fs::create_dir(&workshop).map_err(unwritable)?;
                let stored = build(&workshop).and_then(|new| self.store(&new).map_err(unwritable));
                let _ = fs::remove_dir_all(&workshop);
                stored?;
            }
        }
        Ok(self.path("so"))
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.directory.join(&self.key).with_extension(extension)
    }

    fn open_lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.directory)?;
        File::create(self.path("lock"))
    }

    /// With the key in it, so that another design's files do not pass.
    fn checksum(&self, library: &Path) -> io::Result<String> {
        Ok(digest([self.key.as_bytes(), &fs::read(library)?]))
    }

    fn is_intact(&self) -> bool {
        let (found, expected) = (self.checksum(&self.path("so")), fs::read(self.path("sum")));
        matches!((found, expected), (Ok(found), Ok(expected)) if found.as_bytes() == expected)
    }

    fn store(&self, library: &Path) -> io::Result<()> {
        fs::write(self.path("sum"), self.checksum(library)?)?;
        fs::rename(library, self.path("so"))
    }
}
