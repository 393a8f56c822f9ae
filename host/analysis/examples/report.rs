//! Prints the hottest pages of a trace, a waveform, or ten seconds of a device.

use hsc_analysis::{DeviceAddress, Driver, Input, Measurement, Profile, Report, Simulation};
use std::{env, error::Error, io, path::Path, time::Duration};

pub(crate) fn hot_pages(source: &str) -> Result<Report, Box<dyn Error>> {
    if Path::new(source).exists() {
        let mut input = Input::open(source, &Default::default())?;
        return Ok(Simulation::new(Profile::WIDE).run(&Measurement::default(), &mut input)?);
    }
    let mut monitor = Driver::probe(source.parse::<DeviceAddress>()?.open()?)?;
    Ok(Measurement::default().run_for(&mut monitor, Duration::from_secs(10))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let source = env::args().nth(1).ok_or("name a file, or a device such as pci:03:00.0")?;
    Ok(hot_pages(&source)?.write_text(20, &mut io::stdout())?)
}
