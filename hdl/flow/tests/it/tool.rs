//! Outside tools.

use std::process::Command;

use tempfile::TempDir;

/// Runs `program` in `directory`, and gives its standard output.
pub fn run(directory: &TempDir, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(directory).output();
    let output =
        output.unwrap_or_else(|error| panic!("{program}: {error}; run scripts/install-tools"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
