//! Trace readers and reports, one module a topic.

mod fast_path;
mod formats;
mod report;
mod topo;
mod trace;
mod waveform;
