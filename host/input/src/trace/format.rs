//! The kinds of trace, and the choices that a trace's content cannot settle.

use std::fmt;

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

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Lackey,
        Self::Csv,
        Self::Tsv,
        Self::Dramsim3,
        Self::Ramulator,
        Self::RamulatorCpu,
        Self::Dinero,
        Self::Pin,
        Self::PerfScript,
        Self::PerfMem,
        Self::Dramsys,
    ];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lackey => "lackey",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Dramsim3 => "dramsim3",
            Self::Ramulator => "ramulator",
            Self::RamulatorCpu => "ramulator-cpu",
            Self::Dinero => "dinero",
            Self::Pin => "pin",
            Self::PerfScript => "perf-script",
            Self::PerfMem => "perf-mem",
            Self::Dramsys => "dramsys",
        }
    }

    /// Whether it has columns under a header.
    pub(super) const fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }

    pub(super) const fn example(self) -> &'static str {
        match self {
            Self::Lackey => " L 0400a000,8",
            Self::Csv | Self::Tsv => "0,1,0x1000,read",
            Self::Dramsim3 => "0x1000 READ 30",
            Self::Ramulator => "0x1000 R` or `LD 0x1000",
            Self::RamulatorCpu => "3 4096 8192` or `3 4096 W",
            Self::Dinero => "0 7ffe10` or `r 7ffe10 4",
            Self::Pin => "0x400810: R 0x602040",
            Self::PerfScript => "ls 71 7.25: page-faults: 404020 401136",
            Self::PerfMem => "71,71,0x401136,0x404020,0,0x42,ls:main",
            Self::Dramsys => "31: read 0x400140",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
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
