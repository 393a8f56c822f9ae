//! This process's place in a job that `mpirun` or `srun` started.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hsc_analysis::Measurement;

use crate::failure::wrong_call;
use crate::overwrite;

const PLACEHOLDER: &str = "{rank}";
/// Before a number in a directory's name, these say that it is a rank.
const RANK_WORDS: [&str; 4] = ["rank", "task", "proc", "process"];

/// The variables for the rank and for the number of ranks. Slurm's come last, because its daemons
/// pass their own on to what `mpirun` starts. It sets that number only under `srun`.
const LAUNCHERS: [(&str, Option<&str>); 5] = [
    ("OMPI_COMM_WORLD_RANK", Some("OMPI_COMM_WORLD_SIZE")),
    ("MV2_COMM_WORLD_RANK", Some("MV2_COMM_WORLD_SIZE")),
    ("PMI_RANK", Some("PMI_SIZE")),
    ("PMIX_RANK", None),
    ("SLURM_PROCID", Some("SLURM_STEP_NUM_TASKS")),
];

#[derive(clap::Args)]
#[group(id = "launcher")]
pub struct Args {
    /// The rank in a parallel job, which replaces {rank} in every path [default: from mpirun or srun]
    #[arg(long, value_name = "N")]
    rank: Option<u32>,
    /// The node that the monitor sits on, for the capture and a B-Link tap [default: the rank, or 0]
    #[arg(long, value_name = "N")]
    node: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Process {
    rank: Option<u32>,
    ranks: Option<u32>,
    node: u32,
}

impl Args {
    pub fn process(&self) -> Result<Process> {
        let (rank, ranks) = match self.rank {
            Some(rank) => (Some(rank), None),
            None => from_launcher()?,
        };
        Ok(Process { rank, ranks, node: self.node.or(rank).unwrap_or(0) })
    }
}

fn from_launcher() -> Result<(Option<u32>, Option<u32>)> {
    let (mut rank, mut ranks) = (None, None);
    for (rank_variable, ranks_variable) in LAUNCHERS {
        let Some(found) = number_in(rank_variable)? else { continue };
        // Under `srun --mpi=pmix`, one launcher gives the rank and the next the number of ranks.
        if *rank.get_or_insert(found) == found && ranks.is_none() {
            ranks = ranks_variable.map(number_in).transpose()?.flatten();
        }
    }
    Ok((rank, ranks))
}

fn number_in(variable: &str) -> Result<Option<u32>> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let number = value.to_str().and_then(|text| text.trim().parse().ok());
    let advice = || format!("{value:?} is not a whole number: unset it, or give --rank");
    number.map(Some).ok_or_else(|| wrong_call(variable, advice()))
}

impl Process {
    /// Puts the rank into the path that `option` gave.
    pub fn expand(&self, option: &str, path: &mut PathBuf) -> Result<()> {
        if !has_placeholder(path) {
            return Ok(());
        }
        let advice = "there is no rank for {rank}: start hsc with mpirun or srun, or give --rank";
        let rank = self.rank.ok_or_else(|| wrong_call(option, advice))?.to_string();
        let expand = |part: &std::ffi::OsStr| match part.to_str() {
            Some(text) => OsString::from(text.replace(PLACEHOLDER, &rank)),
            None => part.to_owned(),
        };
        *path = path.iter().map(expand).collect();
        Ok(())
    }

    /// Like [`expand`](Self::expand), and refuses a file that every rank would write.
    pub fn expand_output(&self, option: &str, path: &mut PathBuf) -> Result<()> {
        if let (Some(rank), Some(ranks @ 2..)) = (self.rank, self.ranks) {
            let is_own = has_placeholder(path) || was_expanded(path, rank, ranks);
            if !is_own && !overwrite::is_written_into(path) {
                let name = path.display();
                let advice = format!(
                    "all {ranks} ranks would write {name}: put {PLACEHOLDER} in it, or give --rank \
                     if a script chose it for this rank"
                );
                return Err(wrong_call(option, advice));
            }
        }
        self.expand(option, path)
    }

    pub fn sign(&self, measurement: &mut Measurement) {
        (measurement.rank, measurement.ranks, measurement.node) =
            (self.rank, self.ranks, self.node);
    }
}

fn has_placeholder(path: &Path) -> bool {
    path.to_string_lossy().contains(PLACEHOLDER)
}

/// Whether a script has put the rank into a path, as far as one rank can tell. The rank must be a
/// whole number of the file's name, or of a directory that is one of a set with one for each rank.
fn was_expanded(path: &Path, rank: u32, ranks: u32) -> bool {
    path.ancestors().any(|part| {
        let name = part.file_name().unwrap_or_default().to_string_lossy();
        let mut own = numbers(&name).filter(|(_, digits, _)| digits.parse() == Ok(rank));
        own.any(|(before, digits, after)| {
            let word = before.trim_end_matches(['-', '_', '.', '=']).to_ascii_lowercase();
            let exists_for = |other: u32| {
                let name = |width| format!("{before}{other:0width$}{after}");
                [1, digits.len()].into_iter().any(|width| part.with_file_name(name(width)).is_dir())
            };
            part == path
                || word.is_empty() && after.is_empty()
                || RANK_WORDS.iter().any(|it| word.ends_with(it))
                || [0, rank.wrapping_add(1) % ranks, ranks - 1].into_iter().all(exists_for)
        })
    })
}

/// Each run of digits in a name, between what comes before and after it.
fn numbers(name: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let parts = name.match_indices(is_digit).map(|(start, _)| name.split_at(start));
    parts.filter(move |(before, _)| !before.ends_with(is_digit)).map(move |(before, rest)| {
        let after = rest.trim_start_matches(is_digit);
        (before, &rest[..rest.len() - after.len()], after)
    })
}
