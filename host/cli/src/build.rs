//! `hsc build`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use hsc_boards::Board;
use hsc_flow::build::manifest::{self, Manifest};
use hsc_flow::build::{BuildError, Image, Job, Stage};
use hsc_regmap::{Monitors, Profile};
use serde_json::json;

use crate::failure::{say, wrong_call};
use crate::{counter_options, files, values};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hsc build --board hx8k-breakout --image static")]
pub struct Args {
    /// The board
    #[arg(long, required_unless_present = "refresh")]
    #[arg(value_parser = values::one_of(Board::ALL, |board| board.name))]
    board: Option<Board>,
    /// The monitors that it holds [default: both on ulx3s-25f, otherwise dynamic]
    #[arg(long, value_parser = values::one_of(Image::KINDS, |(name, _)| name))]
    image: Option<(&'static str, Monitors)>,
    /// The size of the monitors [default: soc on ulx3s-25f, otherwise classic]
    #[arg(long, value_parser = values::profile())]
    profile: Option<Profile>,
    /// The entries of FRL_map's table, a power of two [default: 4096]
    #[arg(long, value_name = "N")]
    map_entries: Option<u32>,
    /// The placer's seed [default: 1]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(i32::MAX)))]
    seed: Option<u32>,
    /// The directory for the bitstream, its sources and the logs
    #[arg(short, long, value_name = "DIR", default_value = "hsc-build")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Rebuild the shipped images that are stale in DIR, for `make bitfiles`
    #[arg(long, hide = true, value_name = "DIR")]
    #[arg(conflicts_with_all = ["board", "image", "profile", "map_entries", "seed", "json"])]
    refresh: Option<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let start = Instant::now();
        let progress = |job: &Job, stage: Stage| {
            say(format_args!("[{:4} s] {}: {stage}", start.elapsed().as_secs(), job.name));
        };
        if let Some(directory) = &self.refresh {
            let jobs = manifest::shipped()?;
            let count = Manifest::read(directory)?.refresh(&jobs, &self.output, &progress)?;
            return files::print(|out| writeln!(out, "rebuilt {count} of {} images", jobs.len()));
        }

        let mut image = Image::new(self.board.context("--board is missing")?);
        image.monitors = self.image.map_or(image.monitors, |(_, monitors)| monitors);
        image.profile = self.profile.unwrap_or(image.profile);
        image.seed = self.seed.unwrap_or(image.seed);
        image.map_entries = self.map_entries.unwrap_or(image.map_entries);
        if self.map_entries.is_some() && !image.monitors.has_map() {
            return Err(wrong_call("--map-entries", "only FRL_map has a table: add `--image all`"));
        }
        let job = image.job().map_err(|error| match error {
            BuildError::Gateware(error) => counter_options::blame(error),
            BuildError::NoRoomForMap { .. } => wrong_call("--image", error),
            BuildError::TableDoesNotFit { .. } => wrong_call("--map-entries", error),
            _ => error.into(),
        })?;
        let built = job.run(&self.output, &|stage| progress(&job, stage))?;
        if !self.json {
            return files::print(|out| write!(out, "{}\n{}", built.path.display(), built.figures));
        }
        let result = json!({
            "file": built.path.to_string_lossy(),
            "board": image.board.name,
            "image": image.kind(),
            "profile": image.profile.name,
            "seed": image.seed,
            "design_hash": job.design_hash(),
            "tools": built.tools,
            "cells": built.figures.cells,
            "ram": built.figures.ram,
            "clocks": built.figures.clocks,
        });
        files::print(|out| writeln!(out, "{result:#}"))
    }
}
