//! `hsc size`.

use anyhow::Result;
use hsc_analysis::{Error, Sizing, size_for_link};
use hsc_host::TypeMask;
use hsc_regmap::Profile;

use crate::{files, input, link, values};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc size ls.lackey --rate 25000000
  hsc size ls.lackey --rate 25000000 --link 115200")]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Count only these types, joined by `,` or `+`
    #[arg(long = "type", value_name = "NAMES", default_value = "all")]
    types: TypeMask,
    /// Count reads, writes and locks together, in fewer entries
    #[arg(long)]
    no_split: bool,
    /// The bus's events a second [default: the trace's own rate, or else 100000000]
    #[arg(long, value_name = "EVENTS", value_parser = values::number)]
    rate: Option<u64>,
    /// Say which counter, table and granularity a serial link of this speed needs
    #[arg(long, value_name = "BAUD", value_parser = values::number, requires = "rate")]
    link: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let link = link::chosen(self.link, self.rate)?;
        let mut trace = self.input.open(&Profile::WIDE)?;
        let sizing = match link {
            Some(link) => size_for_link(&mut trace, self.types, !self.no_split, link),
            None => Sizing::measure(&mut trace, self.types, !self.no_split, self.rate),
        };
        let sizing = sizing.map_err(Error::Replay)?;
        files::print(|out| if self.json { sizing.write_json(out) } else { sizing.write_text(out) })
    }
}
