//! The kinds of trace, and the choices that a trace's content cannot settle.

/// A kind of trace file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The output of `valgrind --tool=lackey --trace-mem=yes`.
    Lackey,
    /// Columns `src`, `dst`, `address`, `type` and `time` under a header, in any order.
    Csv,
    /// The same between tabs. For both, the header shows the separator.
    Tsv,
    /// DRAMsim3's and DRAMSim2's `0x2000D5C0 READ 30`.
    Dramsim3,
    /// Ramulator 1's `0x12345680 R`, or Ramulator 2's `LD 0x12345680`.
    Ramulator,
    /// Ramulator's `BUBBLES READ [WRITEBACK]` or `BUBBLES ADDRESS R|W`, in decimal.
    RamulatorCpu,
    /// Dinero's `LABEL ADDRESS` or `LETTER ADDRESS SIZE`, in hex.
    Dinero,
    /// The output of Pin's `pinatrace`.
    Pin,
    /// The output of `perf script` with the fields `event` and `addr`.
    PerfScript,
    /// The output of `perf mem -D report`.
    PerfMem,
    /// DRAMSys's `31: (64) read 0x400140`.
    Dramsys,
}

/// How to read an address that has no `0x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Radix {
    /// Base 16.
    Hex,
    /// Base 10.
    Decimal,
}

impl Radix {
    /// Both.
    pub const ALL: &[Self] = &[Self::Hex, Self::Decimal];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hex => "hex",
            Self::Decimal => "decimal",
        }
    }

    #[inline]
    pub(super) fn read(self, digits: &[u8]) -> Option<u64> {
        match self {
            Self::Hex => hsc_host::text::hex(digits),
            Self::Decimal => hsc_host::text::number(digits),
        }
    }
}

/// How to read a trace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The format. With `None` it is told from the content.
    pub format: Option<Format>,
    /// The base of addresses without `0x`. With `None` it is the format's, and where the format
    /// allows both, digits that look like hex are an error. Lackey and perf always write hex.
    pub radix: Option<Radix>,
    /// Whether a CPU trace's instruction fetches are events.
    pub instructions: bool,
    /// Whether every source becomes source 0.
    pub merge_sources: bool,
    /// The most threads that can get a source id. With `None`, as many as an event can name.
    pub thread_limit: Option<usize>,
}
