//! The image RAM, through its paged window.

use std::ops::Range;

use hsc_regmap::reg::{loader_page, loader_window};

use super::LoadError;
use crate::Bus;
use crate::driver::link;

const PAGE_BYTES: u32 = 4 * loader_window::REGISTER.words;

/// Visits the pages that `count` words from `address` lie in, with each part's register offset.
fn each_page<B: Bus>(
    bus: &mut B,
    address: u32,
    count: usize,
    mut visit: impl FnMut(&mut B, u32, Range<usize>) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let mut done = 0;
    while done < count {
        let address = address + 4 * done as u32;
        let (page, inside) = (address / PAGE_BYTES, address % PAGE_BYTES);
        let end = count.min(done + (PAGE_BYTES - inside) as usize / 4);
        link::write(bus, &loader_page::REGISTER, loader_page::PAGE.put(page))?;
        visit(bus, loader_window::OFFSET + inside, done..end)?;
        done = end;
    }
    Ok(())
}

pub(super) fn read(bus: &mut impl Bus, address: u32, count: usize) -> Result<Vec<u32>, LoadError> {
    let mut words = vec![0; count];
    each_page(bus, address, count, |bus, offset, part| Ok(bus.read(offset, &mut words[part])?))?;
    Ok(words)
}

/// Writes until all reads back. It reads only after the last write, to catch pages that alias.
pub(super) fn write(bus: &mut impl Bus, address: u32, words: &[u32]) -> Result<(), LoadError> {
    let mut attempts = 0;
    loop {
        each_page(bus, address, words.len(), |bus, offset, part| {
            Ok(bus.write(offset, &words[part])?)
        })?;
        let found = read(bus, address, words.len())?;
        let Some(at) = words.iter().zip(&found).position(|(a, b)| a != b) else { return Ok(()) };
        attempts += 1;
        if attempts == link::ATTEMPTS {
            let address = address + 4 * at as u32;
            return Err(LoadError::ReadBack { address, written: words[at], read: found[at] });
        }
    }
}
