//! Tells a trace's format from its first lines.

use std::sync::LazyLock;

use hsc_host::text;

use super::error::{Placed, TraceFault};
use super::header::Header;
use super::opening::Opening;
use super::options::{Format, TraceOptions};
use crate::table::alternatives;
use crate::waveform::BusProtocol;

/// The format that was given, unless the content speaks against it; otherwise the content's.
pub(super) fn format(opening: &Opening, options: &TraceOptions) -> Result<Format, Placed> {
    let rows: Vec<_> = opening.0.iter().filter(|(line, _)| !line.starts_with(b"#")).collect();
    let &(first, number) =
        rows.first().copied().or(opening.0.first()).ok_or((None, TraceFault::Empty))?;
    let fits = |format: Format, line: &[u8]| (format.row().fits)(line, options.radix);
    let all = || Format::ALL.iter().copied();
    let score = |format| rows.iter().filter(|(line, _)| fits(format, line)).count();
    let best = all().map(score).max().unwrap_or(0);

    let header = opening.header().map(|position| opening.0[position].0);
    // Rows between tabs can pass for Dinero's, so a whole header outweighs them.
    let is_header =
        |line: &[u8]| !line.starts_with(b"#") && Header::read(line, &mut Vec::new()).is_ok();
    let headed: Vec<_> = all().filter(|it| opening.lines().any(it.row().is_header)).collect();
    let is_banner = all().any(|format| format.row().has_banner && fits(format, first));
    let candidates: Vec<Format> = match header {
        _ if !headed.is_empty() => headed,
        // A comment or a command line of another format can hold the names of columns.
        Some(header) if (is_header(header) || 2 * best < rows.len()) && !is_banner => {
            vec![if header.contains(&b'\t') { Format::Tsv } else { Format::Csv }]
        }
        _ if best == 0 => Vec::new(),
        _ => all().filter(|&format| score(format) == best).collect(),
    };
    let fault = match (options.format, &candidates[..]) {
        (None, &[found]) => return Ok(found),
        (None, &[one, other]) if one.row().yields_to == Some(other) => return Ok(other),
        (None, &[one, other]) if other.row().yields_to == Some(one) => return Ok(one),
        (None, &[one, other, ..]) => {
            TraceFault::Ambiguous { line: text::excerpt(first), formats: [one, other] }
        }
        (None, []) => TraceFault::UnknownFormat(text::excerpt(first)),
        (Some(given), &[found, ..]) if !candidates.contains(&given) => {
            let misfit = rows.iter().find(|(line, _)| !fits(given, line));
            let is_fine = given.is_table()
                && header.is_some_and(|header| Header::read(header, &mut Vec::new()).is_ok());
            match misfit {
                Some(&&(line, number)) if !(is_fine || given.is_table() && found.is_table()) => {
                    let fault = TraceFault::WrongFormat { line: text::excerpt(line), given, found };
                    return Err((Some(number), fault));
                }
                _ => return Ok(given),
            }
        }
        (Some(given), _) => return Ok(given),
    };
    Err((Some(number), fault))
}

/// Refuses a file that is known to be something else.
pub(super) fn refuse_foreign(start: &[u8]) -> Result<(), TraceFault> {
    static WAVEFORM: LazyLock<String> = LazyLock::new(|| {
        let options = BusProtocol::ALL.iter().map(|bus| format!("--bus {}", bus.name()));
        format!("name its bus with {}", alternatives(options))
    });
    const VCD: [&[u8]; 6] = [b"$date", b"$version", b"$timescale", b"$comment", b"$scope", b"$var"];
    let packed = |what, filter| Err(TraceFault::Encoded { what, filter });
    let is_binary = start.iter().take(512).any(|&byte| byte == 0);
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let (what, advice) = match start {
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => return packed("a bzip2 archive", "bzip2 -dc"),
        [0x04, 0x22, 0x4d, 0x18, ..] => return packed("an lz4 archive", "lz4 -dc"),
        [0x1f, 0x8b, ..] => return packed("an archive in an archive", "gzip -dc"),
        _ if start.get(257..262) == Some(b"ustar") && is_binary => {
            ("a tar archive", "take the trace out of it")
        }
        [b'P', b'K', 3, 4, ..] => {
            ("a zip archive or a workbook", "unzip it, or save the sheet as CSV")
        }
        [0x7f, b'E', b'L', b'F', ..] => (
            "an ELF program",
            "trace it with `valgrind --tool=lackey --trace-mem=yes`; --elf takes it for its symbols",
        ),
        [0, 0, 0, 0, 0, 0, 0, 1, 0x49, ..] | [0xfe, 0, 0, 0, ..] => {
            ("an FST waveform", WAVEFORM.as_str())
        }
        _ if VCD.iter().any(|keyword| start.trim_ascii_start().starts_with(keyword)) => {
            ("a VCD waveform", WAVEFORM.as_str())
        }
        _ if start.starts_with(b"PERFILE2") => (
            "perf's binary data",
            "print it with `perf script -F tid,time,event,addr,ip` or `perf mem -D report`",
        ),
        [b'g', b'e', b'm', b'5', rest @ ..] if rest.iter().take(128).any(is_control) => (
            "gem5's binary protobuf format",
            "convert a packet trace with gem5's `util/decode_packet_trace.py IN OUT`, and put a header that names its columns above it, such as `type,address,size,time`",
        ),
        [0x89, b'H', b'S', b'C', ..] => ("a capture", "open it with `hsc report`"),
        _ if is_binary => (
            "binary data",
            "traces are text, and UTF-16 needs its byte-order mark; `hsc unpack` reads a dump of records",
        ),
        _ => return Ok(()),
    };
    Err(TraceFault::Foreign { what, advice })
}
