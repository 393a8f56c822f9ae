//! `hsc load`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hsc_analysis::{AddressError, DeviceAddress, write_records_json, write_records_text};
use hsc_host::bitfile::Bitfile;
use hsc_host::loader::{Entry, Image, Loader, Mode, Port, Slot};
use hsc_host::{Bus, Record};

use crate::failure::wrong_call;
use crate::output::OutputFile;
use crate::{bitfile, device, files, values};

const EXAMPLES: &str = "\
Examples:
  hsc load --device pci:03:00.0 --mode byte dyn.rbt stat.rbt   store both, load the first
  hsc load --device pci:03:00.0 --mode byte --slot 1           switch to the second
  hsc load --device pci:03:00.0                                list what is stored";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Bitfiles to store: two fill slots 0 and 1, and one goes to --slot
    #[arg(value_name = "IMAGE", num_args = 0..=2, action = clap::ArgAction::Set)]
    images: Vec<PathBuf>,
    #[arg(help = device::help("`sim` for a simulated board that lasts for this call, or one of"))]
    #[arg(long, value_parser = Target::parse)]
    device: Target,
    #[command(flatten)]
    place: device::Place,
    /// The slot to load [default: 0, if an image is given]
    #[arg(long, value_parser = values::one_of(&Slot::ALL, |slot| ["0", "1"][slot as usize]))]
    slot: Option<Slot>,
    /// How the monitor's FPGA is wired: Xilinx slave serial, byte-wide, or iCE40 slave SPI
    #[arg(long, value_parser = values::one_of(Mode::ALL, Mode::name))]
    mode: Option<Mode>,
    /// Store the images, and leave the FPGA running
    #[arg(long, requires = "images", conflicts_with_all = ["discard", "records"])]
    store_only: bool,
    /// Save the old monitor's records as JSON, and do not print them
    #[arg(long, value_name = "FILE", conflicts_with = "discard")]
    records: Option<PathBuf>,
    /// Do not drain the old monitor or look for a new one: for a hung monitor, or another design
    #[arg(long)]
    discard: bool,
}

#[derive(Clone)]
enum Target {
    Real(DeviceAddress),
    Simulated,
}

impl Target {
    fn parse(text: &str) -> Result<Self, AddressError> {
        if text == "sim" { Ok(Self::Simulated) } else { text.parse().map(Self::Real) }
    }
}

/// For each slot, the name and the content of its new image.
type Files = [Option<(String, Bitfile)>; 2];

impl Args {
    pub fn execute(self) -> Result<()> {
        let load = self.load()?;
        let mut files = Files::default();
        let first =
            if self.images.len() == 1 { self.slot.map_or(0, |slot| slot as usize) } else { 0 };
        for (file, path) in files[first..].iter_mut().zip(&self.images) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            *file = Some((name, bitfile::read(path)?));
        }
        let bus = match &self.device {
            Target::Real(address) => Box::new(device::open(&self.place.on(address))?),
            Target::Simulated => simulated(self.mode.unwrap_or(Mode::Serial), &files)?,
        };
        // Printed after a failure too: it may hold records that are nowhere else.
        let mut report = Vec::new();
        let outcome = self.drive(bus, &files, load, &mut report);
        outcome.and(files::print(|out| out.write_all(&report)))
    }

    /// What to load, if anything.
    fn load(&self) -> Result<Option<(Slot, Port)>> {
        let is_image = |path: &Path| {
            let same = |found| {
                self.images.iter().any(|image| image.canonicalize().ok().as_ref() == Some(&found))
            };
            path.canonicalize().is_ok_and(same)
        };
        if let Some(path) = self.records.as_deref().filter(|path| is_image(path)) {
            let cause = format!("{} is an image: give another name", path.display());
            return Err(wrong_call("--records", cause));
        }
        let slot = self.slot.or((!self.images.is_empty()).then_some(Slot::First));
        match (slot, self.mode) {
            _ if self.store_only => Ok(None),
            (Some(slot), Some(mode)) => Ok(Some((slot, Port::new(mode)))),
            (Some(_), None) => {
                Err(wrong_call("--mode", "say how the FPGA is wired: serial, byte or spi"))
            }
            (None, None) if !self.discard && self.records.is_none() => Ok(None),
            (None, _) => Err(wrong_call("--slot", "say what to load: a slot, or an image")),
        }
    }

    fn drive(
        &self,
        bus: impl Bus,
        files: &Files,
        load: Option<(Slot, Port)>,
        report: &mut Vec<u8>,
    ) -> Result<()> {
        let to_file = self.records.as_deref().filter(|path| !files::is_standard(path));
        let saved = to_file.map(OutputFile::create).transpose()?;
        let mut loader = Loader::probe(bus)?;
        let images = files.each_ref().map(Option::as_ref);
        loader.store(images.map(|file| file.map(|(name, file)| Image::new(name, file.bytes()))))?;
        for slot in Slot::ALL {
            match loader.entry(slot)? {
                Some(Entry { name, bytes, checksum, .. }) => {
                    writeln!(report, "{slot}: {name}, {bytes} bytes, CRC-32 {checksum:08x}")?;
                }
                None => writeln!(report, "{slot}: empty")?,
            }
        }
        let Some((slot, port)) = load else {
            let state = if loader.is_running()? { "configured" } else { "not configured" };
            return Ok(writeln!(report, "the monitor's FPGA is {state}")?);
        };
        if self.discard {
            loader.load(slot, port)?;
            return Ok(writeln!(report, "loaded {slot}")?);
        }

        let mut records = Vec::new();
        let switched = loader.switch(slot, port, &mut records);
        // A failure that drained nothing leaves an earlier file of records as it is.
        let kept =
            keep(&records, saved.filter(|_| switched.is_ok() || !records.is_empty()), report);
        let switched = switched.with_context(|| format!("cannot load {slot}"))?;
        if let Some(totals) = switched.previous {
            writeln!(report, "drained the old monitor: {totals}")?;
        }
        let monitors = switched.monitor.monitors;
        let fitted = [(monitors.has_dynamic(), "FRL_dyn"), (monitors.has_static(), "FRL_stat")];
        let fitted: Vec<_> = fitted.iter().filter(|(has, _)| *has).map(|(_, name)| *name).collect();
        let profile = switched.monitor.profile.name;
        writeln!(report, "loaded {slot}: {}, profile {profile}", fitted.join(" and "))?;
        kept
    }
}

