//! The options that say what FRL_dyn or FRL_map counts, for `run` and `record`.

use anyhow::Result;
use hsc_analysis::{Plan, PlanError, Size};
use hsc_host::{TypeMask, Window};
use hsc_regmap::Profile;

use crate::failure::wrong_call;
use crate::values::one_of;

#[derive(clap::Args)]
#[group(id = "counting")]
pub struct Args {
    /// The size of a range, such as 64, 4KiB or 2MiB
    #[arg(long, value_name = "BYTES", default_value = "4096")]
    granularity: Size,
    /// Start a range at a multiple of its size, or (classic only) at the first address seen
    #[arg(long, default_value = "aligned")]
    #[arg(value_parser = one_of(&[Window::Aligned, Window::Anchored], Window::name))]
    window: Window,
    /// Count only these types, joined by `,` or `+`: read, write, lock, move, fetch, request,
    /// response, outgoing, incoming
    #[arg(long = "type", value_name = "NAMES", default_value = "all")]
    types: TypeMask,
    /// Count reads, writes and locks together, in fewer entries
    #[arg(long)]
    no_split: bool,
}

impl Args {
    pub fn plan(&self, profile: &Profile) -> Result<Plan> {
        match Plan::new(profile, self.granularity, self.window) {
            Ok(plan) => Ok(plan.with_types(self.types).with_split(!self.no_split)),
            Err(error @ PlanError::CannotAnchor(_)) => Err(wrong_call("--window", error)),
            Err(error) => Err(wrong_call("--granularity", error)),
        }
    }
}
