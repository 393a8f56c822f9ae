//! Registers that are mapped into this process.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use memmap2::{MmapOptions, MmapRaw};

use super::Base;
use super::uio::{self, Place};
use crate::{Bus, BusError};

/// The bytes that a monitor's registers span.
pub(super) const SPAN: u64 = hsc_regmap::reg::SPAN as u64;

/// A monitor in a file that can be mapped: a UIO device, `/dev/mem`, or shared memory.
///
/// Every word is one aligned, volatile, little-endian access of 32 bits. As with any mapping, the
/// process gets `SIGBUS` if the file shrinks or the device goes away.
#[derive(Debug)]
pub struct Mapped {
    map: MmapRaw,
    /// The bytes of the mapping that come before the registers.
    skip: usize,
    /// It holds the lock.
    _file: File,
}

/// Why registers could not be mapped or reached.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The file could not be opened.
    #[error("cannot open {}: {cause}{}", path.display(), advice(cause))]
    Open {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file could not be mapped.
    #[error("cannot map {} at offset {offset:#x}: {cause}{}", path.display(), advice(cause))]
    Map {
        /// The file.
        path: PathBuf,
        /// Where the registers were to start.
        offset: u64,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file ends before the registers do.
    #[error(
        "{} has {size} bytes, and the registers need {SPAN} from offset {offset:#x}: \
         check the file and the offset",
        path.display()
    )]
    TooSmall {
        /// The file.
        path: PathBuf,
        /// Its size.
        size: u64,
        /// Where the registers were to start.
        offset: u64,
    },
    /// A UIO device's map ends before the registers do.
    #[error(
        "offset {offset:#x} of {} is in its map {map}, which has {size:#x} bytes, and the \
         registers need {SPAN:#x}: N pages select map N, and /sys/class/uio lists the maps",
        path.display()
    )]
    SmallMap {
        /// The device.
        path: PathBuf,
        /// Where the registers were to start.
        offset: u64,
        /// The map's number.
        map: u64,
        /// Its size.
        size: u64,
    },
    /// Another client has these registers.
    #[error("{} is in use: end the other program that drives this monitor", .0.display())]
    InUse(PathBuf),
    /// An offset is not that of a word.
    #[error("offset {0:#x} is inside a word: give a multiple of 4")]
    Unaligned(u64),
    /// An access reaches beyond the mapping.
    #[error("{words} words at offset {offset:#x} reach beyond the {size} bytes that are mapped")]
    OutOfRange {
        /// The access's start.
        offset: u32,
        /// Its length.
        words: usize,
        /// The mapping's size.
        size: usize,
    },
}

pub(super) fn advice(cause: &io::Error) -> &'static str {
    match (cause.raw_os_error(), cause.kind()) {
        (Some(libc::EPERM), _) => {
            ": run as root; if you are, kernel lockdown forbids this (see \
             /sys/kernel/security/lockdown), and Secure Boot usually turns that on"
        }
        (_, ErrorKind::PermissionDenied) => {
            ": run as root, or get read and write permission from a udev rule"
        }
        (_, ErrorKind::InvalidInput) => {
            ": check that the device has memory there, and that no driver holds it"
        }
        _ => "",
    }
}

impl Mapped {
    /// Maps the registers that start `offset` bytes into a file, at any multiple of four.
    ///
    /// A UIO device has its map N at N pages. An offset that selects no map counts bytes of map 0.
    ///
    /// Until it is dropped, another client of the same file and offset gets [`MapError::InUse`].
    pub fn open(path: impl AsRef<Path>, offset: u64) -> Result<Self, MapError> {
        Self::open_at(path, offset, Base::default())
    }

    /// The same for registers that start `base` bytes further on, in the same map of a UIO device.
    pub fn open_at(path: impl AsRef<Path>, offset: u64, base: Base) -> Result<Self, MapError> {
        Self::open_span(path.as_ref(), offset, base, SPAN)
    }

