//! What can be wrong with a user's file.

use std::{fmt, io};

use hsc_report::MergeError;

use crate::Rank;
use crate::layout::LayoutError;
use crate::network::FaultError;
use crate::node::Node;
use crate::shape::Shape;
use crate::traffic::TrafficError;
use crate::value::ValueError;

/// A file cannot be used.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// Empty if no one file is to blame.
    name: String,
    line: Option<u64>,
    fault: Box<ReadFault>,
}

impl ReadError {
    pub(super) fn new(name: &str, line: Option<u64>, fault: impl Into<ReadFault>) -> Self {
        Self { name: name.to_owned(), line, fault: Box::new(fault.into()) }
    }

    /// The line, counted from 1, if one is to blame.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong.
    pub fn fault(&self) -> &ReadFault {
        &self.fault
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, line, fault } = self;
        match line {
            _ if name.is_empty() => write!(out, "{fault}"),
            Some(line) => write!(out, "{name}:{line}: {fault}"),
            None => write!(out, "{name}: {fault}"),
        }
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadFault {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line is longer than any of these formats has.
    #[error("the line does not end: is this a text file?")]
    LongLine,
    /// It is beyond a limit: this many of that.
    #[error("there are more than {0} {1}, which is the limit: is this the right file?")]
    TooMany(u64, &'static str),
    /// It ends in the middle of this.
    #[error("the file seems cut off in `{0}`: copy it again, or end the line if it is whole")]
    OpenEnd(String),
    /// A table of `hsc topo` lacks its last line.
    #[error(
        "the table is cut off before its last line, the comment on neighbours, so ranks or faults \
         may be missing: write it again, or delete its `Job:` line if it is whole"
    )]
    TableCutOff,
    /// A row of traffic is on this line, above the header.
    #[error("line {0} is a row, but this header is below it: move the header to the top")]
    RowAboveHeader(u64),
    /// It is a form of report that does not give each pair's traffic.
    #[error("this is {0}, which is not read as traffic: give the capture, or a report's --csv")]
    NotTraffic(&'static str),
    /// Matrices or monitoring files have more distinct pairs of ranks than this.
    #[error("there are more than {0} pairs of ranks: raise --max-ranges if memory allows")]
    TooManyPairs(usize),
    /// A value is not what belongs in its place.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// It starts as JSON, but is not a layout.
    #[error("this is not the JSON of hsc topo ranks: {0}")]
    Json(String),
    /// Its nodes do not suit the shape or the machine.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// It names a fault that cannot be.
    #[error(transparent)]
    Fault(#[from] FaultError),
    /// It names faults, but not their machine.
    #[error("there are faults but no machine: add a line such as `Machine: name=fugaku`")]
    FaultsAlone,
    /// A hostfile has fewer hosts than the shape has nodes.
    #[error("the shape {0} needs {needed} hosts, but the file has {1}", needed = .0.nodes())]
    FewHosts(Shape, usize),
    /// It has no line of a rank table.
    #[error("no ranks were found: a line is like `rank= 0, (X)=( 0 ) (x,y,z,a,b,c)=(1,2,3,0,1,0)`")]
    NoRanks,
    /// A rank's line lacks a field.
    #[error("the line has no `{0}=`")]
    MissingField(&'static str),
    /// A node is given twice, first at this place.
    #[error("node {0} is given twice, first on line {1}")]
    NodeTwice(Node, u64),
    /// A rank is given twice, first at this place.
    #[error("rank {0} is given twice, first {1}")]
    RankTwice(Rank, String),
    /// A rank is missing from a job of this size.
    #[error("rank {0} is missing: the job has ranks 0 to {last}", last = .1 - 1)]
    RankMissing(Rank, u32),
    /// The table ends before the shape is full.
    #[error(
        "rank {0} is missing: filled evenly, the shape {1} has {2}; if the job had only {0}, give \
         --processes {0}"
    )]
    NotFull(Rank, Shape, u64),
    /// A rank is beyond the stated size of its job.
    #[error("rank {0} is too many: the job is said to have {1} ranks")]
    RankBeyond(Rank, u32),
    /// A rank's logical coordinates are not in the shape.
    #[error("rank {0} has the logical coordinates ({1}), which are not in the shape {2}")]
    OutsideShape(Rank, String, Shape),
    /// Two ranks agree in the first and differ in the second.
    #[error("ranks {0} and {1} have the same {2}, but not the same {3}")]
    Disagreement(Rank, Rank, &'static str, &'static str),
    /// It is in no known format of traffic.
    #[error(
        "no traffic was found: give captures, Open MPI's *.prof files, or CSV with the header \
         src,dst,bytes"
    )]
    NoTraffic,
    /// It does not count what an earlier file counts.
    #[error("this is {0}, but {1} is {2}: give one kind of traffic")]
    Mixed(&'static str, String, &'static str),
    /// A job of this size has a rank whose monitoring output was not given.
    #[error("the file of rank {0} is missing: the job has {1} ranks, so add NAME.{0}.prof")]
    FileMissing(Rank, u32),
    /// A rank of the job that made the captures has none among them.
    #[error("the capture of rank {0} is missing: give those of all the job's ranks")]
    CaptureMissing(Rank),
    /// An Open MPI monitoring file ends early.
    #[error("the monitoring output is cut off before `# COLLECTIVES`: did the job finish?")]
    CutOff,
    /// Open MPI's monitoring output does not say whose it is.
    #[error("the monitoring output names no rank: keep Open MPI's file name, NAME.RANK.prof")]
    Anonymous,
    /// The lines of two ranks are mixed.
    #[error(
        "a line of rank {0} is among those of rank {1}: let each rank write its own file, with \
         pml_monitoring_enable_output 3"
    )]
    Interleaved(Rank, Rank),
    /// It is from a job of another size than an earlier file.
    #[error("this is from a job of {0} ranks, but {1} is from one of {2}")]
    OtherJob(u32, String, u32),
    /// Its traffic is too large.
    #[error(transparent)]
    Traffic(#[from] TrafficError),
    /// Captures cannot be summed.
    #[error(transparent)]
    Captures(#[from] MergeError),
}
