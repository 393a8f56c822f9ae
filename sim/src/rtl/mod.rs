//! The gateware as a device: the driver's every access is a PCI cycle.

mod link;
mod source;

use hsc_hdl::PciIds;
use hsc_host::{Bus, BusError, Cost, Costs, Event, EventSink};
use hsc_regmap::{Build, Profile};

use self::link::Link;
pub use self::source::EventPins;
use crate::bench::{Bench, Pin};
use crate::device::event_widths;
use crate::pci::{Harness, Master, PciError};
use crate::verilator::Verilator;
use crate::{Device, EngineError, Waves};

/// Where enumeration puts the BAR.
const BASE: u32 = 0xd000_0000;

/// One event, or none, for each clock.
type Traffic = Box<dyn Iterator<Item = Option<Event>>>;

/// A whole monitor in RustHDL, on a PCI bus with a master and a protocol checker.
///
/// With a B-Link tap, events become packets on a second clock, and the tap gives them their
/// direction. A response must then follow its request.
pub struct RtlDevice {
    card: Card,
    master: Master,
    profile: Profile,
}

/// How events reach the monitor.
enum Feed {
    /// The `ev_*` inputs, and `ev_room`.
    Pins(EventPins, Pin),
    Link(Link),
}

struct Card {
    bench: Bench,
    feed: Feed,
    /// The event for the next clock. It goes before the traffic's.
    next: Option<(Event, Cost)>,
    traffic: Traffic,
}

impl Harness for Card {
    fn bench(&mut self) -> &mut Bench {
        &mut self.bench
    }

    fn before_settle(&mut self) {
        match &mut self.feed {
            Feed::Pins(pins, _) => match self.next.take() {
                Some((event, cost)) => pins.drive_with(&mut self.bench, Some(event), cost),
                None => pins.drive(&mut self.bench, self.traffic.next().flatten()),
            },
            Feed::Link(link) => {
                if link.is_idle()
                    && let Some(event) = self.traffic.next().flatten()
                {
                    link.show(event);
                }
            }
        }
    }
}

impl RtlDevice {
    /// Builds the monitor, resets it and enumerates it. With `waves`, writes all that as VCD.
    pub fn new(build: Build, waves: Option<Waves>) -> Result<Self, BusError> {
        let design = hsc_hdl::monitor(build, PciIds::default()).map_err(BusError::new)?;
        let mut bench = Bench::new(design, "clk");
        if let Some(waves) = waves {
            bench.watch(waves);
        }
        Self::built(bench, build)
    }

    /// Like [`new`](Self::new), but runs the monitor's exported Verilog.
    #[doc(hidden)]
    pub fn verilated(build: Build, verilator: &Verilator) -> Result<Self, EngineError> {
        let design = hsc_hdl::monitor(build, PciIds::default()).map_err(BusError::new)?;
        Ok(Self::built(Bench::verilated(&*design, "clk", verilator)?, build)?)
    }

    fn built(bench: Bench, build: Build) -> Result<Self, BusError> {
        Self::on(bench, event_widths(&build)).map_err(BusError::new)
    }

    /// Resets and enumerates the monitor that is on the bench.
    #[doc(hidden)]
    pub fn on(mut bench: Bench, profile: Profile) -> Result<Self, PciError> {
        let mut master = Master::new(&bench);
        let feed = match Link::attach(&mut bench) {
            Some(link) => Feed::Link(link),
            None => Feed::Pins(EventPins::find(&bench), bench.pin("ev_room")),
        };
        let mut card = Card { bench, feed, next: None, traffic: Box::new(std::iter::empty()) };
        master.reset(&mut card)?;
        master.enumerate(&mut card, BASE)?;
        if let Feed::Link(_) = card.feed {
            link::wait_for_tap(&mut master, &mut card)?;
        }
        Ok(Self { card, master, profile })
    }

    /// Shows the monitor one item in every clock from now on, whether it has room or not.
    ///
    /// On a B-Link, an item waits for the packet before it.
    pub fn set_traffic(&mut self, traffic: impl Iterator<Item = Option<Event>> + 'static) {
        self.card.traffic = Box::new(traffic.fuse());
    }

    /// Lets clocks pass with the PCI bus idle.
    pub fn idle(&mut self, clocks: u64) -> Result<(), BusError> {
        self.master.idle(&mut self.card, clocks).map_err(BusError::new)
    }

    /// Whether INTA# is low.
    pub fn interrupt(&self) -> bool {
        self.master.interrupt()
    }

    /// The clocks simulated so far.
    pub fn clocks(&self) -> u64 {
        self.master.observed().clocks
    }

    /// The bench that holds the monitor.
    #[doc(hidden)]
    pub fn bench(&mut self) -> &mut Bench {
        &mut self.card.bench
    }

    fn wait_for_room(&mut self, room: Pin, patience: u32) -> Result<bool, BusError> {
        for _ in 0..patience {
            if self.card.bench.is_high(room) {
                return Ok(true);
            }
            self.idle(1)?;
        }
        Ok(false)
    }
}

impl Bus for RtlDevice {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        self.master.read(&mut self.card, BASE.wrapping_add(offset), words).map_err(BusError::new)
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.master.write(&mut self.card, BASE.wrapping_add(offset), words).map_err(BusError::new)
    }
}

impl EventSink for RtlDevice {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        self.offer_with(events, Costs::default())
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        let Feed::Pins(pins, room) = self.card.feed else {
            return self.offer_packets(events);
        };
        for (taken, event) in events.iter().enumerate() {
            event.check(&self.profile).map_err(BusError::new)?;
            let cost = costs.get(taken);
            pins.check(cost)?;
            if !self.wait_for_room(room, pins.patience())? {
                return Ok(taken);
            }
            self.card.next = Some((*event, cost));
            self.idle(1)?;
        }
        Ok(events.len())
    }
}

impl Device for RtlDevice {
    fn finish(&mut self) -> Result<(), BusError> {
        self.card.bench.finish().map_err(BusError::new)
    }
}
