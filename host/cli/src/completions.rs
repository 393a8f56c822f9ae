//! `hsc completions`.

use anyhow::Result;
use clap_complete::Shell;

use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc completions bash > ~/.local/share/bash-completion/completions/hsc")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn execute(self, mut command: clap::Command) -> Result<()> {
        // Into memory first: the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "hsc", &mut script);
        files::print(|out| out.write_all(&script))
    }
}
