//! iCE40 and ECP5 images. They are sent whole, comments included.

use super::{Fault, Header, Place, Refusal};

const ICE40_SYNC: &[u8] = b"\x7e\xaa\x99\x7e";
const ECP5_SYNC: &[u8] = b"\xff\xff\xbd\xb3";
/// ISC_PROGRAM_DONE.
const ECP5_END: &[u8] = b"\x5e\0\0\0";

/// Checks a Lattice image and reads its comments. Any other file gives `None`.
pub fn check(bytes: &[u8]) -> Result<Option<Header>, Refusal> {
    let cut = |place| Fault::Unfinished { place }.at(Place::Byte(bytes.len()));
    let image = bytes.strip_prefix(b"LSCC").unwrap_or(bytes);
    let (comments, rest) = match image.strip_prefix(b"\xff\0") {
        Some(rest) => rest.split_at(comments_length(rest)),
        None => (&[][..], image),
    };
    // Some of Lattice's tools close the comments a few bytes before their text ends.
    let lead = rest.iter().take_while(|&&byte| byte == 0xff).count();
    let window = &rest[..rest.len().min(lead + if comments.is_empty() { 4 } else { 64 })];
    if let Some(sync) = find(window, ICE40_SYNC) {
        match walk_ice40(&rest[sync + ICE40_SYNC.len()..]) {
            None => return Err(cut("before the iCE40's wake-up command")),
            Some(End::Reboot) => return Err(Fault::MultiBoot.into()),
            Some(End::WakeUp | End::Unknown) => {}
        }
    } else if let Some(sync) = find(window, ECP5_SYNC) {
        if !ecp5_is_whole(&rest[sync..]) {
            return Err(cut("before the ECP5's closing command"));
        }
    } else if image.starts_with(b"\xff\0") && rest.len() < lead + 4 {
        return Err(cut("before its sync word"));
    } else {
        return Ok(None);
    }
    let mut header = Header::default();
    String::from_utf8_lossy(comments).split(['\0', '\n']).for_each(|line| header.note(line));
    Ok(Some(header))
}

/// Comments are text, ended by NULs, up to a byte of ones.
fn comments_length(bytes: &[u8]) -> usize {
    let is_text = |&&byte: &&u8| matches!(byte, 0 | b'\t' | b'\n' | b'\r' | b' '..=0xfe);
    bytes.iter().take_while(is_text).count()
}

fn find(bytes: &[u8], pattern: &[u8]) -> Option<usize> {
    bytes.windows(pattern.len()).position(|window| window == pattern)
}

enum End {
    WakeUp,
    Reboot,
    /// A command of unknown length, beyond which nothing can be said.
    Unknown,
}

/// Follows the commands, since data may hold any bytes. `None` means that they ran out.
fn walk_ice40(mut rest: &[u8]) -> Option<End> {
    let (mut width, mut height) = (0, 0);
    loop {
        let &command = rest.split_off_first()?;
        let (opcode, length) = (command >> 4, usize::from(command & 0xf));
        if length > 4 {
            return Some(End::Unknown);
        }
        let value =
            rest.split_off(..length)?.iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
        match (opcode, value) {
            // Configuration or block RAM data, and two bytes of zeros.
            (0, 1 | 3) => rest = rest.get(usize::try_from(width * height / 8 + 2).ok()?..)?,
            (0, 6) => return Some(End::WakeUp),
            (0, 8) => return Some(End::Reboot),
            (6, _) => width = value + 1,
            (7, _) => height = value,
            // CRC, bank, boot address, oscillator, offset and flags.
            (0, 0 | 5) | (1 | 2 | 4 | 5 | 8 | 9, _) => {}
            _ => return Some(End::Unknown),
        }
    }
}

/// Frames may be compressed and their size depends on the part, so the end is found from behind.
/// Only padding may follow it, or the zeros of a file that was filled to a block.
fn ecp5_is_whole(stream: &[u8]) -> bool {
    let last = stream.iter().rposition(|byte| !matches!(byte, 0 | 0xff));
    last.is_some_and(|last| stream[last..].starts_with(ECP5_END))
}
