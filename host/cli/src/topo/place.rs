//! `hsc topo place`.

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::topo::{Placement, Search};

use super::{job, traffic};
use crate::failure::say;
use crate::output::OutputFile;
use crate::{files, overwrite};

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc topo place app.*.prof --layout job.txt -o better.txt --rank-map map.txt --rankfile rankfile
  hsc topo load app.*.prof --layout better.txt")]
pub struct Args {
    #[command(flatten)]
    traffic: traffic::Args,
    /// Write the new table of ranks, which the other topo commands read
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a Fujitsu rank map, for rank-map-hostfile or mpiexec --vcoordfile
    #[arg(long, value_name = "FILE")]
    rank_map: Option<PathBuf>,
    /// Write an Open MPI rankfile, for mpirun --map-by rankfile:file=FILE (--rankfile before version 5)
    #[arg(long, value_name = "FILE")]
    rankfile: Option<PathBuf>,
    /// The rankfile's hosts, one a line in the shape's order [default: the layout's hostname=]
    #[arg(long, value_name = "FILE", requires = "rankfile")]
    hostfile: Option<PathBuf>,
    /// The cores that the rankfile gives each rank
    #[arg(long, value_name = "N", default_value = "1", requires = "rankfile")]
    cores_per_rank: NonZeroU16,
    /// The same seed gives the same placement
    #[arg(long, value_name = "N", default_value_t = Search::default().seed)]
    seed: u64,
    /// Search so many times as long
    #[arg(long, value_name = "N", default_value_t = Search::default().effort)]
    effort: NonZeroU16,
    /// Print JSON, with the new table of ranks
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: job::Args,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let sources = self.traffic.files(self.job.file())?;
        let mut taken = sources.inputs(self.job.file());
        taken.push(("hostfile", self.hostfile.as_deref()));
        let mut create = |option, what, path| {
            overwrite::refuse(option, path, &taken)?;
            taken.push((what, path));
            path.map(OutputFile::create).transpose()
        };
        let table = create("--output", "new table", self.output.as_deref())?;
        let rank_map = create("--rank-map", "rank map", self.rank_map.as_deref())?;
        let rankfile = create("--rankfile", "rankfile", self.rankfile.as_deref())?;

        let mut given = self.job.layout_in_network()?;
        if let Some(path) = &self.hostfile {
            let (name, input) = files::open(path)?;
            given = given.with_hosts(&name, input)?;
        } else if rankfile.is_some() && !given.has_hosts() {
            say("note: outside a scheduler's job, mpirun needs host names: give --hostfile");
        }
        let mut search = Search::default();
        (search.seed, search.effort) = (self.seed, self.effort);
        let placement = Placement::search(&given, &sources.read()?, search)?;
        let layout = &placement.layout;
        // All are filled before any is put in place, so that a full disk leaves no mixed set.
        let filled = [
            table.map(|file| file.fill(|out| layout.write_table(out))),
            rank_map.map(|file| file.fill(|out| layout.write_rank_map(out))),
            rankfile.map(|file| file.fill(|out| layout.write_rankfile(self.cores_per_rank, out))),
        ];
        let filled = filled.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        let is_kept = !filled.is_empty();
        filled.into_iter().try_for_each(OutputFile::commit)?;

        if self.json {
            traffic::say_notes(&placement.notes);
            return files::print(|out| placement.write_json(out));
        }
        files::print(|out| placement.write_text(out))?;
        if !is_kept {
            say("note: no file was written: give --rank-map, --rankfile or -o");
        }
        Ok(())
    }
}
