//! Histograms and reports, one module a topic.

mod bounds;
mod coarse;
mod metrics;
mod report;
mod runs;
