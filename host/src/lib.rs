//! The host's side of an HSC memory monitor: events, records and the driver.
//!
//! One [`Driver`] serves every simulator and every link, through the [`Bus`] trait. [`replay`]
//! sends a trace through a monitor that also takes events from the host.
//!
//! ```
//! use hsc_host::{InitWord, Record};
//! use hsc_regmap::Profile;
//!
//! let init = InitWord::new(true, 1023, "read+write".parse()?)?;
//! assert_eq!(init.pack(), 0x1fff);
//!
//! let record = Record::unpack(&[0x0207_0002, 0x400], &Profile::CLASSIC)?;
//! let range = record.as_dynamic().expect("FRL_dyn's tag");
//! assert_eq!((range.dst, range.base.to_bytes().get(), range.count), (1, 0x1000, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
pub mod bitfile;
mod bus;
mod cache;
pub mod capture;
mod cost;
mod driver;
mod dump;
mod event;
mod facts;
mod handovers;
mod kinds;
mod link;
pub mod loader;
#[doc(hidden)]
pub mod lru;
mod record;
mod replay;
mod run;
mod scope;
mod settings;
mod sink;
mod stat;
mod tally;
mod tap_law;
#[doc(hidden)]
pub mod text;
mod totals;
mod transaction;
pub mod transport;

pub use address::{ByteAddress, WordAddress};
pub use bus::{Bus, BusError};
pub use cache::{Cache, CacheCounts, CacheError, CacheUse};
pub use cost::{Cost, Costs, Timing};
pub use driver::{
    Capabilities, Claim, Driver, DriverError, Interrupts, LiveCounter, Overflows, Status,
    SystemFault, generated_events,
};
pub use dump::{DumpError, DumpFault, DumpPlace, read_dump, read_map_dump};
pub use event::{Event, EventSink, Misfit};
pub use facts::{Epoch, SourceFacts, TapFacts, TimeUnit};
pub use handovers::Handovers;
#[doc(hidden)]
pub use kinds::Kinds;
pub use link::{Link, LinkError};
pub use record::{
    DynamicRecord, MapRecord, PackError, Place, Reason, Record, RecordError, StaticRecord,
};
pub use replay::{
    Batch, EpochError, Epochs, EventList, EventSource, Replay, ReplayError, replay, replay_static,
};
pub use scope::{Cue, MapError, MapSettings, Scope, Sources};
pub use settings::{InitWord, MaxrangeError, Settings, Window};
pub use sink::{Mark, RecordSink, SinkError};
pub use stat::{
    CounterControl, EventEntry, PageEntry, StatIndex, StaticTables, TableError, TableWord, Timer,
    Trigger,
};
pub use tally::{Latency, Tally};
pub use tap_law::TapBreach;
pub use totals::Totals;
pub use transaction::{Kind, TransactionType, TypeError, TypeMask};
