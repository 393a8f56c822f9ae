//! Which of a device's counters count, and what they watch, for `record` and `top`.

use anyhow::Result;
use hsc_analysis::{Connection, DeviceAddress, Plan};
use hsc_host::Driver;
use hsc_regmap::Monitors;

use crate::failure::wrong_call;
use crate::{counter_options, device, watching};

const HELP: &str = "The device's counters to use, joined by commas: FRL_dyn, FRL_stat, FRL_map; \
                    `both` is dyn,stat [default: FRL_map if it is fitted, else FRL_dyn]";

#[derive(clap::Args)]
#[group(id = "device_counters")]
#[command(mut_arg("monitors", |arg| arg.help(HELP)))]
pub struct Args {
    #[command(flatten)]
    list: counter_options::List,
    #[command(flatten)]
    pub watching: watching::Args,
}

impl Args {
    /// The first of the options that was given.
    pub fn first_given(&self) -> Option<&'static str> {
        self.watching.first_given().or(self.list.chosen().map(|_| "--monitors"))
    }

    /// Opens the device. A simulated one gets FRL_map if these options ask for it.
    pub fn open(&self, address: &DeviceAddress) -> Result<Connection> {
        let connection = match self.watching.needs_map(self.list.chosen())? {
            true => device::open(&address.clone().with_map())?,
            false => device::open(address)?,
        };
        connection.trace().map_or(Ok(()), |_| self.watching.refuse_pins())?;
        Ok(connection)
    }

    /// `plan`, for the counter that is to count on this monitor.
    pub fn plan(&self, plan: Plan, driver: &Driver<Connection>) -> Result<Plan> {
        let (monitor, names) = (driver.capabilities(), (driver.source_names(), driver.taps()));
        let (named, fitted) = (self.list.chosen(), monitor.monitors);
        let needs_map = self.watching.needs_map(named)?;
        let has = |has: fn(Monitors) -> bool| (named.is_some_and(has), has(fitted));
        for (name, (is_needed, is_fitted)) in [
            ("FRL_map", (needs_map, fitted.has_map())),
            ("FRL_dyn", has(Monitors::has_dynamic)),
            ("FRL_stat", has(Monitors::has_static)),
        ] {
            if is_needed && !is_fitted {
                let option = self.first_given().filter(|_| name == "FRL_map");
                let cause = format!("this monitor has no {name}: load a bitstream that has it");
                return Err(wrong_call(option.unwrap_or("--monitors"), cause));
            }
        }
        if named == Some(Monitors::Static) && monitor.counts_ranges() {
            let other = if fitted.has_map() { "map" } else { "dyn" };
            let cause = format!("this monitor's FRL_stat does not run alone: use stat,{other}");
            return Err(wrong_call("--monitors", cause));
        }
        match named.unwrap_or(fitted).has_map() {
            true => self.watching.plan(plan, &monitor.profile, names),
            false => Ok(plan),
        }
    }
}
