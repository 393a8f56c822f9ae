//! The table of trace formats. A new one is a file that fills in a [`Syntax`], and a row here.

mod csv;
mod dinero;
mod dramsys;
mod lackey;
mod perf;
mod perf_mem;
mod pin;
mod simulators;

use std::fmt;

pub use csv::write_csv;

use super::options::Format;
use super::parser::Syntax;
use crate::table::table;

table! {
    impl Format: Syntax {
        Lackey => lackey::LACKEY,
        Csv => csv::CSV,
        Tsv => csv::TSV,
        Dramsim3 => simulators::DRAMSIM3,
        Ramulator => simulators::RAMULATOR,
        RamulatorCpu => simulators::RAMULATOR_CPU,
        Dinero => dinero::DINERO,
        Pin => pin::PIN,
        PerfScript => perf::PERF_SCRIPT,
        PerfMem => perf_mem::PERF_MEM,
        Dramsys => dramsys::DRAMSYS,
    }
}

impl Format {
    pub(super) const fn is_table(self) -> bool {
        self.row().is_table
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
