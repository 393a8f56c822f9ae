//! Buses in VCD and FST waveforms.

mod all_buses;
mod costs;
mod discovery;
mod evidence;
mod formats;
mod protocols;
mod sources;
mod tools;
mod transfers;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use hsc_host::{Batch, Cost, EventSource, SourceFacts, TransactionType};
use hsc_input::{Waveform, WaveformOptions};

/// A read channel and a write channel.
const AXI: &str = "arvalid arready araddr:32 arid:4 arlock awvalid awready awaddr:32";

#[derive(Debug, PartialEq)]
struct Reading {
    /// Such as `R 0x10 from 3`.
    events: Vec<String>,
    costs: Vec<Cost>,
    /// Each that was set, in order.
    times: Vec<u64>,
    lost: u64,
    facts: SourceFacts,
}

impl Reading {
    #[track_caller]
    fn assert_notes(&self, text: &str) {
        assert!(self.facts.notes.join("\n").contains(text), "{:?}", self.facts.notes);
    }
}

fn read(file: impl AsRef<[u8]>, options: &WaveformOptions) -> Result<Reading, String> {
    drain(Waveform::open("w", file.as_ref(), options).map_err(|e| e.to_string())?)
}

fn drain(mut waves: impl EventSource<Error: ToString>) -> Result<Reading, String> {
    let (mut events, mut costs, mut lost) = (Vec::new(), Vec::new(), 0);
    let mut times = Vec::new();
    loop {
        let mut batch = Batch::default();
        waves.fill(&mut batch).map_err(|error| error.to_string())?;
        if batch.is_empty() {
            return Ok(Reading { events, costs, times, lost, facts: waves.facts() });
        }
        costs.extend((0..batch.events().len()).map(|index| batch.costs().get(index)));
        times.extend(batch.times().iter().map(|&(_, time)| time));
        lost += batch.lost();
        events.extend(batch.events().iter().map(|event| {
            let kind = match event.transaction {
                TransactionType::READ => 'R',
                TransactionType::WRITE => 'W',
                _ => 'L',
            };
            format!("{kind} {:#x} from {}", event.address.to_bytes().get(), event.src)
        }));
    }
}

/// Each event as its bytes, then its latency and its wait if it has them.
fn costs(reading: &Reading) -> Vec<String> {
    let text = |cost: &hsc_host::Cost| match cost.timing {
        Some(timing) => format!("{} B in {} after {}", cost.bytes, timing.latency, timing.waited),
        None => format!("{} B", cost.bytes),
    };
    reading.costs.iter().map(text).collect()
}

fn found(file: impl AsRef<[u8]>) -> Reading {
    read(file, &WaveformOptions::default()).unwrap()
}

fn options(change: impl FnOnce(&mut WaveformOptions)) -> WaveformOptions {
    let mut options = WaveformOptions::default();
    change(&mut options);
    options
}

/// A VCD of `tb.clk` and `signals`, each `name`, `name:width` or `name:width:shared`, where `{a`
/// and `}` open and close a scope. Each of `clocks` sets signals (`name=digits`, or `name` for 1)
/// at one rising edge, as flip-flops do, for the next edge to sample.
fn vcd(signals: &str, clocks: &[&str]) -> String {
    let mut text =
        "$timescale 10 ns $end\n$scope module tb $end\n$var wire 1 ! clk $end\n".to_owned();
    for signal in signals.split_whitespace() {
        let parts: Vec<_> = signal.split(':').collect();
        let (width, code) = (parts.get(1).unwrap_or(&"1"), parts.get(2).unwrap_or(&parts[0]));
        match signal.strip_prefix('{') {
            Some(scope) => writeln!(text, "$scope odd_kind {scope} $end"),
            None if signal == "}" => writeln!(text, "$upscope $end"),
            None => writeln!(text, "$var wire {width} {code} {} $end", parts[0]),
        }
        .unwrap();
    }
    text += "$upscope $end\n$enddefinitions $end\n";
    for (number, changes) in clocks.iter().chain(&[""]).enumerate() {
        writeln!(text, "#{}\n0!\n#{}", 10 * number, 10 * number + 5).unwrap();
        for change in changes.split_whitespace() {
            let (code, digits) = change.split_once('=').unwrap_or((change, "1"));
            writeln!(text, "b{digits} {code}").unwrap();
        }
        text += "1!\n";
    }
    text
}

fn tool(directory: &Path, package: &str, command: &[&str]) {
    let output = Command::new(command[0]).args(&command[1..]).current_dir(directory).output();
    let output =
        output.unwrap_or_else(|error| panic!("{}: {error}; install {package}", command[0]));
    assert!(output.status.success(), "{output:?}");
}

fn fst(vcd: &[u8], packing: &str) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in.vcd"), vcd).unwrap();
    tool(directory.path(), "gtkwave", &["vcd2fst", packing, "in.vcd", "out.fst"]);
    fs::read(directory.path().join("out.fst")).unwrap()
}
