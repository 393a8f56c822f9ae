//! How driving a monitor fails.

use hsc_regmap::code::{IDENTITY, VERSION};
use hsc_regmap::reg::generator_events::EVENTS;
use hsc_regmap::reg::local_node::NODE;

use crate::{
    BusError, MapError, RecordError, SinkError, SystemFault, TableError, TapBreach, Totals,
};

/// Why a [`Driver`](crate::Driver) call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    /// The link failed.
    #[error(transparent)]
    Bus(#[from] BusError),
    /// The caller's sink refused records. They are still in the ring.
    #[error(transparent)]
    Sink(#[from] SinkError),
    /// A register read as all ones.
    #[error(
        "register `{register}` reads 0xffffffff: the device is absent, removed or not enabled; \
         check its power and its address"
    )]
    Absent {
        /// The register's name.
        register: &'static str,
    },
    /// The device is something else.
    #[error(
        "the device's identity is {0:#010x}, not an HSC monitor's {IDENTITY:#010x}: check its \
         address, its base and its bitstream"
    )]
    Identity(u32),
    /// The device has another register map.
    #[error(
        "the device's register map has version {0}, and this driver knows {VERSION}: update the older of the two"
    )]
    Version(u32),
    /// The device describes itself in a way that this driver cannot serve.
    #[error(
        "this driver knows no monitor with capability {capability:#010x} and geometry {geometry:#010x}: update it"
    )]
    Unsupported {
        /// The `capability` register.
        capability: u32,
        /// The `geometry` register.
        geometry: u32,
    },
    /// The device's records have a format that came after this driver.
    #[error("the device writes records of format {0}, which this hsc cannot read: update hsc")]
    RecordFormat(u32),
    /// The device's list of its named taps makes no sense.
    #[error(
        "the device's list of its taps is not valid: {0}; check the link and the bitstream, or update hsc"
    )]
    System(#[from] SystemFault),
    /// Anchored windows were asked of a pipeline.
    #[error("profile {0} cannot anchor its windows: use aligned windows, or profile classic")]
    CannotAnchor(&'static str),
    /// A call needs FRL_stat.
    #[error("this monitor has no FRL_stat: load a bitstream that has it")]
    NoStatic,
    /// A call needs FRL_map.
    #[error("this monitor has no FRL_map: load a bitstream that has it")]
    NoMap,
    /// FRL_map cannot take the settings.
    #[error(transparent)]
    Map(#[from] MapError),
    /// A call needs the traffic generator.
    #[error("this monitor has no traffic generator: load a development board's bitstream")]
    NoGenerator,
    /// The traffic generator cannot count so far.
    #[error("the traffic generator cannot make {0} events in a run: ask for at most {most}", most = EVENTS.max())]
    TooManyEvents(u32),
    /// The B-Link tap cannot hold a node's number.
    #[error("a B-Link tap cannot sit on node {0}: use a number up to {most}", most = NODE.max())]
    Node(u32),
    /// FRL_stat cannot hold the tables.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A call needs a disabled monitor.
    #[error("the monitor is counting: disable it first")]
    Enabled,
    /// A write never took effect.
    #[error(
        "register `{register}` reads {read:#010x} after repeated writes of {written:#010x}: check the link"
    )]
    WriteIgnored {
        /// The register's name.
        register: &'static str,
        /// What was written.
        written: u32,
        /// What it read at last.
        read: u32,
    },
    /// A register holds what it cannot hold.
    #[error(
        "register `{register}` reads {read:#010x}, which cannot be: check the link, and that nothing else drives or resets the device"
    )]
    Implausible {
        /// The register's name.
        register: &'static str,
        /// What it read.
        read: u32,
    },
    /// The monitor did not get on.
    #[error("the monitor did not {task} within {polls} polls: check its clock and its reset")]
    Timeout {
        /// What the driver waited for.
        task: &'static str,
        /// How often it looked.
        polls: u64,
    },
    /// Live entries cannot be read under traffic.
    #[error(
        "the monitor is never idle for long enough to read its entries: disable it and drain it first"
    )]
    Busy,
    /// The ring or a live entry holds something that is no record.
    #[error("the record at offset {offset:#x} of the device is bad: {cause}")]
    Record {
        /// Its byte offset in the register map.
        offset: u32,
        /// What is wrong.
        cause: RecordError,
    },
    /// A snapshot breaks the counting law.
    #[error("the monitor's totals do not add up ({0}): check the link")]
    Law(Totals),
    /// A measurement's totals disagree with what went in or what came out.
    #[error("the measurement does not add up: its records hold {recorded} events, with {totals}")]
    Audit {
        /// The sum of the counts in the records of FRL_dyn or FRL_map.
        recorded: u64,
        /// What the monitor reports.
        totals: Totals,
    },
    /// A measurement's totals are sound, but its named taps contradict them.
    #[error("the counts by tap do not add up: {breach}; check the link and the taps' clocks")]
    TapLaw {
        /// What is wrong.
        breach: TapBreach,
        /// What the monitor reports.
        totals: Totals,
    },
    /// Something else cleared a [guarded](crate::Driver::guard) monitor.
    #[error(
        "the monitor was reset or reloaded: check the board's power and reset, and that nothing else drives it"
    )]
    Reset,
    /// Something else gave a recording monitor commands that may have changed what it counts.
    #[error("another program gave the monitor commands: let only one drive it at a time")]
    Commanded,
}
