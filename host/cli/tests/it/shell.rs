//! Runs programs in a directory of their own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Tests that run in the background or under `nohup` hand down signals that are ignored.
pub const HEEDING: &[&str] = &["env", "--default-signal"];

pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_file(name: &str, content: impl AsRef<[u8]>) -> Self {
        let shell = Self::new();
        fs::write(shell.path(name), content).unwrap();
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `hsc` with these arguments, which spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hsc"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// `hsc` by way of another program.
    pub fn under(&self, program: &[&str], arguments: &str) -> Command {
        let mut command = Command::new(program[0]);
        command.args(&program[1..]).arg(env!("CARGO_BIN_EXE_hsc"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// The output of a call that must succeed.
    pub fn hsc(&self, arguments: &str) -> String {
        success(self.command(arguments).output().unwrap())
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.hsc(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a call that must exit with `code` and print no result.
    pub fn refusal(&self, code: i32, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "hsc {arguments}: {message}");
        assert!(output.stdout.is_empty(), "hsc {arguments} printed a result");
        message
    }

    /// Open MPI's launcher, kept to this machine.
    pub fn mpirun(&self, ranks: u32) -> Command {
        let mut command = Command::new("mpirun");
        let local =
            "--oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo --timeout 120";
        command.args(local.split(' ')).args(["-np", &ranks.to_string()]);
        // The test made this directory, so it has the test's owner.
        if fs::metadata(&self.0).unwrap().uid() == 0 {
            command.arg("--allow-run-as-root");
        }
        command.current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// The output of an outside tool that must succeed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program).args(arguments).current_dir(&self.0).output();
        success(output.unwrap_or_else(|error| {
            panic!("cannot run {program} ({error}): scripts/install-tools installs it")
        }))
    }
}

pub fn success(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
