//! Histograms and reports, one module a topic.

mod report;
