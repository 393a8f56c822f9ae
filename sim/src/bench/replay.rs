//! Co-simulation: what RustHDL did, done again by the exported text in another simulator.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use hsc_flow::ExportError;
use hsc_hdl::Port;
use thiserror::Error;

/// The name of the top module in a replay.
pub const TOP_NAME: &str = "hsc_under_test";

/// One line a step, with each input in as many hexadecimal digits as its width takes.
pub(super) const INPUTS: &str = "inputs.hex";
/// The same for the outputs.
pub(super) const OUTPUTS: &str = "outputs.hex";

/// Why an export is not known to match its design.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum CheckError {
    #[error("there are no steps to replay: call `record`, then run the bench")]
    NothingRecorded,
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("`{tool}` is not installed: run scripts/install-tools, or install `{package}`")]
    MissingTool { tool: String, package: &'static str },
    #[error("`{tool}` failed:\n{log}")]
    Tool { tool: String, log: String },
    #[error("the replay ended after {done} of {steps} steps")]
    Incomplete { done: usize, steps: usize },
    #[error("at {time} ps, `{port}` is {expected:x} in RustHDL but {found} in {simulator} (hex)")]
    Mismatch { port: String, time: u64, expected: u128, found: String, simulator: &'static str },
    #[error("cannot replay in a temporary directory: {0}")]
    Io(#[from] io::Error),
}

/// A simulator that runs exported text from a file of vectors.
pub(super) trait Replayer {
    fn name(&self) -> &'static str;

    /// Applies each line of [`INPUTS`] in `directory`, and answers it with one of [`OUTPUTS`].
    fn replay(&self, text: &str, ports: &[Port], directory: &Path) -> Result<(), CheckError>;
}

/// Whether the outputs of a step are compared.
type Matters<'a> = &'a dyn Fn(usize) -> bool;

#[derive(Default)]
pub(super) struct Recording {
    times: Vec<u64>,
    /// Every port's value after each step.
    values: Vec<u128>,
}

impl Recording {
    pub(super) fn push(&mut self, time: u64, values: &[u128]) {
        self.times.push(time);
        self.values.extend(values);
    }

    /// The time of each step, and the values of the design's `ports` after it.
    pub(super) fn steps(&self, ports: usize) -> impl Iterator<Item = (u64, &[u128])> {
        self.times.iter().copied().zip(self.values.chunks(ports))
    }

    pub(super) fn check(
        &self,
        replayer: &dyn Replayer,
        text: &str,
        ports: &[Port],
    ) -> Result<(), CheckError> {
        self.check_where(replayer, text, ports, &|_| true)
    }

    pub(super) fn check_where(
        &self,
        replayer: &dyn Replayer,
        text: &str,
        ports: &[Port],
        matters: Matters,
    ) -> Result<(), CheckError> {
        if self.times.is_empty() {
            return Err(CheckError::NothingRecorded);
        }
        let directory = tempfile::tempdir()?;
        fs::write(directory.path().join(INPUTS), self.inputs(ports))?;
        replayer.replay(text, ports, directory.path())?;
        let outputs = fs::read_to_string(directory.path().join(OUTPUTS))?;
        self.compare(replayer.name(), ports, &outputs, matters)
    }

    fn inputs(&self, ports: &[Port]) -> String {
        let line = |step: &[u128]| {
            let inputs = ports.iter().zip(step).filter(|(port, _)| port.is_input);
            let word = |(port, value): (&Port, _)| format!("{value:00$x} ", port.width.div_ceil(4));
            inputs.map(word).collect::<String>() + "\n"
        };
        self.values.chunks(ports.len()).map(line).collect()
    }

    fn compare(
        &self,
        simulator: &'static str,
        ports: &[Port],
        outputs: &str,
        matters: Matters,
    ) -> Result<(), CheckError> {
        let mut lines = outputs.lines();
        for (done, (time, step)) in self.steps(ports.len()).enumerate() {
            let line = lines.next().ok_or(CheckError::Incomplete { done, steps: self.times.len() });
            let mut words = line?.split_whitespace();
            for (port, &expected) in ports.iter().zip(step).filter(|(port, _)| !port.is_input) {
                // A word with an X or a Z in it is no number, and so equals none.
                let found = words.next().unwrap_or("missing");
                if u128::from_str_radix(found, 16) != Ok(expected) && matters(done) {
                    let (port, found) = (port.name.clone(), found.to_owned());
                    return Err(CheckError::Mismatch { port, time, expected, found, simulator });
                }
            }
        }
        Ok(())
    }
}

/// Runs a tool from the Debian package `package`.
pub(super) fn run(command: &mut Command, package: &'static str) -> Result<(), CheckError> {
    let tool = command.get_program().to_string_lossy().into_owned();
    match command.output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => {
            let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
            Err(CheckError::Tool { tool, log })
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(CheckError::MissingTool { tool, package })
        }
        Err(error) => Err(error.into()),
    }
}
