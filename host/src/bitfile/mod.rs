//! FPGA configuration files, and the image of one in the loader's RAM.
//!
//! ```
//! use hsc_host::bitfile::Bitfile;
//!
//! let text = "Xilinx ASCII Bitstream\nPart: 4013e\nBits: 12\n00010010\n0011\n";
//! let bitfile = Bitfile::parse(text.as_bytes(), "top.rbt")?;
//! assert_eq!((bitfile.bits(), bitfile.part()), (12, Some("4013e")));
//! assert_eq!(bitfile.to_ram_words(), [0xffff_3f12]);
//! # Ok::<(), hsc_host::bitfile::BitfileError>(())
//! ```

mod bit;
mod error;
mod header;
mod lattice;
mod length_count;
mod rbt;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use error::{BitfileError, Fault, Place};

use error::Refusal;
use header::Header;

/// Bounds what an endless input, such as a device, can take. It is just under a power of two,
/// because the buffer doubles.
const LARGEST_MIB: u64 = 250;
/// An `.rbt` takes a byte for each bit.
const LARGEST_TEXT_MIB: u64 = 1000;

/// What Xilinx's tools write for verification. A binary mask has a bitstream's header and
/// commands, so its name is what gives it away.
const VERIFICATION_EXTENSIONS: [&str; 7] = ["msk", "msd", "rba", "rbb", "rbd", "ebc", "ebd"];

/// Files that are often given in place of the bitstream that they hold.
const CONTAINERS: [(&[u8], &str); 4] = [
    (b"\x1f\x8b\x08", "gzip"),
    (b"PK\x03\x04", "zip"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
];

/// How a file holds its stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Rows of `0` and `1` under a text header.
    Rbt,
    /// Bytes behind Xilinx's binary header.
    Bit,
    /// The stream alone. Lattice's binary files are all of this kind, whatever their names.
    Raw,
}

/// A configuration stream, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitfile {
    format: Format,
    header: Header,
    bytes: Vec<u8>,
    bits: u64,
}

impl Bitfile {
    /// Reads and checks a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, BitfileError> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Self::from_reader(file, &name),
            Err(cause) => Err(Refusal::from(Fault::Unreadable(cause)).of(&name)),
        }
    }

    /// Reads an input to its end, and [parses](Self::parse) it.
    pub fn from_reader(input: impl Read, name: &str) -> Result<Self, BitfileError> {
        let fault = match read_within_limit(input) {
            Ok(Some(bytes)) => return Self::parse(&bytes, name),
            Ok(None) => Fault::TooLarge,
            Err(cause) => Fault::Unreadable(cause),
        };
        Err(Refusal::from(fault).of(name))
    }

    /// Checks a file's content, which decides the format.
    ///
    /// `name` is for messages. Its extension can only get a file refused: a mask file, or an
    /// `.rbt` or `.bit` whose header is beyond recognition.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self, BitfileError> {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy();
        Self::recognise(bytes, &extension.to_ascii_lowercase()).map_err(|refusal| refusal.of(name))
    }

    fn recognise(bytes: &[u8], extension: &str) -> Result<Self, Refusal> {
        if bytes.is_empty() {
            return Err(Fault::Empty.into());
        }
        if VERIFICATION_EXTENSIONS.contains(&extension) {
            return Err(Fault::Mask { sign: format!("the extension .{extension}") }.into());
        }
        if let Some(&(_, kind)) = CONTAINERS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
            return Err(Fault::Compressed { kind }.into());
        }
        if bit::has_magic(bytes) {
            return bit::parse(bytes);
        }
        if rbt::is_text(bytes) {
            return rbt::parse(bytes);
        }
        if let Some(header) = lattice::check(bytes)? {
            return Ok(Self::of_bytes(Format::Raw, header, bytes));
        }
        if matches!(extension, "rbt" | "bit") {
            return Err(Fault::NotAsNamed { extension: extension.to_owned() }.at(Place::Byte(0)));
        }
        let raw = Self::of_bytes(Format::Raw, Header::default(), bytes);
        length_count::check(bytes, raw.bits).map_err(|fault| fault.at(Place::Byte(bytes.len())))?;
        Ok(raw)
    }

    fn of_bytes(format: Format, header: Header, bytes: &[u8]) -> Self {
        Self { format, header, bytes: bytes.to_vec(), bits: 8 * bytes.len() as u64 }
    }

    /// The stream in the order of sending, each byte's top bit first. Ones fill the last byte.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The length of the stream, without padding. It is never zero.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The design's name as the file gives it, with any `;UserID=...` that follows.
    pub fn design(&self) -> Option<&str> {
        self.header.design.as_deref()
    }

    /// The FPGA that the stream is for.
    pub fn part(&self) -> Option<&str> {
        self.header.part.as_deref()
    }

    /// When the file was made, in its tool's own notation.
    pub fn date(&self) -> Option<&str> {
        self.header.date.as_deref()
    }

    /// How the file held the stream.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The image for the loader's RAM. The first byte to send is the lowest of word 0, and ones
    /// fill the last word.
    pub fn to_ram_words(&self) -> Vec<u32> {
        crate::loader::to_words(&self.bytes)
    }
}

fn read_within_limit(mut input: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(2 * rbt::START);
    input.by_ref().take(rbt::START as u64).read_to_end(&mut bytes)?;
    let largest = if rbt::is_text(&bytes) { LARGEST_TEXT_MIB } else { LARGEST_MIB } << 20;
    input.take(largest + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= largest).then_some(bytes))
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Rbt => "rbt",
            Self::Bit => "bit",
            Self::Raw => "raw",
        })
    }
}
