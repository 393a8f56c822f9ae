//! Where an offset leads in a UIO device.
//!
//! `uio_find_mem_index` in Linux's drivers/uio/uio.c takes a mapping's page offset as the number
//! of a map, and every mapping starts where its map does.

use std::fs::{self, Metadata};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use crate::text;

/// The registers' place in a file.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// The offset to map from.
    pub base: u64,
    /// The bytes from there to the registers.
    pub skip: u64,
}

/// The directory in which sysfs lists a device's maps, if it is a UIO device.
pub(super) fn maps(device: &Metadata) -> Option<PathBuf> {
    let (major, minor) = (libc::major(device.rdev()), libc::minor(device.rdev()));
    let maps = PathBuf::from(format!("/sys/dev/char/{major}:{minor}/maps"));
    (device.file_type().is_char_device() && maps.is_dir()).then_some(maps)
}

/// N pages select map N. Where there is no such map, the offset counts bytes of map 0.
///
/// It fails with the number and the size of a map that ends before the registers do.
pub(super) fn place(maps: &Path, offset: u64, span: u64, page: u64) -> Result<Place, (u64, u64)> {
    let number = |map: u64, name: &str| {
        text::number(fs::read(maps.join(format!("map{map}/{name}"))).ok()?.trim_ascii())
    };
    let map = Some(offset / page).filter(|&map| number(map, "size").is_some()).unwrap_or(0);
    let skip = offset - map * page;
    let size = number(map, "size").unwrap_or(0);
    let reach = (number(map, "addr").unwrap_or(0) % page + size).next_multiple_of(page);
    if reach.saturating_sub(skip) < span {
        Err((map, size))
    } else {
        Ok(Place { base: map * page, skip })
    }
}

#[expect(unsafe_code, reason = "the standard library does not tell the size of a page")]
pub(super) fn page_size() -> u64 {
    // SAFETY: the call takes no pointer, and cannot fail for this name.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_select_a_map_and_any_other_offset_lies_in_the_first() {
        let maps = tempfile::tempdir().unwrap();
        for (map, size) in [("map0", 0x8_0000), ("map1", 0x2_1000), ("map2", 0x1_0000)] {
            fs::create_dir(maps.path().join(map)).unwrap();
            fs::write(maps.path().join(map).join("size"), format!("{size:#018x}\n")).unwrap();
        }
        let at = |offset, page| place(maps.path(), offset, 0x2_0000, page);
        assert_eq!(at(0, 0x1000), Ok(Place { base: 0, skip: 0 }));
        assert_eq!(at(0x1800, 0x1000), Ok(Place { base: 0x1000, skip: 0x800 }));
        assert_eq!(at(0x6_0000, 0x1000), Ok(Place { base: 0, skip: 0x6_0000 }));
        assert_eq!(at(0x1_0000, 0x1_0000), Ok(Place { base: 0x1_0000, skip: 0 }));
        assert_eq!(at(0x2000, 0x1000), Err((2, 0x1_0000)));
        assert_eq!(at(0x4000_0000, 0x1000), Err((0, 0x8_0000)));
    }
}
