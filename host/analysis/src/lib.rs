//! Trace readers and reports.
