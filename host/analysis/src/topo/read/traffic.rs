//! Tells the formats of traffic apart, and sums files of one format.

use std::io::Read;

use hsc_host::capture::MAGIC;

use super::matrix::Columns;
use super::monitoring::{self, Monitoring};
use super::{ReadError, ReadFault, Source, uncommented};
use crate::topo::traffic::{Traffic, Unit};
use crate::{Histogram, Merger};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Capture,
    Monitoring,
    Matrix(Unit),
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Capture => "a capture",
            Self::Monitoring => "Open MPI's monitoring output",
            Self::Matrix(Unit::Bytes) => "a matrix of bytes",
            Self::Matrix(Unit::Transactions) => "a matrix of transactions",
        }
    }
}

/// Sums captures, Open MPI's monitoring files or CSV matrices into one [`Traffic`].
pub struct TrafficReader {
    /// What the first file was, and its name.
    first: Option<(Kind, String)>,
    captures: Merger,
    monitoring: Monitoring,
    traffic: Traffic,
}

impl Default for TrafficReader {
    fn default() -> Self {
        Self::new(Histogram::MAX_RANGES)
    }
}

impl TrafficReader {
    /// A reader that stops at captures with more distinct ranges than this.
    pub fn new(max_ranges: usize) -> Self {
        let (captures, traffic) = (Merger::new(false, max_ranges), Traffic::new(Unit::Bytes));
        Self { first: None, captures, monitoring: Monitoring::default(), traffic }
    }

    /// Reads a file, whose content tells its format. Messages call it `name`.
    pub fn with_file(mut self, name: &str, input: impl Read) -> Result<Self, ReadError> {
        let in_file = |fault| ReadError::new(name, None, fault);
        let source = Source::open(name, input)?;
        if source.start.starts_with(&MAGIC[..4]) {
            self.admit(name, Kind::Capture).map_err(in_file)?;
            let captures = self.captures.with_capture(name, source.input);
            self.captures = captures.map_err(|cause| ReadError::new("", None, cause))?;
            return Ok(self);
        }
        let (mut columns, mut is_monitoring) = (None::<Columns>, false);
        source.for_each_line(|_, line| {
            if let Some(columns) = &columns {
                return columns.read_row(uncommented(line), &mut self.traffic);
            }
            if is_monitoring || monitoring::starts_part(line) {
                is_monitoring = true;
                self.admit(name, Kind::Monitoring)?;
                return self.monitoring.read_line(name, line, &mut self.traffic);
            }
            // What comes before a header is a title.
            columns = Columns::of_header(line.trim_start_matches(['#', ' ']));
            columns.as_ref().map_or(Ok(()), |columns| self.admit(name, Kind::Matrix(columns.unit)))
        })?;
        if columns.is_none() && !is_monitoring {
            return Err(in_file(ReadFault::NoTraffic));
        }
        self.monitoring.end_part(name).map_err(in_file)?;
        Ok(self)
    }

    fn admit(&mut self, name: &str, kind: Kind) -> Result<(), ReadFault> {
        match self.first.get_or_insert_with(|| (kind, name.to_owned())) {
            (first, _) if *first == kind => Ok(()),
            (first, file) => Err(ReadFault::Mixed(kind.name(), file.clone(), first.name())),
        }
    }

    /// A load is that of one whole job.
    fn check_ranks(&self) -> Result<(), ReadError> {
        let roll = self.captures.roll();
        if let Some((rank, first, second)) = &roll.repeat {
            return Err(ReadError::new(
                second,
                None,
                ReadFault::RankTwice(*rank, format!("in {first}")),
            ));
        }
        let missing = roll.gaps().next().map(|gap| ReadFault::CaptureMissing(*gap.start()));
        missing.map_or(Ok(()), |fault| Err(ReadError::new("", None, fault)))
    }

    /// The traffic of all files.
    pub fn finish(mut self) -> Result<Traffic, ReadError> {
        let in_all = |fault| ReadError::new("", None, fault);
        match self.first.as_ref().ok_or_else(|| in_all(ReadFault::NoTraffic))?.0 {
            Kind::Capture => {
                self.check_ranks()?;
                let report = self.captures.finish().map_err(|cause| in_all(cause.into()))?;
                self.traffic = Traffic::of_report(&report).map_err(|cause| in_all(cause.into()))?;
                self.traffic.notes.extend(report.facts.notes);
            }
            Kind::Monitoring => self.monitoring.finish(&mut self.traffic)?,
            Kind::Matrix(unit) => self.traffic.unit = unit,
        }
        Ok(self.traffic)
    }
}
