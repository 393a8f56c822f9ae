//! Histograms and reports, one module a topic.

mod bounds;
mod coarse;
mod metrics;
mod names;
mod regions;
mod report;
mod runs;
