//! Tells a trace's format from its first lines.

use hsc_host::text;

use super::dinero::Dinero;
use super::dramsys::Dramsys;
use super::header::Header;
use super::lackey::Lackey;
use super::perf::PerfScript;
use super::perf_mem::PerfMem;
use super::pin::Pin;
use super::simulators::{Dramsim3, Ramulator, RamulatorCpu};
use super::words::contains;
use super::{Format, Placed, TraceFault, TraceOptions};

/// The lines in which a header that lacks a column is looked for.
const TITLE_LINES: usize = 50;

/// The first lines that are not blank, each with its number.
pub(super) struct Opening<'a>(pub Vec<(&'a [u8], u64)>);

impl<'a> Opening<'a> {
    pub fn lines(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        self.0.iter().map(|&(line, _)| line)
    }

    /// The position of a CSV header. A title may stand above it. One name counts only on the first
    /// line: further down it may belong to anything, and the rows above it would be skipped unread.
    pub fn header(&self) -> Option<usize> {
        let titles = || self.lines().take(TITLE_LINES);
        // Every name of the address column has one of these, and most lines neither.
        let is_whole = |line: &[u8]| {
            (contains(line, "addr") || contains(line, "adr"))
                && Header::read(line, &mut Vec::new()).is_ok()
        };
        // A comment may describe the header, and is the header only if there is no other.
        (self.lines().position(|line| !line.starts_with(b"#") && is_whole(line)))
            .or_else(|| self.lines().position(is_whole))
            .or_else(|| titles().position(|line| Header::known_columns(line) > 1))
            .or_else(|| titles().take(1).position(|line| Header::known_columns(line) > 0))
    }

    /// The format that was given, unless the content speaks against it; otherwise the content's.
    pub fn format(&self, options: &TraceOptions) -> Result<Format, Placed> {
        let rows: Vec<_> = self.0.iter().filter(|(line, _)| !line.starts_with(b"#")).collect();
        let &(first, number) =
            rows.first().copied().or(self.0.first()).ok_or((None, TraceFault::Empty))?;
        let perf_mem = PerfMem::new(self.lines());
        let fits = |format, line: &[u8]| match format {
            Format::Lackey => Lackey::recognises(line),
            Format::Csv | Format::Tsv => false,
            Format::Dramsim3 => {
                Dramsim3::read(line).is_some_and(|(address, ..)| text::hex(address).is_some())
            }
            Format::Ramulator => Ramulator::read(line).is_some(),
            Format::RamulatorCpu => RamulatorCpu::read(line, options.radix).is_some(),
            Format::Dinero => Dinero::recognises(line, options.radix),
            Format::Dramsys => Dramsys::read(line).is_some(),
            Format::Pin => Pin::read(line).is_some(),
            Format::PerfScript => PerfScript::recognises(line),
            Format::PerfMem => perf_mem.read(line).is_some() || PerfMem::is_header(line),
        };
        let score = |format| rows.iter().filter(|(line, _)| fits(format, line)).count();
        let best = Format::ALL.iter().map(|&format| score(format)).max().unwrap_or(0);

        let header = self.header().map(|position| self.0[position].0);
        // Rows between tabs can pass for Dinero's, so a whole header outweighs them.
        let is_header =
            |line: &[u8]| !line.starts_with(b"#") && Header::read(line, &mut Vec::new()).is_ok();
        let candidates: Vec<Format> = match header {
            _ if self.lines().any(PerfMem::is_header) => vec![Format::PerfMem],
            // A comment or a command line of another format can hold the names of columns.
            Some(header)
                if (is_header(header) || 2 * best < rows.len()) && !Lackey::recognises(first) =>
            {
                vec![if header.contains(&b'\t') { Format::Tsv } else { Format::Csv }]
            }
            _ if best == 0 => Vec::new(),
            _ => Format::ALL.iter().copied().filter(|&format| score(format) == best).collect(),
        };
        let fault = match (options.format, &candidates[..]) {
            // A cycle can pass for an instruction's address, but Pin writes `R` and `W`.
            (None, &[found] | &[Format::Pin, found @ Format::Dramsys]) => return Ok(found),
            (None, &[one, other, ..]) => {
                TraceFault::Ambiguous { line: text::excerpt(first), formats: [one, other] }
            }
            (None, []) => TraceFault::UnknownFormat(text::excerpt(first)),
            (Some(given), &[found, ..]) if !candidates.contains(&given) => {
                let misfit = rows.iter().find(|(line, _)| !fits(given, line));
                let is_fine = given.is_table()
                    && header.is_some_and(|header| Header::read(header, &mut Vec::new()).is_ok());
                match misfit {
                    Some(&&(line, number))
                        if !(is_fine || given.is_table() && found.is_table()) =>
                    {
                        let fault =
                            TraceFault::WrongFormat { line: text::excerpt(line), given, found };
                        return Err((Some(number), fault));
                    }
                    _ => return Ok(given),
                }
            }
            (Some(given), _) => return Ok(given),
        };
        Err((Some(number), fault))
    }
}

/// Refuses a file that is known to be something else.
pub(super) fn refuse_foreign(start: &[u8]) -> Result<(), TraceFault> {
    const WAVEFORM: &str =
        "name its bus with --bus axi, --bus wishbone or --bus wishbone-pipelined";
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
        [0, 0, 0, 0, 0, 0, 0, 1, 0x49, ..] | [0xfe, 0, 0, 0, ..] => ("an FST waveform", WAVEFORM),
        _ if VCD.iter().any(|keyword| start.trim_ascii_start().starts_with(keyword)) => {
            ("a VCD waveform", WAVEFORM)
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
