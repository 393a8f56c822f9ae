//! Who sent how much to whom.

use std::fmt::Display;

use hsc_report::Report;
use rustc_hash::FxHashMap;

use super::shape::Shape;
use super::{MAX_RANKS, Rank};

/// What a traffic matrix counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes of payload.
    Bytes,
    /// A monitor's events, whose sizes it does not see.
    Transactions,
}

impl Unit {
    /// `bytes` or `transactions`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Transactions => "transactions",
        }
    }

    /// What messages call a file of these.
    pub(super) fn table(self) -> &'static str {
        match self {
            Self::Bytes => "a matrix of bytes",
            Self::Transactions => "a matrix of transactions",
        }
    }
}

/// A traffic matrix cannot hold something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrafficError {
    /// A rank is beyond any job's.
    #[error("rank {0} is too large: a job has at most {MAX_RANKS} ranks")]
    Rank(u64),
    /// The sum needs more than 64 bits.
    #[error("the traffic adds up to more than {}: scale it down", u64::MAX)]
    Overflow,
}

/// A sparse matrix of the amounts that ranks sent to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traffic {
    pub(super) unit: Unit,
    amounts: FxHashMap<(Rank, Rank), u64>,
    /// That this fits 64 bits means that every link's and node's share does.
    pub(super) total: u64,
    /// The size of the job, if the source states it.
    pub(super) stated_ranks: Option<u32>,
    /// That size is only the highest rank that was met, so whole ranks may be missing.
    pub(super) ranks_are_guessed: bool,
    pub(super) is_exact: bool,
    pub(super) notes: Vec<String>,
}

impl Traffic {
    /// A matrix with nothing in it.
    pub fn new(unit: Unit) -> Self {
        let amounts = FxHashMap::default();
        Self {
            unit,
            amounts,
            total: 0,
            stated_ranks: None,
            ranks_are_guessed: false,
            is_exact: true,
            notes: Vec::new(),
        }
    }

    /// A halo exchange: each point of a shape sends so many bytes to each of its neighbours,
    /// wrap-around included. Ranks are numbered with X running fastest.
    pub fn stencil(shape: Shape, bytes: u32) -> Self {
        let mut traffic = Self::new(Unit::Bytes);
        for pair in shape.neighbours() {
            let [one, other] = pair.map(|point| shape.index(point));
            traffic.amounts.extend([(one, other), (other, one)].map(|pair| (pair, bytes.into())));
            traffic.total += 2 * u64::from(bytes);
        }
        traffic.amounts.retain(|_, amount| *amount > 0);
        traffic
    }

    /// A report's transactions, with its sources and destinations as ranks.
    pub fn of_report(report: &Report) -> Result<Self, TrafficError> {
        let mut traffic = Self::new(Unit::Transactions);
        for range in &report.ranges {
            traffic.add(rank(report.source_number(range.src))?, range.dst.into(), range.count)?;
        }
        let mut unplaced = 0;
        for coarse in &report.coarse {
            let (from, count) = (rank(report.source_number(coarse.src))?, coarse.usage.count());
            match coarse.place {
                Some(place) => traffic.add(from, place.dst.into(), count)?,
                None => unplaced += count,
            }
        }
        traffic.is_exact = report.has_exact_ranges();
        if !report.coarse.is_empty() {
            traffic.notes.push(format!(
                "The captures are NOT exact: they have coarse counts, of which {unplaced} have no \
                 destination and are left out."
            ));
        }
        if !report.has_exact_sources() {
            let totals = report.totals;
            let cause = if report.complete { "" } else { ", and more events may be missing" };
            traffic.notes.push(format!(
                "The captures are NOT exact ({totals}{cause}), so the true load may be higher."
            ));
        }
        Ok(traffic)
    }

    /// Adds to what one rank sent to another.
    pub fn add(&mut self, from: Rank, to: Rank, amount: u64) -> Result<(), TrafficError> {
        rank(from.max(to).into())?;
        self.total = self.total.checked_add(amount).ok_or(TrafficError::Overflow)?;
        if amount > 0 {
            *self.amounts.entry((from, to)).or_default() += amount;
        }
        Ok(())
    }

    pub(super) fn pairs(&self) -> usize {
        self.amounts.len()
    }

    /// Withdraws the claim to be exact. Of many files with one cause, the first is named.
    pub(super) fn doubt(&mut self, place: impl Display, cause: &str) {
        self.is_exact = false;
        if !self.notes.iter().any(|note| note.ends_with(cause)) {
            self.notes.push(format!("NOT exact: {place}: {cause}"));
        }
    }

    /// The sender, the receiver and the amount of each pair that has any, in rising order.
    pub fn flows(&self) -> Vec<(Rank, Rank, u64)> {
        let flows = self.amounts.iter().map(|(&(from, to), &amount)| (from, to, amount));
        let mut flows: Vec<_> = flows.collect();
        flows.sort_unstable();
        flows
    }
}

pub(super) fn rank(number: u64) -> Result<Rank, TrafficError> {
    number.try_into().ok().filter(|&rank| rank < MAX_RANKS).ok_or(TrafficError::Rank(number))
}
