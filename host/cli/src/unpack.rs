//! `hsc unpack`.

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use hsc_analysis::{Plan, Printout, Records, Size, write_dump_capture, write_map_dump_capture};
use hsc_host::{DumpError, DumpFault, RecordError, Scope, Window, read_map_dump, text};
use hsc_regmap::code::tag;
use hsc_regmap::{Build, Metrics, Monitors, Profile};

use crate::failure::{only_if, say, wrong_call};
use crate::output::OutputFile;
use crate::{counter_options, files, overwrite, values};

/// The bytes of the largest dump. The reader of words refuses one more.
const LARGEST: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 0x02070002 0x00000400 | hsc unpack -")]
pub struct Args {
    /// A log with the C driver's printout, or a ring's words in hex or raw; `-` is standard input
    file: PathBuf,
    /// The profile of the monitor that wrote the records [default: classic]
    #[arg(long, value_parser = values::profile())]
    profile: Option<Profile>,
    #[command(flatten)]
    monitors: counter_options::List,
    /// What that monitor's FRL_map measures [default: count]
    #[arg(long, value_parser = values::one_of(Metrics::ALL, Metrics::name))]
    metrics: Option<Metrics>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the records as a capture for `hsc report`, and print nothing
    #[arg(short, long, value_name = "CAPTURE", conflicts_with = "json")]
    output: Option<PathBuf>,
    /// The size of the aligned ranges that the monitor counted [default: 4096]
    #[arg(long, value_name = "BYTES", requires = "output")]
    granularity: Option<Size>,
    /// What the monitor's `lost` total read; without it the capture is not exact
    #[arg(long, value_name = "EVENTS", value_parser = values::number, requires = "output")]
    lost: Option<u64>,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let packing = self.packing()?;
        overwrite::refuse("--output", self.output.as_deref(), &[("dump", Some(&self.file))])?;
        let (name, input) = files::open(&self.file)?;
        let mut bytes = Vec::new();
        input.take(LARGEST + 1).read_to_end(&mut bytes).with_context(|| name.clone())?;
        let text = text::decode(&bytes);
        if bytes.len() as u64 <= LARGEST && Printout::is_in(&text) {
            return self.show_printout(Printout::parse(&text).context(name)?);
        }
        let (records, of_map) =
            read_map_dump(&bytes[..], &packing).map_err(explain).context(name)?;
        if let Some(path) = &self.output {
            let (profile, lost) = (self.profile(), self.lost);
            let plan = Plan::new(&profile, self.granularity.unwrap_or(Size(4096)), Window::Aligned)
                .and_then(
                    |it| if of_map.is_empty() { Ok(it) } else { it.with_map(Scope::default()) },
                )
                .map_err(|error| wrong_call("--granularity", error))?;
            let write = |out: &mut dyn Write| match of_map.is_empty() {
                true => write_dump_capture(out, profile, plan, &records, lost),
                false => write_map_dump_capture(out, profile, plan, (&records, &of_map), lost),
            };
            return OutputFile::create(path)?.fill(write)?.commit();
        }
        self.print(Records::new(&records, &of_map))
    }

    fn show_printout(&self, printout: Printout) -> Result<()> {
        let options = [
            ("--profile", self.profile.is_some()),
            ("--monitors", self.monitors.chosen().is_some()),
            ("--metrics", self.metrics.is_some()),
            ("--granularity", self.granularity.is_some()),
            ("--lost", self.lost.is_some()),
        ];
        only_if(false, &options, "the driver's printout says that itself: leave it out")?;
        match &self.output {
            Some(path) => {
                OutputFile::create(path)?.fill(|out| printout.write_capture(out))?.commit()?
            }
            None => self.print(Records::new(&printout.records, &printout.of_map))?,
        }
        let is_exact = printout.totals.is_exact() && !printout.facts.cut_short;
        say(format_args!("{}{}", printout.totals, if is_exact { "" } else { " (NOT exact)" }));
        printout.facts.notes.iter().for_each(|note| say(format_args!("note: {note}")));
        Ok(())
    }

    fn profile(&self) -> Profile {
        self.profile.unwrap_or(Profile::CLASSIC)
    }

    fn print(&self, records: Records) -> Result<()> {
        files::print(
            |out| if self.json { records.write_json(out) } else { records.write_text(out) },
        )
    }

    /// The profile, with the format of a monitor that was built with these options.
    fn packing(&self) -> Result<Profile> {
        let mut build = Build::new(self.profile());
        let implied = self.metrics.map(|_| Monitors::Map);
        build.monitors = self.monitors.chosen().or(implied).unwrap_or(build.monitors);
        build.metrics = self.metrics.unwrap_or_default();
        build.check().map_err(counter_options::blame)?;
        Ok(build.profile.with_format(build.record_format()).unwrap_or(build.profile))
    }
}

fn explain(error: DumpError) -> anyhow::Error {
    match error {
        DumpError::Invalid {
            fault: DumpFault::NotARecord { cause: RecordError::Tag(tag::MAP), .. },
            ..
        } => {
            anyhow!(
                "{error}\nhint: for FRL_map's records use --monitors map, with the monitor's --metrics"
            )
        }
        error => error.into(),
    }
}
