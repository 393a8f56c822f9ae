//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

/// A file being written beside its final place. Dropped without a commit, it leaves nothing.
pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// The draft and the file that it will replace. A pipe or a device has none.
    draft: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| cannot_write(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self { path: path.to_owned(), file: File::create(path)?, draft: None });
        }
        // Through a symbolic link, it is the target that is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let directory = target.parent().unwrap_or(&target);
        // Asked first, so that the message is not about a draft that the user never named.
        fs::metadata(directory)?;
        let (file, draft) = tempfile::Builder::new()
            .prefix(".hsc-")
            .make_in(directory, |draft| File::create_new(draft))?
            .into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { path: path.to_owned(), file, draft: Some((draft, target)) })
    }

    /// A buffered way into the file. Flush it before the commit.
    pub fn writer(&self) -> Result<Box<dyn Write>> {
        let file = self.file.try_clone().with_context(|| cannot_write(&self.path))?;
        Ok(Box::new(BufWriter::new(file)))
    }

    /// Writes all of the file's content.
    pub fn fill(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let mut out = self.writer()?;
        write(&mut out).and_then(|()| out.flush()).with_context(|| cannot_write(&self.path))?;
        Ok(self)
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        let Some((draft, target)) = self.draft else { return Ok(()) };
        let placed = self.file.sync_all().and_then(|()| Ok(draft.persist(target)?));
        placed.with_context(|| cannot_write(&self.path))
    }
}

/// Writes a whole text to a file, or to standard output.
#[cfg(feature = "gateware")]
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    if crate::files::is_standard(path) {
        return crate::files::print(|out| out.write_all(text.as_bytes()));
    }
    OutputFile::create(path)?.fill(|out| out.write_all(text.as_bytes()))?.commit()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
