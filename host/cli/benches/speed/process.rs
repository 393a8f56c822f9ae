//! Times whole processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::table::median;

/// A command that runs in a directory of traces.
pub struct Process {
    directory: PathBuf,
    words: Vec<String>,
}

/// What a process took, and what it printed.
pub struct Timing {
    pub seconds: f64,
    pub peak_mib: f64,
    pub output: String,
}

impl Process {
    pub fn new(directory: &Path, words: &[&str]) -> Self {
        Self { directory: directory.into(), words: words.iter().map(|&word| word.into()).collect() }
    }

    pub fn hsc(directory: &Path, arguments: &[&str]) -> Self {
        Self::new(directory, &[&[env!("CARGO_BIN_EXE_hsc")], arguments].concat())
    }

    pub fn run(&self) -> Result<Timing> {
        let [output, errors, peak] =
            ["output", "errors", "peak"].map(|name| self.directory.join(name));
        // A child's peak starts at its parent's, so a small parent has to measure it.
        let mut command = Command::new("time");
        command.args(["-f", "%M", "-o"]).arg(&peak).args(&self.words);
        command.current_dir(&self.directory).env("HSC_CACHE", self.directory.join("cache"));
        command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
        let start = Instant::now();
        let status = command.status().context("cannot start GNU time: run `make tools`")?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(status.success(), "{} failed: {}", self.words[0], fs::read_to_string(errors)?);
        let peak_kib: f64 = fs::read_to_string(peak)?.trim().parse()?;
        let output = String::from_utf8_lossy(&fs::read(output)?).into_owned();
        Ok(Timing { seconds, peak_mib: peak_kib / 1024.0, output })
    }
}

/// Runs the processes in turn, so that a change in the machine's load meets them all. Gives each
/// one's median time and highest peak.
pub fn side_by_side<const N: usize>(processes: [Process; N], rounds: usize) -> Result<[Timing; N]> {
    let mut runs = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (process, runs) in processes.iter().zip(&mut runs) {
            let run = process.run()?;
            // An output may have a hundred megabytes.
            runs.push(if runs.is_empty() { run } else { Timing { output: String::new(), ..run } });
        }
    }
    Ok(runs.map(|mut runs| Timing {
        seconds: median(runs.iter().map(|run| run.seconds).collect()),
        peak_mib: runs.iter().map(|run| run.peak_mib).fold(0.0, f64::max),
        output: runs.swap_remove(0).output,
    }))
}
