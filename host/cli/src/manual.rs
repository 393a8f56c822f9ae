//! `hsc man`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc man -o ~/.local/share/man/man1
  man hsc-run")]
pub struct Args {
    /// The directory for a page for each command [default: print hsc's own page]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn execute(self, command: clap::Command) -> Result<()> {
        let Some(directory) = self.output else {
            return files::print(|out| clap_mangen::Man::new(command).render(out));
        };
        fs::create_dir_all(&directory)
            .and_then(|()| clap_mangen::generate_to(command, &directory))
            .with_context(|| format!("cannot write the pages to {}", directory.display()))
    }
}
