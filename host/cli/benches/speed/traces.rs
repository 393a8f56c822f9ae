//! The traces that are replayed.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::process::Process;

const SOURCES: usize = 4;
const HEAP: u64 = 0x7f3a_0000_0000;
/// The bytes of each source's memory: 4096 pages, so that there are up to 65,536 ranges.
const SHARE: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub enum Locality {
    /// Each source walks through its own memory, and one access in 20 goes anywhere.
    Good,
    /// Every access goes anywhere, so that nearly each one evicts.
    Poor,
}

impl Locality {
    pub const ALL: [Self; 2] = [Self::Good, Self::Poor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Good => "good locality",
            Self::Poor => "poor locality",
        }
    }
}

/// Writes a trace of about 65,000 ranges.
pub fn write_csv(path: &Path, rows: u64, locality: Locality) -> Result<()> {
    let mut walked = [0; SOURCES];
    write_rows(path, rows, |src, random| {
        let (dst, offset) = match locality {
            Locality::Good if random.u8(..20) > 0 => {
                walked[src] = (walked[src] + 8) % SHARE;
                (src, walked[src])
            }
            _ => (random.usize(..SOURCES), random.u64(..SHARE) & !7),
        };
        (dst, HEAP + dst as u64 * SHARE + offset)
    })
}

/// Writes a trace in which every access goes anywhere in four memories of a gigabyte, whose
/// addresses have up to 8, 8, 10 and 12 digits. Ten million rows make four million ranges.
pub fn write_scattered_csv(path: &Path, rows: u64) -> Result<()> {
    const STARTS: [u64; SOURCES] = [0, 0x8000_0000, 0x55_0000_0000, HEAP];
    const PAGES: u64 = 280_000;
    write_rows(path, rows, |_, random| {
        let dst = random.usize(..SOURCES);
        (dst, STARTS[dst] + (random.u64(..PAGES << 12) & !7))
    })
}

/// Writes a native trace in which four sources take turns at random, and a third of all is writes.
/// `target` gives a source's next destination and address.
fn write_rows(
    path: &Path,
    rows: u64,
    mut target: impl FnMut(usize, &mut Rng) -> (usize, u64),
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, File::create(path)?);
    writeln!(out, "src,dst,address,type")?;
    let mut random = Rng::with_seed(1);
    for _ in 0..rows {
        let src = random.usize(..SOURCES);
        let (dst, address) = target(src, &mut random);
        let operation = if random.u8(..3) == 0 { "write" } else { "read" };
        writeln!(out, "{src},{dst},{address:#x},{operation}")?;
    }
    // Otherwise the system writes it out while a process is timed.
    Ok(out.into_inner()?.sync_all()?)
}

/// Traces a real program: gzip, as it packs 150,000 bytes of words.
pub fn write_lackey(directory: &Path, name: &str) -> Result<()> {
    let mut random = Rng::with_seed(1);
    let mut letter = || if random.u8(..6) == 0 { ' ' } else { random.lowercase() };
    fs::write(directory.join("words"), (0..150_000).map(|_| letter()).collect::<String>())?;
    let log = format!("--log-file={name}");
    let words = ["valgrind", "--tool=lackey", "--trace-mem=yes", &log, "gzip", "-c", "words"];
    Process::new(directory, &words).run()?;
    Ok(File::open(directory.join(name))?.sync_all()?)
}
