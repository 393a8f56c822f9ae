//! Tells the formats of traffic apart, and sums files of one format.

use std::io::Read;

use hsc_host::capture::MAGIC;
use hsc_report::internal::roll_of;
use hsc_report::{Histogram, Merger};

use super::matrix::Matrix;
use super::monitoring::{self, Monitoring};
use super::source::{Limits, Source};
use super::{ReadError, ReadFault};
use crate::traffic::{Traffic, Unit};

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
            Self::Matrix(unit) => unit.table(),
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
    max_pairs: usize,
}

impl Default for TrafficReader {
    fn default() -> Self {
        Self::new(Histogram::MAX_RANGES)
    }
}

impl TrafficReader {
    /// A reader that stops at more distinct ranges of captures, or pairs of ranks, than this.
    pub fn new(max_ranges: usize) -> Self {
        let (captures, traffic) = (Merger::new(false, max_ranges), Traffic::new(Unit::Bytes));
        let monitoring = Monitoring::default();
        Self { first: None, captures, monitoring, traffic, max_pairs: max_ranges }
    }

    /// Reads a file, whose content tells its format. Messages call it `name`.
    pub fn with_file(mut self, name: &str, input: impl Read) -> Result<Self, ReadError> {
        let in_file = |fault| ReadError::new(name, None, fault);
        let source = Source::open(name, input, Limits::TRAFFIC)?;
        if source.start.starts_with(&MAGIC[..4]) {
            self.admit(name, Kind::Capture).map_err(in_file)?;
            let captures = self.captures.with_capture(name, source.input);
            self.captures = captures.map_err(|cause| ReadError::new("", None, cause))?;
            return Ok(self);
        }
        if source.is_json() {
            return Err(in_file(ReadFault::NotTraffic("JSON")));
        }
        let (mut matrix, mut is_monitoring) = (Matrix::new(name), false);
        source.for_each_line(|line| {
            if is_monitoring || !matrix.has_rows() && monitoring::starts_part(line.text) {
                is_monitoring = true;
                self.admit(name, Kind::Monitoring)?;
                self.monitoring.read_line(name, line, &mut self.traffic)?;
            } else {
                matrix.read_line(line, &mut self.traffic)?;
            }
            match self.traffic.pairs() > self.max_pairs {
                true => Err(ReadFault::TooManyPairs(self.max_pairs)),
                false => Ok(()),
            }
        })?;
        if !is_monitoring {
            let (line, unit) = matrix.header().ok_or_else(|| in_file(ReadFault::NoTraffic))?;
            let admitted = self.admit(name, Kind::Matrix(unit));
            admitted.map_err(|fault| ReadError::new(name, Some(line), fault))?;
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
        let roll = roll_of(&self.captures);
        if let Some((rank, first, second)) = &roll.repeat {
            let fault = ReadFault::RankTwice(*rank, format!("in {first}"));
            return Err(ReadError::new(second, None, fault));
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
                self.traffic.notes.extend(report.notes());
            }
            Kind::Monitoring => self.monitoring.finish(&mut self.traffic)?,
            Kind::Matrix(unit) => self.traffic.unit = unit,
        }
        Ok(self.traffic)
    }
}
