//! The options that say where a job's ranks are.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hsc_analysis::topo::{Block, Fold, Groups, Layout, LayoutError, Origin, Shape};

use super::network;
use crate::failure::{say, wrong_call};
use crate::files;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Job")]
pub struct Args {
    /// A table of ranks, from the Fujitsu manual's sample program or from hsc topo
    #[arg(long, visible_alias = "layout", value_name = "FILE")]
    import: Option<PathBuf>,
    /// The ranks in that table, if they do not fill its shape evenly
    #[arg(long, value_name = "N", conflicts_with = "shape")]
    processes: Option<NonZeroU32>,
    /// The job's nodes as a torus: 12, 4x3 or 2x3x2
    #[arg(long, conflicts_with = "import")]
    shape: Option<Shape>,
    /// Lay the shape on these nodes, one x,y,z,a,b,c a line
    #[arg(long, value_name = "FILE", requires = "shape")]
    #[arg(conflicts_with_all = ["import", "block", "origin"])]
    nodes: Option<PathBuf>,
    /// Fold the shape within so many groups [default: the rest of the machine]
    #[arg(long, value_name = "XxYxZ", conflicts_with = "import")]
    block: Option<Groups>,
    /// The block's first group [default: the first with compute nodes]
    #[arg(long, value_name = "x,y,z", conflicts_with = "import")]
    origin: Option<Origin>,
    /// Put so many ranks in a row on each node of the shape [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "import")]
    ranks_per_node: Option<NonZeroU32>,
    #[command(flatten)]
    network: network::Args,
}

impl Args {
    /// The file that the layout comes from.
    pub fn file(&self) -> Option<&Path> {
        self.import.as_deref().or(self.nodes.as_deref())
    }

    pub fn layout(&self) -> Result<Layout> {
        let layout = match (self.file(), self.shape) {
            (Some(path), _) => self.read(path)?,
            (None, Some(shape)) => self.fold(shape)?,
            (None, None) => return Err(wrong_call("--shape", "give a shape, or --import a table")),
        };
        let Some(count) = self.ranks_per_node else { return Ok(layout) };
        layout.with_ranks_per_node(count).map_err(|cause| wrong_call("--ranks-per-node", cause))
    }

    /// A layout that traffic can be routed on.
    pub fn layout_in_network(&self) -> Result<Layout> {
        Some(self.layout()?)
            .filter(|layout| layout.network().is_some())
            .ok_or_else(network::missing)
    }

    fn read(&self, path: &Path) -> Result<Layout> {
        let (name, input) = files::open(path)?;
        let layout = match self.shape {
            Some(shape) => Layout::read_nodes(shape, &name, input)?,
            None => Layout::import(&name, input, self.processes)?,
        };
        match self.network.applied_to(layout.network())? {
            Some(network) => layout.with_network(network).context(name),
            None => Ok(layout),
        }
    }

    fn fold(&self, shape: Shape) -> Result<Layout> {
        let block = Block { origin: self.origin, size: self.block };
        let fold = Fold::new(shape, &self.network.required()?, block).map_err(|cause| {
            let option = match cause {
                LayoutError::BlockOutside { .. } if self.block.is_some() => "--block",
                LayoutError::BlockOutside { .. } => "--origin",
                _ => "--shape",
            };
            wrong_call(option, cause)
        })?;
        if let Some(shortfall) = fold.shortfall {
            say(format_args!("warning: {shortfall}. {}", fold.layout.describe_neighbours()));
        }
        Ok(fold.layout)
    }
}

/// A table that names its machine, for a command that has no options for one.
pub fn read_layout(path: &Path) -> Result<Layout> {
    let (name, input) = files::open(path)?;
    let layout = Layout::import(&name, input, None)?;
    ensure!(
        layout.network().is_some(),
        "{name} names no machine: use the output of hsc topo ranks --import {name} --machine NAME"
    );
    Ok(layout)
}
