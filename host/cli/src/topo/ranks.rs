//! `hsc topo ranks`.

use anyhow::Result;

use super::job;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc topo ranks --machine fugaku --shape 8x8x8 --ranks-per-node 4 > job.txt
  hsc topo ranks --shape 2x3x2 --nodes nodes.txt
  hsc topo ranks --import job.out --json")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: job::Args,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let layout = self.job.layout()?;
        files::print(|out| if self.json { layout.write_json(out) } else { layout.write_table(out) })
    }
}
