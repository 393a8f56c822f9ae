//! Waveforms: VCD files, and text diagrams drawn from them.

mod diagram;
mod inside;
mod samples;

use std::io::{self, BufWriter, Write};

use hsc_hdl::{Design, Port};
use vcd::{IdCode, SimulationCommand, TimescaleUnit, Value};

pub use self::diagram::diagram;
use self::inside::Inside;
pub use self::samples::DiagramError;

/// The scope that holds the ports.
const TOP_SCOPE: &str = "hsc";

/// How much of a design a waveform shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The design's ports, and the state of each state machine in it.
    #[default]
    PortsAndStates,
    /// Also every register, local signal and port of every block.
    EverySignal,
}

/// A VCD file in the making, which a simulation writes as it runs.
pub struct Waves {
    file: File,
    detail: Detail,
    ports: Vec<PortTrace>,
    inside: Inside,
    /// The first one. Nothing is written after it, and the simulation goes on.
    error: Option<io::Error>,
}

struct PortTrace {
    code: IdCode,
    width: usize,
    last: Option<u128>,
}

/// Writes a timestamp only before a change, and never the same one twice.
struct File {
    writer: vcd::Writer<BufWriter<Box<dyn Write>>>,
    now: u64,
    stamped: Option<u64>,
}

impl File {
    fn stamped(&mut self) -> io::Result<&mut vcd::Writer<impl Write>> {
        if self.stamped.replace(self.now) != Some(self.now) {
            self.writer.timestamp(self.now)?;
        }
        Ok(&mut self.writer)
    }

    /// The most significant bit comes first.
    fn bits(&mut self, code: IdCode, bits: impl ExactSizeIterator<Item = bool>) -> io::Result<()> {
        let mut bits = bits.map(Value::from);
        match bits.len() {
            1 => self.stamped()?.change_scalar(code, bits.next().unwrap_or(Value::X)),
            _ => self.stamped()?.change_vector(code, bits),
        }
    }
}

impl Waves {
    /// Writes to `output`, through a buffer of its own.
    pub fn new(output: Box<dyn Write>, detail: Detail) -> Self {
        let file = File { writer: vcd::Writer::new(BufWriter::new(output)), now: 0, stamped: None };
        Self { file, detail, ports: Vec::new(), inside: Inside::default(), error: None }
    }

    pub(crate) fn start(&mut self, design: &dyn Design, ports: &[Port]) {
        self.error = self.write_header(design, ports).err();
    }

    pub(crate) fn sample(&mut self, time: u64, design: &dyn Design, values: &[u128]) {
        if self.error.is_none() {
            self.file.now = time;
            self.error = self.write_changes(design, values).err();
        }
    }

    /// The last timestamp gives the last values a length.
    pub(crate) fn finish(mut self, time: u64) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)?;
        self.file.now = time;
        self.file.stamped()?.flush()
    }

    fn write_header(&mut self, design: &dyn Design, ports: &[Port]) -> io::Result<()> {
        let writer = &mut self.file.writer;
        writer.version(concat!("hsc-sim ", env!("CARGO_PKG_VERSION")))?;
        writer.timescale(1, TimescaleUnit::PS)?;
        writer.add_module(TOP_SCOPE)?;
        for port in ports {
            let code = declare_wire(writer, &port.name, port.width)?;
            self.ports.push(PortTrace { code, width: port.width, last: None });
        }
        self.inside = Inside::declare(writer, design, self.detail, ports)?;
        writer.upscope()?;
        writer.enddefinitions()
    }

    fn write_changes(&mut self, design: &dyn Design, values: &[u128]) -> io::Result<()> {
        let is_first = self.file.stamped.is_none();
        if is_first {
            self.file.stamped()?.begin(SimulationCommand::Dumpvars)?;
        }
        for (port, &value) in self.ports.iter_mut().zip(values) {
            if port.last.replace(value) != Some(value) {
                self.file
                    .bits(port.code, (0..port.width).rev().map(|bit| value >> bit & 1 == 1))?;
            }
        }
        self.inside.write_changes(&mut self.file, design)?;
        if is_first { self.file.writer.end() } else { Ok(()) }
    }
}

fn declare_wire(
    writer: &mut vcd::Writer<impl Write>,
    name: &str,
    width: usize,
) -> io::Result<IdCode> {
    let range = (width > 1).then(|| vcd::ReferenceIndex::Range(width as i32 - 1, 0));
    writer.add_var(vcd::VarType::Wire, width as u32, name, range)
}
