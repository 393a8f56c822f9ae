//! Why a waveform cannot be read.

use std::io;

use hsc_regmap::SourceBits;

use super::protocol::families;
use super::role::SignalRole;
use crate::table::alternatives;

const PLAIN_SIGNALS: &str = "assign the members of a bus to plain signals in the test bench";

/// A fault and its line.
pub type Placed = (Option<u64>, WaveformFault);

/// A fault in a waveform or in the choice of its bus, with its place.
#[derive(Debug, thiserror::Error)]
#[error("{name}{}: {fault}", line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct WaveformError {
    /// What messages call the file.
    pub name: String,
    /// The line, from 1, if the fault has one.
    pub line: Option<u64>,
    /// What is wrong.
    pub fault: WaveformFault,
}

/// What is wrong with a waveform, or with the choice of its bus.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WaveformFault {
    /// Reading failed.
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    /// The temporary copy of an FST file could not be made.
    #[error("cannot copy it to a temporary file: {0}; TMPDIR sets the directory")]
    Copy(io::Error),
    /// It is in neither format.
    #[error("this is neither VCD nor FST, and the bus options are for waveforms only")]
    NotAWaveform,
    /// The declarations are incomplete.
    #[error("the file ends before its list of signals does: it was cut off, or is being written")]
    CutHeader,
    /// VCD text that means nothing.
    #[error("expected {expected}, found `{found}`: the file is damaged here")]
    Syntax {
        /// What belongs here.
        expected: &'static str,
        /// The start of what is here.
        found: String,
    },
    /// This part of an FST file makes no sense.
    #[error("this FST file has a damaged {0}: write it again")]
    Damaged(&'static str),
    /// Something is larger than the reader takes.
    #[error("more than {limit} {what}: the file is damaged, or dump less of the design")]
    Limit {
        /// What there are too many of.
        what: &'static str,
        /// The most that is taken.
        limit: usize,
    },
    /// No signals are named like a bus.
    #[error(
        "found no bus: no signal's name ends in {} as the bus needs; \
         name the signals with --signal ROLE=PATH",
        alternatives(families().flat_map(|it| it.row().marks.iter().take(2)).map(SignalRole::to_string))
    )]
    NoBus,
    /// There is a choice to make. Holds the options for each bus.
    #[error("found {} buses; count them all with --all-buses, or choose one:{}", .0.len(), lines(.0))]
    SeveralBuses(Vec<String>),
    /// There are more buses than a message should list.
    #[error(
        "found {count} buses; count them all with --all-buses, or choose one with --prefix. The first are:{}",
        lines(first)
    )]
    #[non_exhaustive]
    ManyBuses {
        /// How many there are.
        count: usize,
        /// The options for each of the first.
        first: Vec<String>,
    },
    /// The file is an extended VCD, as `$dumpports` writes it.
    #[error(
        "extended VCD is not read: convert it with `evcd2vcd FILE > waves.vcd`, which comes with \
         GTKWave, or dump with $dumpvars in place of $dumpports"
    )]
    ExtendedVcd,
    /// The file is in GHDL's own format.
    #[error(
        "this is GHDL's GHW format, which is not read: simulate again with --vcd=waves.vcd or \
         --fst=waves.fst in place of --wave. Those leave out records, so {PLAIN_SIGNALS}"
    )]
    Ghw,
    /// No bus was found, and the simulator says that it left out signals. Holds the first.
    #[error("found no bus, but GHDL left out records and arrays such as `{0}`: {PLAIN_SIGNALS}")]
    RecordsLeftOut(String),
    /// What the waveform shows does not settle how to read it.
    #[error("{evidence}; choose one:{}", lines(options))]
    #[non_exhaustive]
    Unclear {
        /// What it shows.
        evidence: String,
        /// The options that settle it.
        options: Vec<String>,
    },
    /// No bus has the given prefix.
    #[error("no bus has the prefix `{prefix}`{}", suggest(near))]
    UnknownPrefix {
        /// The prefix.
        prefix: String,
        /// Options that come near it.
        near: Vec<String>,
    },
    /// No signal has the given path.
    #[error("there is no signal `{path}`{}", suggest(near))]
    UnknownSignal {
        /// The path.
        path: String,
        /// Paths that come near it.
        near: Vec<String>,
    },
    /// The bus lacks a signal that its protocol needs.
    #[error("found no {role} for `{prefix}`: name it with --signal {role}=PATH{}", suggest(near))]
    MissingRole {
        /// The signal's role.
        role: SignalRole,
        /// The bus's prefix.
        prefix: String,
        /// Options that might supply it.
        near: Vec<String>,
    },
    /// A signal was given for another protocol.
    #[error("this bus has no {0}: check --bus and --signal")]
    ForeignRole(SignalRole),
    /// No clock, or more than one, lies near the bus. Holds the options for the likely ones.
    #[error(
        "cannot tell the bus's clock: name it with --clock PATH, or give --clock none if each \
         time step is a sample{}",
        suggest(.0)
    )]
    UnknownClock(Vec<String>),
    /// A signal has too many bits for its role.
    #[error(
        "`{path}` has {width} bits, but {role} has at most {widest}: name another signal, \
         or a part such as `{path}[0]`"
    )]
    TooWide {
        /// The signal.
        path: String,
        /// Its role.
        role: &'static str,
        /// Its bits.
        width: u32,
        /// The most bits for the role.
        widest: u32,
    },
    /// An id does not fit a source id.
    #[error("the id {0} is too large for a source: use --source-bits HI:LO, or --merge-sources")]
    WideId(u64),
    /// An id, or the chosen bits of it, are beyond the monitor's sources.
    #[error(
        "source {source_id}, from the {width} bits of `{path}`, is beyond the monitor's {limit} sources"
    )]
    #[non_exhaustive]
    WideSource {
        /// The source.
        source_id: u64,
        /// The id's signal.
        path: String,
        /// Its bits.
        width: u32,
        /// How many sources the monitor has.
        limit: u32,
        /// The highest bits that would fit.
        fitting: SourceBits,
    },
    /// Source bits were given for a bus without ids. Holds the id's role, if the protocol has one.
    #[error("--source-bits takes bits of an id, and this bus has none: {}",
        .0.map_or("leave it out".to_owned(), |role| format!("leave it out, or give --signal {role}=PATH")))]
    NoId(Option<SignalRole>),
    /// The source bits reach beyond an id.
    #[error("--source-bits {bits} reaches beyond `{path}`, whose bits are {}:0", width.saturating_sub(1))]
    #[non_exhaustive]
    BeyondId {
        /// The bits that were given.
        bits: SourceBits,
        /// The id's signal.
        path: String,
        /// Its bits.
        width: u32,
    },
    /// The buses with traffic need more sources than the monitor has.
    #[error(
        "its buses need more than {limit} sources: take fewer with --prefix or --bus, give fewer \
         --source-bits or a larger --profile, or use --merge-sources"
    )]
    #[non_exhaustive]
    ManySources {
        /// How many there can be.
        limit: u32,
    },
    /// A signal of one bus was given for all of them.
    #[error(
        "with --all-buses, --signal can only name the reset or leave a role out: to name {0}, read \
         its bus alone with --prefix"
    )]
    SignalOfOneBus(SignalRole),
    /// Two options contradict each other.
    #[error("{0} and {1} do not go together: leave one out")]
    Clash(&'static str, &'static str),
    /// A word address does not fit 64 bits as bytes.
    #[error("word {0:#x} lies beyond 64 bits of byte address: use --address-unit byte")]
    WideAddress(u64),
}

impl WaveformFault {
    pub(super) fn unclear(evidence: String, options: &[&str]) -> Self {
        Self::Unclear { evidence, options: options.iter().map(|&one| one.to_owned()).collect() }
    }
}

fn lines(items: &[String]) -> String {
    items.iter().flat_map(|item| ["\n  ", item]).collect()
}

fn suggest(near: &[String]) -> String {
    if near.is_empty() { String::new() } else { format!("; the nearest are:{}", lines(near)) }
}
