//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::interrupt;

/// A file being written. It has no name until its commit, so however the process ends before
/// that, it leaves nothing.
pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// The file that it will become. A pipe or a device is written into, and has none.
    target: Option<PathBuf>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| cannot_write(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(Self { path: path.to_owned(), file: File::create(path)?, target: None });
        }
        // Through a symbolic link, it is the target that is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let directory = directory_of(&target);
        // Asked first, so that the message is not about a draft that the user never named.
        fs::metadata(directory)?;
        // Where the file system has no unnamed files, this one has a name for a moment.
        let file = interrupt::uninterrupted(|| tempfile::tempfile_in(directory))?;
        Ok(Self { path: path.to_owned(), file, target: Some(target) })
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
        let Some(target) = &self.target else { return Ok(()) };
        place(&self.file, target).with_context(|| cannot_write(&self.path))
    }
}

fn place(file: &File, target: &Path) -> io::Result<()> {
    file.sync_all()?;
    if link(file, target).is_ok() {
        return Ok(());
    }
    // Only a file with a name can replace another in one step.
    interrupt::uninterrupted(|| {
        let draft =
            tempfile::Builder::new().prefix(".hsc-").make_in(directory_of(target), |draft| {
                link(file, draft).or_else(|_| copy(file, draft))
            })?;
        if let Ok(existing) = fs::metadata(target) {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        Ok(draft.persist(target)?)
    })
}

/// Gives an unnamed file a name that is free.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// For a file system that cannot link it, such as NFS.
fn copy(mut file: &File, name: &Path) -> io::Result<()> {
    file.rewind()?;
    let mut copy = File::create_new(name)?;
    let copied = io::copy(&mut file, &mut copy).and_then(|_| copy.sync_all());
    copied.inspect_err(|_| _ = fs::remove_file(name))
}

fn directory_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_linked_is_copied_into_place() {
        let directory = tempfile::tempdir().unwrap();
        // A file that has had a name and lost it cannot be given another.
        let mut file = tempfile::NamedTempFile::new_in(&directory).unwrap().into_file();
        file.write_all(b"whole").unwrap();
        let target = directory.path().join("out");
        assert!(link(&file, &target).is_err());
        place(&file, &target).unwrap();
        assert_eq!(fs::read(target).unwrap(), b"whole");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }
}
