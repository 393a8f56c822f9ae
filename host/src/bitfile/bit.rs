//! Xilinx's `.bit`: a magic string, lettered fields, and the stream as field `e`.

use super::header::{Header, printable};
use super::{Bitfile, Fault, Format, Place, Refusal};

const MAGIC: &[u8] = b"\x00\x09\x0f\xf0\x0f\xf0\x0f\xf0\x0f\xf0\x00";

/// Whether the file starts with the magic string, or ends inside it.
pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || MAGIC.starts_with(bytes)
}

pub fn parse(bytes: &[u8]) -> Result<Bitfile, Refusal> {
    let cut = |place| Fault::Unfinished { place }.at(Place::Byte(bytes.len()));
    let in_header = || cut("in its header");
    let mut header = Header::default();
    // Two bytes of unknown meaning follow the magic string.
    let mut rest = bytes.get(MAGIC.len() + 2..).ok_or_else(in_header)?;
    let (place, stream, declared) = loop {
        let place = Place::Byte(bytes.len() - rest.len());
        let (&key, field) = rest.split_first().ok_or_else(in_header)?;
        if key == b'e' {
            let (length, stream) = field.split_first_chunk().ok_or_else(in_header)?;
            break (place, stream, u64::from(u32::from_be_bytes(*length)));
        }
        if !key.is_ascii_lowercase() {
            return Err(Fault::UnknownField { key }.at(place));
        }
        let (length, field) = field.split_first_chunk().ok_or_else(in_header)?;
        let value;
        (value, rest) =
            field.split_at_checked(u16::from_be_bytes(*length).into()).ok_or_else(in_header)?;
        let value = printable(&String::from_utf8_lossy(value));
        match key {
            b'a' => header.design = value,
            b'b' => header.part = value,
            b'c' | b'd' => {
                header.date =
                    header.date.into_iter().chain(value).reduce(|day, time| day + " " + &time);
            }
            _ => {}
        }
    };
    Fault::unless_equal("the header's length field", 8 * declared, 8 * stream.len() as u64)
        .map_err(|fault| fault.at(place))?;
    if stream.is_empty() {
        return Err(cut("before its data"));
    }
    Ok(Bitfile::of_bytes(Format::Bit, header, stream))
}
