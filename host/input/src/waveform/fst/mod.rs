//! GTKWave's Fast Signal Trace: blocks of value changes, and then the declarations.
//!
//! This reader is our own because `wellen::stream` 0.25.7 panics on damage: on 16 of 1,000 copies
//! of a 54 kB file with one byte changed, and on 3 of 100 cut ones, where this one never does. It
//! also refuses a pipe. `make bench` holds this reader against `wellen`'s speed and memory.

mod block;
mod bytes;
mod changes;
mod storage;
mod values;

use std::collections::VecDeque;

use bytes::{Bytes, Packing};
use hsc_host::{SourceFacts, TimeUnit};
use storage::{Storage, WRAPPER, WRAPPER_BYTES};
use values::{Runs, Values};

use super::dump::{Dump, DumpFormat, PAUSED_NOTE, Source};
use super::error::WaveformFault::{self, CutHeader, Damaged};
use super::hierarchy::{Hierarchy, MOST_SIGNALS, limit};
use super::run::{Run, Slots};

const HEADER: u8 = 0;
const PAUSES: u8 = 2;
const WIDTHS: u8 = 3;
const NAMES_GZIP: u8 = 4;
const NAMES_LZ4: u8 = 6;
const NAMES_LZ4_TWICE: u8 = 7;

const MOST_PAUSES: usize = 10_000_000;

/// Where the header has the power of ten of a tick in seconds.
const TIMESCALE_OFFSET: usize = 64;

pub const FST: DumpFormat = DumpFormat {
    recognises,
    open: |source, hierarchy| {
        Ok(Box::new(Fst::open(source, hierarchy).map_err(|fault| (None, fault))?))
    },
};

fn recognises(head: &[u8]) -> bool {
    let is_gzip = head.get(WRAPPER_BYTES..).is_some_and(|rest| rest.starts_with(b"\x1f\x8b"));
    // The header block has 329 bytes.
    head.starts_with(b"\0\0\0\0\0\0\0\x01\x49") || head.first() == Some(&WRAPPER) && is_gzip
}

struct Fst {
    runs: Runs,
    femtoseconds: Option<u64>,
    paused: bool,
    cut: bool,
}

impl Fst {
    fn open(source: Source, hierarchy: &mut Hierarchy) -> Result<Self, WaveformFault> {
        let file = Storage::open(source.stream, source.file)?;
        let (mut header, mut pauses, mut widths, mut names) = (None, None, None, None);
        let mut position = 0;
        while let Some((kind, body)) = file.block(position) {
            position = body.end;
            match kind {
                HEADER => header = Some(body),
                PAUSES => pauses = Some(body),
                WIDTHS => widths = Some(body),
                NAMES_GZIP | NAMES_LZ4 | NAMES_LZ4_TWICE => names = Some((kind, body)),
                _ => {}
            }
        }
        let (widths, (kind, names)) = widths.zip(names).ok_or(CutHeader)?;
        let read = |body| file.read(body).ok_or_else(|| file.fault("block"));
        let femtoseconds = header.map(read).transpose()?.and_then(|body| read_timescale(&body));
        let pauses = pauses.map_or(Ok(VecDeque::new()), |body| read_pauses(&read(body)?))?;
        let widths = read_widths(&file, &read(widths)?)?;
        let names = unpack_names(&file, kind, &read(names)?);
        let names = names.ok_or_else(|| file.fault("list of signals"))?;
        let (mut rest, mut declared) = (Bytes(&names), 0);
        while !rest.0.is_empty() {
            match read_entry(&mut rest, &mut declared).ok_or(Damaged("list of signals"))? {
                Entry::Enter(name) => hierarchy.enter(&name)?,
                Entry::Leave => hierarchy.leave(),
                Entry::Bits(name, net) => {
                    let width = *widths.get(net).ok_or(Damaged("list of signals"))?;
                    hierarchy.declare(&name, net, width)?;
                }
                Entry::Port => hierarchy.omission = Some(WaveformFault::ExtendedVcd),
                Entry::Other => {}
            }
        }
        let (paused, cut) = (!pauses.is_empty(), position < file.length);
        let runs = Runs::Here(Box::new(Values::new(file, widths, pauses, source.pace)));
        Ok(Self { runs, femtoseconds, paused, cut })
    }
}

impl Dump for Fst {
    fn watch(&mut self, slots: Slots) {
        self.runs.watch(slots);
    }

