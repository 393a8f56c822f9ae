//! The rank queries of Fujitsu MPI, answered from a layout.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::network::Network;
use super::node::{Axis, Node};
use super::span::Span;
use super::value::{ValueError, joined, numbers, words};
use super::{MAX_RANKS, Rank};

/// A system of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// In the job's shape: `FJMPI_LOGICAL`.
    Logical,
    /// In the machine: `FJMPI_TOFU_SYS`.
    System,
    /// In the machine, less those of the communicator's rank 0: `FJMPI_TOFU_REL`. They can be
    /// negative, and they run on without a jump where the job crosses the seam of X, Y or Z.
    Relative,
}

impl View {
    /// Every view.
    pub const ALL: &[Self] = &[Self::Logical, Self::System, Self::Relative];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Logical => "logical",
            Self::System => "system",
            Self::Relative => "relative",
        }
    }

    /// The most coordinates that it has.
    pub fn max_dimensions(self) -> usize {
        if self == Self::Logical { 3 } else { 6 }
    }
}

impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// Why a query has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// No process of the communicator is at these coordinates.
    #[error(
        "no process of the communicator is at {place} in the {0} view \
         (FJMPI_ERR_TOPOLOGY_NO_PROCESS)",
        place = joined(.1, ",")
    )]
    NoProcess(View, Vec<i32>),
    /// The job shares its node with other jobs.
    #[error("a node-shared job has no coordinates (FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB)")]
    NodeSharedJob,
    /// The communicator is not one of the job's.
    #[error("invalid communicator: {0} (FJMPI_ERR_TOPOLOGY_INVALID_COMM)")]
    InvalidCommunicator(CommunicatorFault),
    /// The rank is not in a communicator of this size.
    #[error("the communicator has no rank {0}: its ranks are 0 to {last}", last = .1 - 1)]
    NoSuchRank(Rank, u32),
    /// The view does not allow this `maxdims`.
    #[error("maxdims is {1}, but the {0} view takes 1 to {most}", most = .0.max_dimensions())]
    MaxDimensions(View, usize),
    /// The view needs the first number of coordinates, and got the second.
    #[error("this job has {1} coordinates in the {0} view, but {2} were given")]
    CoordinateCount(View, usize, usize),
}

/// What makes a communicator invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommunicatorFault {
    /// Its processes were created dynamically.
    #[error("its processes were spawned dynamically")]
    Spawned,
    /// It has no members.
    #[error("it has no ranks")]
    Empty,
    /// A member is listed twice.
    #[error("rank {0} is given twice")]
    Twice(Rank),
    /// A member is not in a parent of this size.
    #[error("rank {0} is not among the ranks 0 to {last}", last = .1 - 1)]
    Outside(Rank, u32),
}

/// How the processes that ask were started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launch {
    /// By `mpiexec`, on nodes that the job has to itself.
    #[default]
    Exclusive,
    /// On a node that other jobs use too.
    NodeShared,
    /// By `MPI_Comm_spawn`.
    Spawned,
}

/// The coordinates of any view. They parse from `1,0,-2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coordinates(pub Vec<i32>);

impl FromStr for Coordinates {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        numbers(text)
            .map(Self)
            .ok_or_else(|| ValueError::new(text, "a list of coordinates, as 1,0,2"))
    }
}

/// Ranks in a given order. It parses from numbers and inclusive ranges, as `8,0-3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankList(Vec<RangeInclusive<Rank>>);

impl RankList {
    /// The ranks.
    pub fn ranks(&self) -> impl Iterator<Item = Rank> {
        self.0.iter().cloned().flatten()
    }
}

impl FromStr for RankList {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let range = |word: &str| {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            let range = first.parse().ok()?..=last.parse().ok()?;
            (!range.is_empty() && *range.end() < MAX_RANKS).then_some(range)
        };
        let refusal = |word| ValueError::new(word, "a rank or a range of ranks, as 8 or 0-3");
        let ranges = words(text).map(|word| range(word).ok_or_else(|| refusal(word)));
        ranges.collect::<Result<_, _>>().map(Self)
    }
}

/// Some of a job's processes, numbered from 0. For an inter-communicator, use its remote group.
#[derive(Clone, Debug)]
pub struct Communicator<'a> {
    layout: &'a Layout,
    launch: Launch,
    /// The rank of each in `MPI_COMM_WORLD`.
    members: Vec<Rank>,
    ranks_on: FxHashMap<Node, Vec<Rank>>,
    /// Of the whole job, so that no sub-communicator cuts a ring elsewhere.
    spans: [Span; 6],
}

impl Layout {
    /// `MPI_COMM_WORLD`.
    pub fn world(&self) -> Communicator<'_> {
        Communicator::new(self, Launch::default(), (0..self.rank_count()).collect(), self.spans())
    }

    /// What the job covers of each axis.
    pub(super) fn spans(&self) -> [Span; 6] {
        let machine = self.network().map(Network::machine);
        let nodes = || self.sites.iter().map(|site| site.node);
        Axis::ALL.map(|axis| Span::of(nodes(), axis, machine))
    }
}

