//! `hsc topo query`.

use anyhow::Result;
use clap::builder::TypedValueParser;
use hsc_analysis::topo::{Communicator, Coordinates, Launch, QueryError, Rank, RankList, View};
use serde_json::{Value, json};

use super::job;
use crate::failure::wrong_call;
use crate::{files, values};

#[derive(clap::Subcommand)]
pub enum Question {
    /// The number of dimensions of the job's shape
    #[command(after_help = "Example:\n  hsc topo query dimension --layout job.txt")]
    Dimension(Asker),
    /// The job's shape, with 0 for unused axes
    #[command(after_help = "Example:\n  hsc topo query shape --layout job.txt")]
    Shape(Asker),
    /// The coordinates of a rank
    #[command(after_help = "Example:
  hsc topo query coords 2 --view relative --comm 4-7 --layout job.txt")]
    Coords {
        /// A rank of the communicator
        rank: Rank,
        /// The system of coordinates
        #[arg(long, default_value = "logical", value_parser = view())]
        view: View,
        /// Give no more coordinates than this: 1 to 3 logical ones, else 1 to 6 [default: all]
        #[arg(long, value_name = "N")]
        maxdims: Option<usize>,
        #[command(flatten)]
        asker: Asker,
    },
    /// The ranks at some coordinates
    #[command(after_help = "Example:
  hsc topo query ranks 16,17,18,1,2,0 --view system --layout job.txt")]
    Ranks {
        /// One for each dimension of the shape, or six in the other views
        #[arg(allow_hyphen_values = true)]
        coordinates: Coordinates,
        /// The system of coordinates
        #[arg(long, default_value = "logical", value_parser = view())]
        view: View,
        /// Give no more ranks than this [default: all]
        #[arg(long, value_name = "N")]
        maxppn: Option<usize>,
        #[command(flatten)]
        asker: Asker,
    },
}

#[derive(clap::Args)]
pub struct Asker {
    /// Ask in the sub-communicator of these world ranks, in their order, as 8,0-3
    #[arg(long, value_name = "RANKS")]
    comm: Option<RankList>,
    /// Ask as a job that shares its node would
    #[arg(long, conflicts_with = "spawned")]
    node_shared: bool,
    /// Ask as a dynamically created process would
    #[arg(long)]
    spawned: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: job::Args,
}

/// The numbers for a shell, and the JSON.
type Answer = (Vec<String>, Value);

impl Question {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Dimension(asker) => asker.ask(|communicator| {
                let dimension = communicator.dimension()?;
                Ok((words(&[dimension]), json!({"dimension": dimension})))
            }),
            Self::Shape(asker) => asker.ask(|communicator| {
                let shape = communicator.shape()?;
                Ok((words(&shape), json!({"shape": shape})))
            }),
            Self::Coords { rank, view, maxdims, asker } => asker.ask(|communicator| {
                let most = maxdims.unwrap_or(view.max_dimensions());
                let coordinates = communicator.coordinates(rank, view, most)?;
                Ok((words(&coordinates), json!({"coords": coordinates})))
            }),
            Self::Ranks { coordinates, view, maxppn, asker } => asker.ask(|communicator| {
                let ranks =
                    communicator.ranks(view, &coordinates.0, maxppn.unwrap_or(usize::MAX))?;
                Ok((words(ranks), json!({"outppn": ranks.len(), "ranks": ranks})))
            }),
        }
    }
}

impl Asker {
    fn ask(self, question: impl FnOnce(&Communicator) -> Result<Answer, QueryError>) -> Result<()> {
        let launch = match (self.node_shared, self.spawned) {
            (true, _) => Launch::NodeShared,
            (_, true) => Launch::Spawned,
            _ => Launch::Exclusive,
        };
        let layout = self.job.layout()?;
        let mut communicator = layout.world().with_launch(launch);
        if let Some(members) = &self.comm {
            communicator = communicator.subset(members.ranks())?;
        }
        let (words, json) = question(&communicator).map_err(|cause| match cause {
            QueryError::NoSuchRank(..) => wrong_call("RANK", cause),
            QueryError::MaxDimensions(..) => wrong_call("--maxdims", cause),
            QueryError::CoordinateCount(..) => wrong_call("COORDINATES", cause),
            _ => cause.into(),
        })?;
        let line = if self.json { json.to_string() } else { words.join(",") };
        files::print(|out| writeln!(out, "{line}"))
    }
}

fn view() -> impl TypedValueParser<Value = View> {
    values::one_of(View::ALL, View::name)
}

fn words(numbers: &[impl ToString]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}