/// Saves the records, or shows them if there is no file or it cannot be written.
fn keep(records: &[Record], file: Option<OutputFile>, report: &mut Vec<u8>) -> Result<()> {
    let saved = file.map(|file| file.fill(|out| write_records_json(records, out))?.commit());
    if !matches!(saved, Some(Ok(()))) && !records.is_empty() {
        write_records_text(records, report)?;
    }
    saved.unwrap_or(Ok(()))
}

/// A board on which slot 0's image stands for FRL_dyn, and slot 1's for FRL_stat.
#[cfg(feature = "gateware")]
fn simulated(mode: Mode, files: &Files) -> Result<Box<dyn Bus>> {
    use hsc_regmap::{Build, Monitors, Profile};

    let mut board = hsc_sim::board::Board::new(mode, hsc_hdl::ImageRam::default())?;
    for (file, monitors) in files.iter().zip([Monitors::Dynamic, Monitors::Static]) {
        let Some((_, file)) = file else { continue };
        let mut build = Build::new(Profile::CLASSIC);
        build.monitors = monitors;
        board.accept(file.bytes(), build)?;
    }
    Ok(Box::new(board))
}

#[cfg(not(feature = "gateware"))]
fn simulated(_: Mode, _: &Files) -> Result<Box<dyn Bus>> {
    anyhow::bail!(
        "this build has no gateware to simulate a board: build with the `gateware` feature"
    )
}

/// A simulated board ends with its process, so only here can one call follow another.
#[cfg(all(test, feature = "gateware"))]
mod tests {
    use clap::Parser;
    use hsc_host::{
        Driver, Event, InitWord, Settings, TransactionType, TypeMask, Window, WordAddress,
    };
    use hsc_regmap::{Build, Profile};
    use hsc_sim::board::{Board, Defect};

    use super::*;
    use crate::{Cli, Command};

    /// Switches away from a monitor that has counted three reads, to an FPGA with `defect`.
    fn switch(defect: Option<Defect>, options: &[&str]) -> (Result<()>, String) {
        let mut board = Board::new(Mode::Spi, hsc_hdl::ImageRam::default()).unwrap();
        board.accept(b"image", Build::new(Profile::CLASSIC)).unwrap();
        let mut loader = Loader::probe(&mut board).unwrap();
        loader.store([Some(Image::new("a.bin", b"image")), None]).unwrap();
        loader.load(Slot::First, Port::new(Mode::Spi)).unwrap();
        let mut driver = Driver::probe(&mut board).unwrap();
        let init = InitWord::new(true, 1023, TypeMask::ALL).unwrap();
        driver.configure(Settings::new(init, Window::Aligned, true), &mut Vec::new()).unwrap();
        let event = Event::new(0, 1, WordAddress::new(0x400), TransactionType::READ);
        driver.feed(&[event; 3], &mut Vec::new()).unwrap();
        board.port().defect = defect;

        let call = ["hsc", "load", "--device", "sim", "--mode", "spi", "--slot", "0"];
        let Command::Load(args) = Cli::parse_from(call.iter().chain(options)).command else {
            panic!("not `hsc load`")
        };
        let mut report = Vec::new();
        let outcome = args.drive(board, &Files::default(), args.load().unwrap(), &mut report);
        (outcome, String::from_utf8(report).unwrap())
    }

    #[test]
    fn drained_records_are_saved() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (outcome, report) = switch(None, &["--records", file.path().to_str().unwrap()]);
        outcome.unwrap();
        assert!(
            report.contains("drained the old monitor") && !report.contains("flushed"),
            "{report}"
        );
        assert!(std::fs::read_to_string(file.path()).unwrap().contains(r#""count":3"#));
    }

    #[test]
    fn drained_records_are_shown_even_if_the_load_fails() {
        let (outcome, report) = switch(Some(Defect::DoneStaysHigh), &[]);
        assert!(format!("{:#}", outcome.unwrap_err()).contains("DONE was high"));
        assert!(report.contains("3  read  flushed"), "{report}");
    }
}
