//! `hsc top`.

mod notes;
mod panels;
mod sampler;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::value_parser;
use hsc_analysis::{DeviceAddress, Symbols};

use crate::failure::{say, wrong_call};
use crate::names::Programs;
use crate::{device, files};
use notes::{Notes, SKEWED, resolved};
use sampler::{Sampler, Start};
use view::View;

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc top --device serial:/dev/ttyUSB1 --elf firmware.elf
  hsc top --device sim:ls.lackey --json --count 5")]
pub struct Args {
    #[arg(long, help = device::help("The monitor"))]
    device: DeviceAddress,
    #[command(flatten)]
    place: device::Place,
    #[command(flatten)]
    programs: Programs,
    /// The milliseconds from one picture or object to the next
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u64).range(10..=3_600_000))]
    period: u64,
    /// Print one JSON object a period, each on one line
    #[arg(long)]
    json: bool,
    /// The most ranges in a JSON object
    #[arg(long, value_name = "N", default_value_t = 100, requires = "json")]
    top: usize,
    /// Stop after this many periods
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,
    #[command(flatten)]
    start: Start,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if !self.json && !io::stdout().is_terminal() {
            return Err(wrong_call("hsc top", "standard output is not a terminal: use --json"));
        }
        let symbols = self.programs.read()?;
        let device = self.place.on(&self.device);
        let (sampler, notes) = Sampler::spawn(device, self.start, self.period, self.count)?;
        notes.iter().for_each(|note| say(format_args!("note: {note}")));
        if self.json {
            print_json(&sampler, self.top, symbols.as_ref())
        } else {
            terminal::show(sampler, View::new(self.period, notes, symbols))
        }
    }
}

fn print_json(sampler: &Sampler, top: usize, symbols: Option<&Symbols>) -> Result<()> {
    let (mut notes, mut was_exact) = (Notes::default(), true);
    for period in &sampler.periods {
        let period = period?;
        notes.of(&period).iter().for_each(|note| say(format_args!("note: {note}")));
        let is_exact = period.is_exact();
        if !period.awaits_sweep() && std::mem::replace(&mut was_exact, is_exact) && !is_exact {
            let resolved = resolved(&period).map(|it| format!(", {it}")).unwrap_or_default();
            say(format_args!("warning: NOT exact, so {SKEWED}: {}{resolved}", period.events));
        }
        let mut delivered = false;
        files::print(|out| {
            period.write_json(top, symbols, out)?;
            out.flush().map(|()| delivered = true)
        })?;
        if !delivered {
            return Ok(());
        }
    }
    sampler.ended()
}
