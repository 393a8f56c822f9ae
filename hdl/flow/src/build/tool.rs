//! Finds and runs an outside program.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use super::error::{BuildError, at};
use super::job::Step;

/// A step whose program is installed.
pub(super) struct Tool {
    program: PathBuf,
    step: Step,
}

impl Tool {
    /// Prefers a native program anywhere on PATH, since it is faster than YoWASP's.
    pub fn find(step: Step) -> Result<Self, BuildError> {
        let search = env::var_os("PATH").unwrap_or_default();
        let found = ["", "yowasp-"].into_iter().find_map(|prefix| {
            let name = format!("{prefix}{}{}", step.tool, env::consts::EXE_SUFFIX);
            env::split_paths(&search).map(|place| place.join(&name)).find(|path| path.is_file())
        });
        let found =
            found.ok_or(BuildError::MissingTool { tool: step.tool, install: step.install })?;
        // It will run in another directory.
        Ok(Self { program: path::absolute(&found).map_err(at(&found))?, step })
    }

    pub fn log(&self, work: &Path) -> PathBuf {
        work.join(format!("{}.log", self.step.tool))
    }

    pub fn run(&self, work: &Path) -> Result<(), BuildError> {
        let log = self.log(work);
        let output = File::create(&log).map_err(at(&log))?;
        let errors = output.try_clone().map_err(at(&log))?;
        let mut command = self.command(work);
        command.args(&self.step.arguments).stdout(output).stderr(errors);
        let status = command.status().map_err(|source| self.cannot_start(source))?;
        if status.success() {
            return Ok(());
        }
        let text = fs::read(&log).map_err(at(&log))?;
        let text = String::from_utf8_lossy(&text);
        let error = text.lines().find(|line| line.contains("ERROR:"));
        let complaint = error.or(text.trim().lines().last()).unwrap_or("no message").to_owned();
        Err(BuildError::Tool { tool: self.step.tool, status, complaint, log })
    }

    /// The command's name, and what it says of its version.
    pub fn version(&self, work: &Path) -> Result<(String, String), BuildError> {
        let output = self.command(work).arg("-V").output();
        let output = output.map_err(|source| self.cannot_start(source))?;
        let text = [output.stdout, output.stderr].concat();
        let text = String::from_utf8_lossy(&text);
        let line = text.lines().next().unwrap_or_default();
        // nextpnr starts with the path that it was called by.
        let version = line.split_once("(Version ").map(|(_, rest)| rest.trim_end_matches(')'));
        let version = version.unwrap_or(line.trim_start_matches("Yosys "));
        let name = self.program.file_stem().unwrap_or_default().to_string_lossy();
        Ok((name.into_owned(), version.to_owned()))
    }

    fn command(&self, work: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(work).stdin(Stdio::null());
        command
    }

    fn cannot_start(&self, source: io::Error) -> BuildError {
        BuildError::Start { program: self.program.clone(), source }
    }
}
