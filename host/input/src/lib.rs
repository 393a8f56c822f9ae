//! Traces and waveforms as the events that an HSC monitor takes.
//!
//! ```
//! use hsc_input::{Input, InputOptions};
//! use hsc_host::{Batch, EventSource};
//!
//! let text = "address,type\n0x1000,read\n0x1004,write\n";
//! let mut input = Input::from_reader("example.csv", text.as_bytes(), &InputOptions::default())?;
//! let mut batch = Batch::default();
//! input.fill(&mut batch)?;
//! assert_eq!(batch.events().len(), 2);
//! # Ok::<(), hsc_input::InputError>(())
//! ```

mod contents;
mod input;
mod table;
mod trace;
mod waveform;

pub use input::{Input, InputError, InputOptions};
pub use trace::{Format, Radix, Trace, TraceError, TraceFault, TraceOptions, write_csv};
pub use waveform::{
    AddressUnit, BusProtocol, SignalRole, Waveform, WaveformError, WaveformFault, WaveformOptions,
};

/// For HSC's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::contents::contents;
}
