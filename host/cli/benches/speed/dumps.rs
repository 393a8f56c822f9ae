//! The waveforms that are read: the PicoRV32 example's, as Icarus writes it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::process::Process;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/picorv32");
const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.tools/bin/python");
/// Where the CPU's bus is, and what its signals' names start with.
pub const SCOPE: &str = "bench.soc";
pub const BUS: &str = "bus_";
const END_OF_HEADER: &str = "$enddefinitions $end\n";

pub struct Dump {
    header: String,
    /// One time, command or change a line.
    body: String,
}

impl Dump {
    /// Runs the example, with a test bench that dumps every signal of the CPU and the monitor.
    pub fn simulate(directory: &Path) -> Result<Self> {
        let example = directory.join("example");
        fs::create_dir(&example)?;
        for entry in fs::read_dir(EXAMPLE)? {
            let entry = entry?;
            fs::copy(entry.path(), example.join(entry.file_name()))?;
        }
        let bench = fs::read_to_string(example.join("bench.v"))?;
        fs::write(example.join("bench.v"), bench.replace("$dumpvars(1,", "$dumpvars(0,"))?;
        let [hsc, python] =
            [concat!("HSC=", env!("CARGO_BIN_EXE_hsc")), &format!("PYTHON={PYTHON}")]
                .map(String::from);
        Process::new(directory, &["env", &hsc, &python, "example/run.sh", "soc"]).run()?;
        let mut header = fs::read_to_string(directory.join("soc/soc.vcd"))?;
        let body = header
            .split_off(header.find(END_OF_HEADER).context("no header")? + END_OF_HEADER.len());
        ensure!(header.contains(" reg_pc "), "the dump lacks the inside of the CPU");
        Ok(Self { header, body })
    }

    /// The header of the top scope alone, line by line.
    fn top(&self) -> impl Iterator<Item = &str> {
        let mut scopes = 0;
        self.header.lines().take_while(move |line| {
            scopes += usize::from(line.starts_with("$scope"));
            scopes <= SCOPE.split('.').count()
        })
    }

    /// What the simulator would have dumped of the bus and its clock.
    pub fn only_bus(&self) -> Self {
        let is_kept = |line: &&str| {
            variable(line).is_none_or(|(name, _)| name == "clk" || name.starts_with(BUS))
        };
        let declarations: Vec<_> = self.top().filter(is_kept).collect();
        let codes: HashSet<_> =
            declarations.iter().filter_map(|line| Some(variable(line)?.1)).collect();
        let closing = "$upscope $end\n".repeat(SCOPE.split('.').count());
        let lines = self
            .body
            .lines()
            .filter(|line| change(line).is_none_or(|(_, code)| codes.contains(code)));
        Self {
            header: format!("{}\n{closing}{END_OF_HEADER}", declarations.join("\n")),
            body: lines.flat_map(|line| [line, "\n"]).collect(),
        }
    }

    /// The reads and the writes, counted without `hsc`: VALID and READY before each rising edge.
    pub fn handshakes(&self) -> [u64; 2] {
        let codes: HashMap<_, _> = self.top().filter_map(variable).collect();
        let channels = ["ar", "aw"]
            .map(|channel| ["valid", "ready"].map(|name| codes[&*format!("{BUS}{channel}{name}")]));
        let (mut values, mut meets, mut counts) = (HashMap::new(), [false; 2], [0; 2]);
        for line in self.body.lines() {
            match change(line) {
                None => {
                    meets =
                        channels.map(|pair| pair.iter().all(|code| values.get(code) == Some(&"1")))
                }
                Some((value, code)) => {
                    let before = values.insert(code, value);
                    if (code, before, value) == (codes["clk"], Some("0"), "1") {
                        counts = [0, 1].map(|channel| counts[channel] + u64::from(meets[channel]));
                    }
                }
            }
        }
        counts
    }

    /// Repeats the body, each time later, until the file has so many bytes. Tells how often.
    pub fn write_repeated(&self, path: &Path, bytes: usize) -> Result<u64> {
        let time = |line: &str| line.strip_prefix('#')?.parse::<u64>().ok();
        let mut last_times = self.body.lines().rev().filter_map(time);
        let (last, before) = last_times.next().zip(last_times.next()).context("no times")?;
        let span = last + (last - before);
        let repeats = bytes.div_ceil(self.body.len()) as u64;
        let mut out = BufWriter::with_capacity(1 << 20, File::create(path)?);
        out.write_all(self.header.as_bytes())?;
        for repeat in 0..repeats {
            for line in self.body.lines() {
                match time(line) {
                    Some(time) => writeln!(out, "#{}", time + repeat * span)?,
                    None => writeln!(out, "{line}")?,
                }
            }
        }
        // Otherwise the system writes it out while a process is timed.
        out.into_inner()?.sync_all()?;
        Ok(repeats)
    }
}

/// The name and the code that a line declares.
fn variable(line: &str) -> Option<(&str, &str)> {
    let mut words = line.strip_prefix("$var ")?.split(' ').skip(2);
    words.next().and_then(|code| Some((words.next()?, code)))
}

/// The value and the code of a line that is a change.
fn change(line: &str) -> Option<(&str, &str)> {
    let is_change = !line.starts_with(['#', '$']);
    is_change.then(|| line.split_once(' ').or_else(|| line.split_at_checked(1)))?
}
