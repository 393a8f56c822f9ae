//! What nextpnr says of size and speed.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use hsc_boards::{Board, Family};
use serde::{Deserialize, Serialize};

use super::error::{BuildError, at};

/// The size and speed of a routed design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// An iCE40's logic cells, or an ECP5's LUTs.
    pub cells: Usage,
    /// Block RAMs.
    pub ram: Usage,
    /// Every clock, by name.
    pub clocks: BTreeMap<String, ClockSpeed>,
}

/// How much of a resource is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// By the design.
    pub used: u32,
    /// In the part.
    pub available: u32,
}

/// nextpnr's estimate for one clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClockSpeed {
    /// The fastest that it may run.
    pub mhz: f64,
    /// What the board needs.
    pub required_mhz: f64,
    /// The longest paths between pins and its registers.
    #[serde(flatten)]
    pub pins: PinDelays,
}

/// Delays in the fabric, without the pad buffers and the clock tree. No build fails on them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PinDelays {
    /// From an input to a register, with its setup time.
    pub pin_to_register_ns: Option<f64>,
    /// From the clock at a register to an output.
    pub clock_to_pin_ns: Option<f64>,
}

#[derive(Deserialize)]
struct Report {
    utilization: BTreeMap<String, Usage>,
    fmax: BTreeMap<String, Fmax>,
    critical_paths: Vec<CriticalPath>,
}

#[derive(Deserialize)]
struct Fmax {
    achieved: f64,
    constraint: f64,
}

#[derive(Deserialize)]
struct CriticalPath {
    from: String,
    to: String,
    path: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    delay: f64,
}

impl Report {
    fn pin_delays(&self, net: &str) -> PinDelays {
        let edge = format!("posedge {net}");
        let longest = |from: &str, to: &str| {
            let found = self.critical_paths.iter().find(|path| path.from == from && path.to == to);
            found.map(|found| hundredths(found.path.iter().map(|segment| segment.delay).sum()))
        };
        PinDelays {
            pin_to_register_ns: longest("<async>", &edge),
            clock_to_pin_ns: longest(&edge, "<async>"),
        }
    }
}

impl Figures {
    pub(super) fn read(path: &Path, board: &Board) -> Result<Self, BuildError> {
        let report: Report = serde_json::from_slice(&fs::read(path).map_err(at(path))?)
            .map_err(|source| BuildError::Json { path: path.to_owned(), source })?;
        let unreported = |name| BuildError::Unreported { name, path: path.to_owned() };

        let mut clocks = BTreeMap::new();
        for (net, fmax) in &report.fmax {
            // Buffers add to a net's name, as in `$glbnet$clk$TRELLIS_IO_IN`.
            let known =
                board.clocks.iter().find(|clock| net.split('$').any(|part| part == clock.name));
            let name = known.map(|clock| clock.name).filter(|&name| !clocks.contains_key(name));
            let required = known.map_or(fmax.constraint, |clock| f64::from(clock.hz) / 1e6);
            let speed = ClockSpeed {
                mhz: hundredths(fmax.achieved),
                required_mhz: hundredths(required),
                pins: report.pin_delays(net),
            };
            clocks.insert(name.unwrap_or(net).to_owned(), speed);
        }
        if let Some(clock) = board.clocks.iter().find(|clock| !clocks.contains_key(clock.name)) {
            return Err(unreported(clock.name));
        }

        let [cells, ram] = match board.family {
            Family::Ice40 => ["ICESTORM_LC", "ICESTORM_RAM"],
            Family::Ecp5 => ["TRELLIS_COMB", "DP16KD"],
        }
        .map(|name| report.utilization.get(name).copied().ok_or_else(|| unreported(name)));
        Ok(Self { cells: cells?, ram: ram?, clocks })
    }

    pub(super) fn check_timing(&self, log: &Path) -> Result<(), BuildError> {
        match self.clocks.iter().find(|(_, speed)| speed.mhz < speed.required_mhz) {
            Some((clock, &ClockSpeed { mhz, required_mhz, .. })) => {
                Err(BuildError::Timing { clock: clock.clone(), mhz, required_mhz, log: log.into() })
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, Usage { used, available }) in [("cells", self.cells), ("block RAM", self.ram)] {
            let percent = 100.0 * f64::from(used) / f64::from(available);
            writeln!(formatter, "{name:10} {used} of {available} ({percent:.0}%)")?;
        }
        for (name, ClockSpeed { mhz, required_mhz, pins }) in &self.clocks {
            write!(formatter, "{name:10} {mhz:.2} MHz (needs {required_mhz:.2})")?;
            if let Some(delay) = pins.pin_to_register_ns {
                write!(formatter, ", pin to register {delay:.2} ns")?;
            }
            if let Some(delay) = pins.clock_to_pin_ns {
                write!(formatter, ", clock to pin {delay:.2} ns")?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

/// Names the resource that ran out, if that is why nextpnr failed. It writes no report then.
pub(super) fn explain(error: BuildError) -> BuildError {
    let BuildError::Tool { log, .. } = &error else { return error };
    let text = fs::read_to_string(log).unwrap_or_default();
    match text.lines().filter_map(usage_line).find(|(_, usage)| usage.used > usage.available) {
        Some((resource, Usage { used, available })) => BuildError::DoesNotFit {
            resource: resource.to_owned(),
            needed: used,
            available,
            log: log.clone(),
        },
        None => error,
    }
}

/// Reads `Info:   ICESTORM_RAM:    33/   32   103%`.
fn usage_line(line: &str) -> Option<(&str, Usage)> {
    let (resource, counts) = line.strip_prefix("Info:")?.strip_suffix('%')?.split_once(':')?;
    let (used, rest) = counts.split_once('/')?;
    let available = rest.split_whitespace().next()?.parse().ok()?;
    Some((resource.trim(), Usage { used: used.trim().parse().ok()?, available }))
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
