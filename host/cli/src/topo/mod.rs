//! `hsc topo`.

mod export;
mod job;
mod load;
mod network;
mod place;
mod query;
mod ranks;
mod route;
mod traffic;

use anyhow::Result;

pub use job::read_layout;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Show the route between two nodes, round any faults
    Route(route::Args),
    /// Lay a shape's ranks on nodes, or read a job's table of them
    Ranks(ranks::Args),
    /// Answer Fujitsu MPI's rank queries
    #[command(subcommand)]
    Query(query::Question),
    /// Write those queries as a C and Fortran library, for a job under Open MPI
    Export(export::Args),
    /// Route a job's traffic: its hottest links, and the least time it takes
    Load(load::Args),
    /// Find a placement of ranks that needs fewer hops
    Place(place::Args),
}

impl Action {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Route(args) => args.execute(),
            Self::Ranks(args) => args.execute(),
            Self::Query(question) => question.execute(),
            Self::Export(args) => args.execute(),
            Self::Load(args) => args.execute(),
            Self::Place(args) => args.execute(),
        }
    }
}
