//! Trace readers and reports, one module a topic.

mod report;
mod trace;
