//! `hsc topo load`.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use anyhow::Result;
use hsc_analysis::topo::{LinkRate, Load, Rates};

use super::{job, traffic};
use crate::output::OutputFile;
use crate::presentation::TOP;
use crate::{files, overwrite};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hsc topo load app.*.prof --import job.out --machine fugaku --html load.html
  hsc topo load node*.hsc --machine k --shape 4x4 --transaction-bytes 64")]
pub struct Args {
    #[command(flatten)]
    traffic: traffic::Args,
    /// A link's speed each way, as 6.8GB/s [default: the known machine's, else 5GB/s]
    #[arg(long, value_name = "RATE")]
    link_rate: Option<LinkRate>,
    /// The transfers that a node makes at once [default: the known machine's, else 4]
    #[arg(long, value_name = "N")]
    dma_engines: Option<NonZeroU32>,
    /// The size of a transaction, without which captures give no time
    #[arg(long, value_name = "BYTES")]
    transaction_bytes: Option<NonZeroU64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV: every link that carries anything
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write one self-contained page that draws the load
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The number of links in the table; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    #[command(flatten)]
    job: job::Args,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let sources = self.traffic.files(self.job.file())?;
        overwrite::refuse("--html", self.html.as_deref(), &sources.inputs(self.job.file()))?;
        let page = self.html.as_deref().map(OutputFile::create).transpose()?;
        let layout = self.job.layout_in_network()?;
        let mut rates = Rates::default();
        rates.link_rate = self.link_rate;
        rates.dma_engines = self.dma_engines;
        rates.transaction_bytes = self.transaction_bytes;
        let load = Load::route(&layout, &sources.read()?)?.with_rates(rates);
        if let Some(page) = page {
            page.fill(|out| load.write_html(out))?.commit()?;
        }
        if self.json || self.csv {
            traffic::say_notes(load.notes());
        }
        files::print(|out| match (self.json, self.csv) {
            (true, _) => load.write_json(out),
            (_, true) => load.write_csv(out),
            _ => load.write_text(self.top, out),
        })
    }
}
