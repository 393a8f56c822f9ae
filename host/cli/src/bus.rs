//! The options that pick a bus out of a waveform.

use hsc_analysis::{AddressUnit, BusProtocol, SignalRole, WaveformOptions};
use hsc_regmap::SourceBits;

use crate::values::one_of;

const HEADING: &str = "A bus in a VCD or FST waveform";

#[derive(clap::Args)]
#[group(id = "waveform", multiple = true, conflicts_with = "format")]
pub struct Args {
    /// Count every bus, each as a named source on its own clock; --bus and --prefix narrow the choice
    #[arg(long, help_heading = HEADING)]
    all_buses: bool,
    /// The protocol [default: told from the signals' names]
    #[arg(long, help_heading = HEADING, value_parser = one_of(BusProtocol::ALL, BusProtocol::name))]
    bus: Option<BusProtocol>,
    /// The clock, such as tb.clk; `none` takes each time step for a sample [default: the one nearest to the bus]
    #[arg(long, help_heading = HEADING, value_name = "PATH")]
    clock: Option<String>,
    /// What the signals' paths start with, such as tb.dut.m_axi_ [default: the only bus]
    #[arg(long, help_heading = HEADING, value_name = "PATH")]
    prefix: Option<String>,
    /// A signal that is named otherwise, such as ack=tb.done; the path `none` leaves it out
    #[arg(long, help_heading = HEADING, value_name = "ROLE=PATH", value_parser = signal)]
    signal: Vec<(SignalRole, String)>,
    /// What the address counts [default: byte; on Wishbone and Avalon, what the waveform suggests]
    #[arg(long, help_heading = HEADING, value_name = "UNIT")]
    #[arg(value_parser = one_of(AddressUnit::ALL, AddressUnit::name))]
    address_unit: Option<AddressUnit>,
    /// The bits of an id that are the source, such as 9:8 behind a crossbar [default: all]
    #[arg(long, help_heading = HEADING, value_name = "HI:LO", conflicts_with = "merge_sources")]
    source_bits: Option<SourceBits>,
}

impl Args {
    pub fn options(&self) -> WaveformOptions {
        let mut options = WaveformOptions::default();
        options.all_buses = self.all_buses;
        options.bus = self.bus;
        options.clock.clone_from(&self.clock);
        options.prefix.clone_from(&self.prefix);
        options.signals.clone_from(&self.signal);
        options.address_unit = self.address_unit;
        options.source_bits = self.source_bits;
        options
    }
}

fn signal(text: &str) -> Result<(SignalRole, String), String> {
    let (role, path) = text.split_once('=').ok_or("expected ROLE=PATH, such as ack=tb.done")?;
    let role = SignalRole::from_name(role).ok_or_else(|| {
        let roles: Vec<_> = SignalRole::ALL.iter().map(|role| role.name()).collect();
        format!("`{role}` is no role; the roles are {}", roles.join(", "))
    })?;
    Ok((role, path.to_owned()))
}
