//! The options that describe a machine and its faults.

use anyhow::Result;
use hsc_analysis::topo::{Groups, Link, Machine, Network, Node, Wrap};

use crate::failure::wrong_call;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Machine")]
pub struct Args {
    /// A known machine: k or fugaku
    #[arg(long, value_name = "NAME", conflicts_with = "size")]
    machine: Option<Machine>,
    /// Another machine, in groups of 12 nodes
    #[arg(long, value_name = "XxYxZ")]
    size: Option<Groups>,
    /// The axes that are rings, as xz, or none [default: the known machine's, else none]
    #[arg(long, value_name = "AXES")]
    wrap: Option<Wrap>,
    /// A faulty node; give it once for each
    #[arg(long, value_name = "x,y,z,a,b,c")]
    fault: Vec<Node>,
    /// A faulty link, by its two ends; give it once for each
    #[arg(long, value_name = "NODE:NODE")]
    fault_link: Vec<Link>,
}

impl Args {
    /// What the options make of the network that a layout came with, if any.
    pub fn applied_to(&self, known: Option<&Network>) -> Result<Option<Network>> {
        let given = self.machine.or(self.size.map(Machine::new));
        let Some(machine) = given.or(known.map(|network| *network.machine())) else {
            let needs_one = self.wrap.is_some() || self.fault.len() + self.fault_link.len() > 0;
            return if needs_one { Err(missing()) } else { Ok(None) };
        };
        let machine = self.wrap.map_or(machine, |wrap| machine.with_wrap(wrap));
        let network = known.map_or(Ok(machine.into()), |known| known.with_machine(machine))?;
        let network = (network.with_faulty_nodes(self.fault.iter().copied()))
            .map_err(|cause| wrong_call("--fault", cause))?
            .with_faulty_links(self.fault_link.iter().copied())
            .map_err(|cause| wrong_call("--fault-link", cause))?;
        Ok(Some(network))
    }

    pub fn required(&self) -> Result<Network> {
        self.applied_to(None)?.ok_or_else(missing)
    }
}

pub fn missing() -> anyhow::Error {
    wrong_call("--machine", "say which machine this is: k, fugaku, or --size XxYxZ for another")
}
