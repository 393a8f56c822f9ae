//! `hsc topo route`.

use anyhow::Result;
use hsc_analysis::topo::Node;

use super::network;
use crate::failure::wrong_call;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc topo route --machine fugaku --from 23,0,0,0,0,0 --to 1,2,0,1,2,0
  hsc topo route --size 4x4x4 --wrap xz --from 0,0,0,0,0,0 --to 2,0,0,0,0,0 --fault 1,0,0,0,0,0")]
pub struct Args {
    /// The sender
    #[arg(long, value_name = "x,y,z,a,b,c")]
    from: Node,
    /// The receiver
    #[arg(long, value_name = "x,y,z,a,b,c")]
    to: Node,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    network: network::Args,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let network = self.network.required()?;
        for (option, node) in [("--from", self.from), ("--to", self.to)] {
            network.machine().check(node).map_err(|cause| wrong_call(option, cause))?;
        }
        let route = network.route(self.from, self.to)?;
        files::print(|out| if self.json { route.write_json(out) } else { route.write_text(out) })
    }
}
