//! From a trace file to a report: readers on one side of an HSC monitor, histograms on the other.
//!
//! ```
//! use hsc_analysis::{Trace, TraceOptions};
//! use hsc_host::{Batch, EventSource};
//!
//! let text = "address,type\n0x1000,read\n0x1004,write\n";
//! let mut trace = Trace::open("example.csv", text.as_bytes(), &TraceOptions::default())?;
//! let mut batch = Batch::default();
//! trace.fill(&mut batch)?;
//! assert_eq!(batch.events().len(), 2);
//! # Ok::<(), hsc_analysis::TraceError>(())
//! ```

mod aside;
mod generated;
mod live;
mod measure;

pub use generated::{GeneratedError, measure_generated};
pub use hsc_input::{
    AddressUnit, BusProtocol, Format, Input, InputError, InputOptions, Radix, SignalRole, Trace,
    TraceError, TraceFault, TraceOptions, Waveform, WaveformError, WaveformFault, WaveformOptions,
    write_csv,
};
#[doc(hidden)]
pub use hsc_report::internal::printable;
pub use hsc_report::{
    Change, Clash, ConfigError, ConfigFault, Diff, Histogram, MergeError, Merger, NamedCounter,
    Plan, PlanError, Range, RangeChange, Report, Size, SizeError, Sizing, SizingOption,
    StaticConfig, SymbolError, SymbolFault, Symbols, Timeline, TimelineColumn, TooManyRanges,
    write_dump_capture, write_records_json, write_records_text,
};
pub use hsc_topo as topo;
pub use live::{Activity, Period, Watch, WatchedRange};
pub use measure::{Measurement, measure, measure_static};
