//! Histograms and reports, one module a topic.

mod bounds;
mod coarse;
mod many;
mod metrics;
mod names;
mod regions;
mod report;
mod runs;