impl<'a> Communicator<'a> {
    fn new(layout: &'a Layout, launch: Launch, members: Vec<Rank>, spans: [Span; 6]) -> Self {
        let ranks_on = layout.by_node(members.iter().copied());
        Self { layout, launch, members, ranks_on, spans }
    }

    /// The same processes, had they been started in this way.
    #[must_use]
    pub fn with_launch(self, launch: Launch) -> Self {
        Self { launch, ..self }
    }

    /// The sub-communicator whose ranks 0, 1 and so on are these ranks of this one.
    pub fn subset(&self, ranks: impl IntoIterator<Item = Rank>) -> Result<Self, QueryError> {
        let mut seen = FxHashSet::default();
        let member = |rank: Rank| match self.members.get(rank as usize) {
            Some(&member) if seen.insert(rank) => Ok(member),
            Some(_) => Err(CommunicatorFault::Twice(rank)),
            None => Err(CommunicatorFault::Outside(rank, self.size())),
        };
        match ranks.into_iter().map(member).collect::<Result<Vec<_>, _>>() {
            Ok(members) if members.is_empty() => Err(CommunicatorFault::Empty),
            Ok(members) => Ok(Self::new(self.layout, self.launch, members, self.spans)),
            Err(fault) => Err(fault),
        }
        .map_err(QueryError::InvalidCommunicator)
    }

    /// The number of its ranks.
    pub fn size(&self) -> u32 {
        self.members.len() as u32
    }

    /// `FJMPI_Topology_get_dimension`: the dimensions of the job's shape.
    pub fn dimension(&self) -> Result<usize, QueryError> {
        match self.launch {
            Launch::Exclusive => Ok(self.layout.shape.dimension),
            Launch::NodeShared => Err(QueryError::NodeSharedJob),
            Launch::Spawned => Err(QueryError::InvalidCommunicator(CommunicatorFault::Spawned)),
        }
    }

    /// `FJMPI_Topology_get_shape`: the job's shape, with 0 for the axes that it lacks.
    pub fn shape(&self) -> Result<[u32; 3], QueryError> {
        let mut lengths = self.layout.shape.padded;
        lengths[self.dimension()?..].fill(0);
        Ok(lengths)
    }

    /// `FJMPI_Topology_get_coords`: a rank's first `max_dimensions` coordinates, or all if it has
    /// fewer.
    pub fn coordinates(
        &self,
        rank: Rank,
        view: View,
        max_dimensions: usize,
    ) -> Result<Vec<i32>, QueryError> {
        let count = self.coordinate_count(view)?;
        if !(1..=view.max_dimensions()).contains(&max_dimensions) {
            return Err(QueryError::MaxDimensions(view, max_dimensions));
        }
        let member = self.members.get(rank as usize);
        let site = self.layout.site(*member.ok_or(QueryError::NoSuchRank(rank, self.size()))?);
        let coordinate = |axis: usize| match view {
            View::Logical => site.logical[axis] as i32,
            View::System => site.node.0[axis].into(),
            View::Relative => self.spans[axis].offset(site.node.0[axis]) as i32 - self.origin(axis),
        };
        Ok((0..count.min(max_dimensions)).map(coordinate).collect())
    }

    /// `FJMPI_Topology_get_ranks`: the lowest `max_ranks` of the ranks at these coordinates.
    pub fn ranks(
        &self,
        view: View,
        coordinates: &[i32],
        max_ranks: usize,
    ) -> Result<&[Rank], QueryError> {
        let count = self.coordinate_count(view)?;
        if coordinates.len() != count {
            return Err(QueryError::CoordinateCount(view, count, coordinates.len()));
        }
        let ranks = self.node_at(view, coordinates).and_then(|node| self.ranks_on.get(&node));
        let ranks = ranks.ok_or_else(|| QueryError::NoProcess(view, coordinates.to_vec()))?;
        Ok(&ranks[..ranks.len().min(max_ranks)])
    }

    fn coordinate_count(&self, view: View) -> Result<usize, QueryError> {
        let logical = self.dimension()?;
        Ok(if view == View::Logical { logical } else { view.max_dimensions() })
    }

    /// Where rank 0 is in the job's span.
    fn origin(&self, axis: usize) -> i32 {
        self.spans[axis].offset(self.layout.site(self.members[0]).node.0[axis]) as i32
    }

    fn node_at(&self, view: View, coordinates: &[i32]) -> Option<Node> {
        let mut absolute = [0; 6];
        for (axis, &coordinate) in coordinates.iter().enumerate() {
            absolute[axis] = if view == View::Relative {
                let span = self.spans[axis];
                let offset = u32::try_from(coordinate.checked_add(self.origin(axis))?).ok()?;
                (offset < span.length).then(|| span.coordinate(offset))?
            } else {
                coordinate.try_into().ok()?
            };
        }
        if view == View::Logical {
            return self.layout.site_at(*absolute.first_chunk()?).map(|site| site.node);
        }
        let is_narrow = absolute.iter().all(|&coordinate| coordinate <= u16::MAX.into());
        is_narrow.then(|| Node(absolute.map(|coordinate| coordinate as u16)))
    }
}
