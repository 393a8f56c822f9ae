//! The files that hold a job's traffic.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use hsc_analysis::topo::{Traffic, TrafficReader};
use hsc_analysis::{Histogram, printable};

use crate::failure::{say, wrong_call};
use crate::files;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Captures, Open MPI monitoring files, or CSV with the header src,dst,bytes; a directory
    /// stands for its *.hsc and *.prof
    #[arg(required = true, value_name = "TRAFFIC")]
    traffic: Vec<PathBuf>,
    /// Stop at more distinct ranges of captures, or pairs of ranks, than this
    #[arg(long, value_name = "N", default_value_t = Histogram::MAX_RANGES)]
    max_ranges: usize,
}

/// The files to read, with directories opened up.
pub struct Files {
    paths: Vec<PathBuf>,
    max_ranges: usize,
}

impl Args {
    /// The layout's file must not be the same pipe.
    pub fn files(&self, layout: Option<&Path>) -> Result<Files> {
        let inputs = self.traffic.iter().map(PathBuf::as_path).chain(layout);
        if inputs.filter(|path| files::is_standard(path)).count() > 1 {
            return Err(wrong_call(
                "TRAFFIC",
                "standard input can hold only one input: name a file",
            ));
        }
        let mut paths = Vec::new();
        for path in &self.traffic {
            if path.is_dir() {
                let found =
                    list(path).with_context(|| format!("cannot read {}", path.display()))?;
                ensure!(!found.is_empty(), "{} has no *.hsc or *.prof files", path.display());
                paths.extend(found);
            } else {
                paths.push(path.clone());
            }
        }
        Ok(Files { paths, max_ranges: self.max_ranges })
    }
}

/// The files of a large job are more than a command line holds.
fn list(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "hsc" || ending == "prof"));
    paths.sort();
    Ok(paths)
}

impl Files {
    /// These files and the layout's, which no output may replace.
    pub fn inputs<'a>(&'a self, layout: Option<&'a Path>) -> Vec<(&'static str, Option<&'a Path>)> {
        let traffic = self.paths.iter().map(|path| ("traffic", Some(path.as_path())));
        traffic.chain([("layout", layout)]).collect()
    }

    pub fn read(&self) -> Result<Traffic> {
        let mut reader = TrafficReader::new(self.max_ranges);
        for path in &self.paths {
            let (name, input) = files::open(path)?;
            reader = reader.with_file(&name, input)?;
        }
        Ok(reader.finish()?)
    }
}

/// For output that is not text, which has these lines itself.
pub fn say_notes(notes: &[String]) {
    notes.iter().for_each(|note| say(format_args!("note: {}", printable(note))));
}
