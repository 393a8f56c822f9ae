//! `hsc topo` on halo exchanges, whose best placement is known: one hop a message.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hsc_analysis::topo::{Rank, Shape, Traffic};
use serde_json::Value;

use crate::process::{Process, side_by_side};
use crate::table::{Target, row};

const ROUNDS: usize = 3;
const MESSAGE_BYTES: u32 = 4096;

pub fn load(directory: &Path) -> Result<()> {
    let shape = "48x54x32";
    let bytes = write_stencil(directory, shape, &Vec::from_iter(0..82_944))?;
    let arguments = ["topo", "load", "traffic.csv", "--machine", "k", "--shape", shape, "--json"];
    let [timing] = side_by_side([Process::hsc(directory, &arguments)], ROUNDS)?;
    let load: Value = serde_json::from_str(&timing.output)?;
    let is_even = load["hop_weighted"] == bytes && load["hottest_link"] == MESSAGE_BYTES;
    ensure!(is_even, "on K, some message does not have one link to itself");
    let what = "`hsc topo load`, a halo exchange on K's 82,944 compute nodes";
    let messages = bytes / u64::from(MESSAGE_BYTES);
    row(what, timing.seconds, "s", Target::AtMost(5.0), format!("{messages} messages"));
    row("its peak memory", timing.peak_mib, "MiB", Target::AtMost(1024.0), "");
    Ok(())
}

pub fn place(directory: &Path) -> Result<()> {
    let (shape, mut ranks) = ("8x8x8", Vec::from_iter(0..512));
    fastrand::Rng::with_seed(1).shuffle(&mut ranks);
    let optimum = write_stencil(directory, shape, &ranks)? as f64;
    let job = ["traffic.csv", "--json", "--machine", "fugaku"];
    let hsc = |action, rest: &[&str]| {
        Process::hsc(directory, &[&["topo", action], &job[..], rest].concat())
    };
    let [timing] = side_by_side([hsc("place", &["--shape", shape, "-o", "placed"])], ROUNDS)?;

    let routed = |layout: &[&str]| -> Result<f64> {
        let load: Value = serde_json::from_str(&hsc("load", layout).run()?.output)?;
        load["hop_weighted"].as_f64().context("no hop_weighted")
    };
    let (before, after) = (routed(&["--shape", shape])?, routed(&["--layout", "placed"])?);
    let detail = format!(
        "{:.2} hops a message, from {:.2}; the optimum is 1",
        after / optimum,
        before / optimum
    );
    let what = "`hsc topo place`, a shuffled 8x8x8 stencil on Fugaku";
    row(what, after / before, "of the hop-bytes", Target::AtMost(0.5), detail);
    row("its time", timing.seconds, "s", Target::AtMost(10.0), "");
    Ok(())
}

/// Writes a matrix in which the shape's places have these ranks, and gives its sum.
fn write_stencil(directory: &Path, shape: &str, ranks: &[Rank]) -> Result<u64> {
    let mut out = BufWriter::new(File::create(directory.join("traffic.csv"))?);
    writeln!(out, "src,dst,bytes")?;
    let mut sum = 0;
    for (from, to, bytes) in Traffic::stencil(shape.parse::<Shape>()?, MESSAGE_BYTES).flows() {
        writeln!(out, "{},{},{bytes}", ranks[from as usize], ranks[to as usize])?;
        sum += bytes;
    }
    out.flush()?;
    Ok(sum)
}