    pub(super) fn open_span(
        path: &Path,
        origin: u64,
        base: Base,
        span: u64,
    ) -> Result<Self, MapError> {
        // No file reaches as far as a sum that saturates.
        let offset = origin.saturating_add(base.get());
        if !origin.is_multiple_of(4) {
            return Err(MapError::Unaligned(origin));
        }
        let cannot_open = |cause| MapError::Open { path: path.to_owned(), cause };
        // O_SYNC asks /dev/mem for an uncached mapping.
        let file = OpenOptions::new().read(true).write(true).custom_flags(libc::O_SYNC).open(path);
        let file = file.map_err(cannot_open)?;
        let metadata = file.metadata().map_err(cannot_open)?;
        // A device gives no size, and refuses a mapping that it cannot serve.
        if metadata.is_file() && metadata.len().saturating_sub(offset) < span {
            return Err(MapError::TooSmall { path: path.to_owned(), size: metadata.len(), offset });
        }
        let cannot_map = |cause| MapError::Map { path: path.to_owned(), offset, cause };
        let Place { base, skip } = match uio::maps(&metadata) {
            Some(maps) => {
                let reach = base.get().saturating_add(span);
                let place =
                    uio::place(&maps, origin, reach, uio::page_size()).map_err(|(map, size)| {
                        MapError::SmallMap { path: path.to_owned(), offset, map, size }
                    })?;
                Place { skip: place.skip + base.get(), ..place }
            }
            None => Place { base: offset, skip: 0 },
        };
        let length =
            usize::try_from(skip + span).map_err(|_| cannot_map(ErrorKind::OutOfMemory.into()))?;
        // memmap2 maps from the page boundary below the offset, and hides the difference.
        let map = MmapOptions::new().offset(base).len(length).map_raw(&file).map_err(cannot_map)?;
        lock(&file, offset).map_err(|cause| match cause.raw_os_error() {
            Some(libc::EAGAIN | libc::EACCES) => MapError::InUse(path.to_owned()),
            _ => cannot_open(cause),
        })?;
        Ok(Self { map, skip: skip as usize, _file: file })
    }

    /// Where the registers are in this process, for a handler of `SIGBUS`.
    #[doc(hidden)]
    pub fn addresses(&self) -> Range<usize> {
        let start = self.map.as_ptr().addr();
        start + self.skip..start + self.skip + SPAN as usize
    }

    /// The address of the first of `words` words, which are all aligned and inside the mapping.
    fn locate(&self, offset: u32, words: usize) -> Result<*mut u32, BusError> {
        if !offset.is_multiple_of(4) {
            return Err(BusError::new(MapError::Unaligned(offset.into())));
        }
        let size = self.map.len() - self.skip;
        match size.checked_sub(offset as usize) {
            Some(room) if words <= room / 4 => {
                Ok(self.map.as_mut_ptr().wrapping_add(self.skip + offset as usize).cast())
            }
            _ => Err(BusError::new(MapError::OutOfRange { offset, words, size })),
        }
    }
}

/// Locks the byte at `offset` until the file is closed. Not all of it: `/dev/mem` has every monitor.
#[expect(unsafe_code, reason = "the standard library locks only whole files")]
fn lock(file: &File, offset: u64) -> io::Result<()> {
    // SAFETY: zeros are a valid `flock`.
    let mut range: libc::flock = unsafe { std::mem::zeroed() };
    // Where `off_t` has 32 bits the top of an address is dropped, alike for every client.
    let start = offset as libc::off_t & libc::off_t::MAX;
    (range.l_type, range.l_start, range.l_len) = (libc::F_WRLCK as _, start, 1);
    // SAFETY: the descriptor is open, and the call only reads `range`.
    match unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &range) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[expect(unsafe_code, reason = "a copy through a slice may split, merge, repeat or drop accesses")]
impl Bus for Mapped {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        let first = self.locate(offset, words.len())?;
        for (index, word) in words.iter_mut().enumerate() {
            // SAFETY: the mapping starts on a word and lives as long as `self`, `locate` checked
            // alignment and bounds, and no reference into the mapping is ever made.
            *word = u32::from_le(unsafe { first.add(index).read_volatile() });
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let first = self.locate(offset, words.len())?;
        for (index, word) in words.iter().enumerate() {
            // SAFETY: as in `read`, and the mapping is writable.
            unsafe { first.add(index).write_volatile(word.to_le()) };
        }
        Ok(())
    }
}
