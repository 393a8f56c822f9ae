//! `hsc unpack`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use hsc_analysis::{Plan, Records, Size, write_dump_capture, write_map_dump_capture};
use hsc_host::{DumpError, DumpFault, RecordError, Scope, Window, read_map_dump};
use hsc_regmap::code::tag;
use hsc_regmap::{Build, Metrics, Monitors, Profile};

use crate::failure::wrong_call;
use crate::output::OutputFile;
use crate::{counter_options, files, overwrite, values};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 0x02070002 0x00000400 | hsc unpack -")]
pub struct Args {
    /// Hex words or raw little-endian words, low word first; `-` is standard input
    file: PathBuf,
    /// The profile of the monitor that wrote the records
    #[arg(long, default_value = "classic", value_parser = values::profile())]
    profile: Profile,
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
    /// The size of the aligned ranges that the monitor counted
    #[arg(long, value_name = "BYTES", default_value = "4096", requires = "output")]
    granularity: Size,
    /// What the monitor's `lost` total read; without it the capture is not exact
    #[arg(long, value_name = "EVENTS", value_parser = values::number, requires = "output")]
    lost: Option<u64>,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let packing = self.packing()?;
        let (name, input) = files::open(&self.file)?;
        let (records, of_map) = read_map_dump(input, &packing).map_err(explain).context(name)?;
        if let Some(path) = &self.output {
            overwrite::refuse("--output", Some(path), &[("dump", Some(&self.file))])?;
            let (profile, lost) = (self.profile, self.lost);
            let plan = Plan::new(&profile, self.granularity, Window::Aligned)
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
        let records = Records::new(&records, &of_map);
        files::print(
            |out| if self.json { records.write_json(out) } else { records.write_text(out) },
        )
    }

    /// The profile, with the format of a monitor that was built with these options.
    fn packing(&self) -> Result<Profile> {
        let mut build = Build::new(self.profile);
        let implied = self.metrics.map(|_| Monitors::Map);
        build.monitors = self.monitors.chosen().or(implied).unwrap_or(build.monitors);
        build.metrics = self.metrics.unwrap_or_default();
        build.check().map_err(counter_options::blame)?;
        Ok(self.profile.with_format(build.record_format()).unwrap_or(self.profile))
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
