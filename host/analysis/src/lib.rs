//! From a trace, a waveform or a device to a report on who touched which memory.
//!
//! A [`Measurement`] says what to count. A [`Simulation`] runs it on an [`Input`], and a
//! [`DeviceAddress`] opens a device to [record](Measurement::record) or [watch](Watch::join). The
//! `gateware` feature adds the engines that simulate clock by clock.
//!
//! ```no_run
#![doc = include_str!("../examples/report.rs")]
//! ```

mod aside;
mod device;
mod error;
mod front;
mod generated;
mod link_trials;
mod live;
mod measure;
mod record;
mod simulation;
mod told;

#[doc(hidden)]
pub use device::playback;
pub use device::{Connection, DeviceAddress};
pub use error::{AddressError, Error, Hint};
pub use generated::{GeneratedError, measure_generated};
pub use hsc_host::transport::{Base, BaseError};
pub use hsc_host::{Cache, CacheCounts, CacheError, CacheUse, Driver, Handovers};
pub use hsc_input::{
    AddressUnit, BusProtocol, Format, Input, InputError, InputOptions, Radix, SignalRole, Trace,
    TraceError, TraceFault, TraceOptions, Waveform, WaveformError, WaveformFault, WaveformOptions,
    write_csv,
};
pub use hsc_regmap::Profile;
#[doc(hidden)]
pub use hsc_report::internal::{Records, percent_resolved, printable, source_label, watched_words};
pub use hsc_report::{
    Change, Clash, Coarse, ConfigError, ConfigFault, Diff, Growth, Histogram, LinkOption,
    LinkSizing, MemoryMap, MergeError, Merger, NamedCounter, Order, Plan, PlanError, Printout,
    PrintoutError, Range, RangeChange, Region, Report, Size, SizeError, Sizing, SizingOption,
    Source, StaticConfig, SymbolError, SymbolFault, Symbols, TapTotals, Timeline, TimelineColumn,
    TooManyRanges, Usage, write_dump_capture, write_map_dump_capture, write_records_json,
    write_records_text,
};
pub use hsc_sim::Engine;
pub use hsc_topo as topo;
pub use link_trials::size_for_link;
pub use live::{Activity, Period, Sweep, Watch, WatchedRange};
pub use measure::{Measurement, measure, measure_static};
pub use simulation::Simulation;
