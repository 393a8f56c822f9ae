//! Routes a halo exchange on all of K, and places a shuffled stencil. Prints a Markdown table.
//!
//! A wrong result is a failure. A missed target is not, since times depend on the machine.

use std::error::Error;
use std::fs;
use std::time::Instant;

use hsc_analysis::topo::{
    Block, Fold, Layout, Load, Machine, Placement, Rank, Search, Shape, Traffic, Unit,
};

const MESSAGE_BYTES: u32 = 4096;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    println!("| What | Figure | Target |\n|---|---|---|");
    route_all_of_k()?;
    place_a_shuffled_stencil()
}

fn route_all_of_k() -> Outcome {
    let shape: Shape = "48x54x32".parse()?;
    let start = Instant::now();
    let layout = fold(shape, Machine::K)?;
    let load = Load::route(&layout, &Traffic::stencil(shape, MESSAGE_BYTES))?;
    let seconds = start.elapsed().as_secs_f64();

    let messages = 6 * 82_944;
    let is_even = load.links().iter().all(|link| link.load == u64::from(MESSAGE_BYTES));
    check(load.links().len() == messages && is_even, "each message on K has a link to itself")?;
    println!("| Fold K's 82,944 compute nodes, route {messages} messages | {seconds:.2} s | 5 s |");
    let peak = peak_mebibytes().map_or("unknown".to_owned(), |peak| format!("{peak} MiB"));
    println!("| Peak memory of that | {peak} | 1 GiB |");
    Ok(())
}

fn place_a_shuffled_stencil() -> Outcome {
    let shape: Shape = "8x8x8".parse()?;
    let given = fold(shape, Machine::FUGAKU)?;
    let mut renamed: Vec<Rank> = (0..given.rank_count()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut renamed);
    let (mut traffic, mut optimum) = (Traffic::new(Unit::Bytes), 0);
    for (from, to, bytes) in Traffic::stencil(shape, MESSAGE_BYTES).flows() {
        traffic.add(renamed[from as usize], renamed[to as usize], bytes)?;
        optimum += u128::from(bytes);
    }

    let start = Instant::now();
    let placement = Placement::search(&given, &traffic, Search::default())?;
    let seconds = start.elapsed().as_secs_f64();

    let [before, after] = [placement.before, placement.after].map(|score| score.hop_weighted);
    let nodes = |layout: &Layout| {
        let mut nodes: Vec<_> = (0..layout.rank_count()).map(|rank| layout.node(rank)).collect();
        nodes.sort_unstable();
        nodes
    };
    check(nodes(&placement.layout) == nodes(&given), "the placement keeps the job's nodes")?;
    let routed = Load::route(&placement.layout, &traffic)?.hop_weighted();
    check(routed == after, "the placement costs what it says")?;
    check((optimum..=before / 2).contains(&after), "the placement halves the hop-bytes")?;
    let excess = 100.0 * (after - optimum) as f64 / optimum as f64;
    println!("| Shuffled 8x8x8 stencil: hop-bytes before | {before} | |");
    println!("| Hop-bytes after placement | {after} | {} |", before / 2);
    println!("| Optimum, one hop a message | {optimum}; the placement is {excess:.1}% above | |");
    println!("| Time to place | {seconds:.2} s | 10 s |");
    Ok(())
}

fn fold(shape: Shape, machine: Machine) -> Outcome<Layout> {
    Ok(Fold::new(shape, &machine.into(), Block::default())?.layout)
}

fn check(holds: bool, claim: &str) -> Outcome {
    if holds { Ok(()) } else { Err(format!("it is not so that {claim}").into()) }
}

/// Only Linux tells.
fn peak_mebibytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()?.div_ceil(1024))
}
