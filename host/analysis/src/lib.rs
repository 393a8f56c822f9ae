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
mod config;
mod diff;
mod dump;
mod generated;
mod histogram;
mod input;
mod insights;
mod live;
mod measure;
mod merge;
mod plan;
mod report;
mod size;
mod sizing;
mod symbols;
mod timeline;
pub mod topo;
mod trace;
mod waveform;

pub use config::{ConfigError, ConfigFault, NamedCounter, StaticConfig};
pub use diff::{Change, Diff, RangeChange};
pub use dump::write_dump_capture;
pub use generated::{GeneratedError, measure_generated};
pub use histogram::{Histogram, Range, TooManyRanges};
pub use live::{Activity, Period, Watch, WatchedRange};
pub use measure::{Measurement, measure, measure_static};
pub use merge::{Clash, MergeError, Merger};
pub use plan::{Plan, PlanError};
pub use report::{Report, printable, write_records_json, write_records_text};
pub use size::{Size, SizeError};
pub use sizing::{Sizing, SizingOption};
pub use symbols::{SymbolError, SymbolFault, Symbols};
pub use timeline::{Timeline, TimelineColumn};
pub use trace::{Format, Radix, Trace, TraceError, TraceFault, TraceOptions, write_csv};
pub use waveform::{
    AddressUnit, BusProtocol, SignalRole, Waveform, WaveformError, WaveformFault, WaveformOptions,
};