    fn fill(&mut self, run: &mut Run) {
        self.runs.fill(run);
    }

    fn describe(&self, facts: &mut SourceFacts) {
        facts.time_unit = self.femtoseconds.map(TimeUnit::Femtoseconds).or(facts.time_unit);
        facts.cut_short |= self.cut;
        facts.notes.extend(self.paused.then(|| PAUSED_NOTE.to_owned()));
        facts.notes.extend(self.cut.then(|| "The waveform's last block is cut off.".to_owned()));
    }
}

fn read_timescale(header: &[u8]) -> Option<u64> {
    let exponent = i32::from(header.get(TIMESCALE_OFFSET)?.cast_signed());
    10_u64.checked_pow(u32::try_from(exponent + 15).ok()?)
}

fn read_pauses(body: &[u8]) -> Result<VecDeque<u64>, WaveformFault> {
    let (mut rest, mut time, mut pauses) = (Bytes(body), 0_u64, VecDeque::new());
    let count = rest.number().ok_or(Damaged("list of pauses"))?;
    limit(count as usize, MOST_PAUSES, "pauses")?;
    let read = (0..count).try_for_each(|_| {
        let stops = rest.byte()? == 0;
        time = time.checked_add(rest.number()?)?;
        pauses.extend(stops.then_some(time));
        Some(())
    });
    read.map(|()| pauses).ok_or(Damaged("list of pauses"))
}

fn read_widths(file: &Storage, body: &[u8]) -> Result<Vec<u32>, WaveformFault> {
    const REAL: u32 = 0;
    const TEXT: u32 = u32::MAX;
    let mut rest = Bytes(body);
    let fault = || file.fault("list of widths");
    let (length, count) = rest.fixed().zip(rest.fixed()).ok_or_else(fault)?;
    limit(count as usize, MOST_SIGNALS, "signals")?;
    let plain = file.unpack(Packing::ZlibOrPlain, rest.0, length).ok_or_else(fault)?;
    let mut rest = Bytes(&plain);
    let width = |_| match u32::try_from(rest.number()?).ok()? {
        REAL => Some(8),
        TEXT => Some(0),
        width => Some(width),
    };
    (0..count).map(width).collect::<Option<_>>().ok_or_else(fault)
}

fn unpack_names(file: &Storage, kind: u8, body: &[u8]) -> Option<Vec<u8>> {
    let mut rest = Bytes(body);
    let length = rest.fixed()?;
    match kind {
        NAMES_GZIP => file.unpack(Packing::Gzip, rest.0, length),
        NAMES_LZ4 => file.unpack(Packing::Lz4, rest.0, length),
        _ => {
            let between = rest.number()?;
            file.unpack(Packing::Lz4, &file.unpack(Packing::Lz4, rest.0, between)?, length)
        }
    }
}

enum Entry {
    Enter(String),
    Leave,
    Bits(String, usize),
    Port,
    Other,
}

/// Reads one declaration. `declared` counts the nets so far.
fn read_entry(rest: &mut Bytes, declared: &mut usize) -> Option<Entry> {
    const ATTRIBUTE: u8 = 252;
    const ATTRIBUTE_END: u8 = 253;
    const SCOPE: u8 = 254;
    const SCOPE_END: u8 = 255;
    const PORT: u8 = 18;
    /// The kinds of variable that hold reals or strings.
    const NOT_BITS: [u8; 5] = [3, 4, 20, 21, 29];
    Some(match rest.byte()? {
        SCOPE => {
            let (_kind, name, _component) = (rest.byte()?, rest.text()?, rest.text()?);
            Entry::Enter(name.replace(' ', ""))
        }
        SCOPE_END => Entry::Leave,
        ATTRIBUTE => {
            let (_kinds, _name, _argument) = (rest.take(2)?, rest.text()?, rest.number()?);
            Entry::Other
        }
        ATTRIBUTE_END => Entry::Other,
        kind => {
            let (_direction, name, _width) = (rest.byte()?, rest.text()?, rest.number()?);
            let alias = usize::try_from(rest.number()?).ok()?;
            *declared += usize::from(alias == 0);
            let net = if alias == 0 { *declared } else { alias } - 1;
            match kind {
                PORT => Entry::Port,
                _ if NOT_BITS.contains(&kind) => Entry::Other,
                _ => Entry::Bits(name.into_owned(), net),
            }
        }
    })
}
