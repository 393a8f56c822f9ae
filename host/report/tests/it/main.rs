//! Histograms and reports, one module a topic.

mod bounds;
mod coarse;
mod metrics;
mod names;
mod report;
mod runs;
