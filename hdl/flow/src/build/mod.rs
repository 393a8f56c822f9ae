//! From gateware to a bitstream, with Yosys, nextpnr and a packer.

mod error;
mod job;
#[doc(hidden)]
pub mod manifest;
mod report;
mod tool;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use sha2::{Digest, Sha256};

pub use error::BuildError;
pub use job::{Image, Job};
pub use report::{ClockSpeed, Figures, PinDelays, Usage};

use self::error::at;
use self::tool::Tool;

/// A step of the flow, as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Yosys.
    Synthesis,
    /// nextpnr.
    PlaceAndRoute,
    /// icepack or ecppack.
    Packing,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Synthesis => "synthesis",
            Self::PlaceAndRoute => "place and route",
            Self::Packing => "packing",
        })
    }
}

/// A bitstream that fits and meets every clock.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The bitstream's file.
    pub path: PathBuf,
    /// Its size and speed.
    pub figures: Figures,
    /// The versions of Yosys and nextpnr, by command.
    pub tools: BTreeMap<String, String>,
}

impl Job {
    /// Builds the bitstream into `directory`, where a directory named after the job keeps the
    /// sources and the logs. A build that fails leaves an earlier bitstream as it was.
    pub fn run(&self, directory: &Path, progress: &dyn Fn(Stage)) -> Result<Built, BuildError> {
        // All three first, so that a missing packer is not found out after minutes.
        let [synthesise, place, pack] = self.steps().map(Tool::find);
        let (synthesise, place, pack) = (synthesise?, place?, pack?);

        let work = directory.join(&self.name);
        fs::create_dir_all(&work).map_err(at(&work))?;
        for (name, text) in self.sources() {
            let path = work.join(name);
            fs::write(&path, text).map_err(at(&path))?;
        }

        progress(Stage::Synthesis);
        synthesise.run(&work)?;

        progress(Stage::PlaceAndRoute);
        place.run(&work).map_err(report::explain)?;
        let figures = Figures::read(&work.join(job::REPORT), &self.board)?;
        figures.check_timing(&place.log(&work))?;

        progress(Stage::Packing);
        pack.run(&work)?;
        let tools = BTreeMap::from([synthesise.version(&work)?, place.version(&work)?]);
        let path = directory.join(self.file_name());
        fs::rename(work.join(job::PACKED), &path).map_err(at(&path))?;
        Ok(Built { path, figures, tools })
    }
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
