//! Trace and waveform readers, one module a topic.

mod fast_path;
mod formats;
mod input;
mod sizes;
mod trace;
mod waveform;
