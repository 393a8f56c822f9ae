//! Trace readers and reports, one module a topic.

mod formats;
mod report;
mod trace;
mod waveform;
