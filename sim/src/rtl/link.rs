//! Events for a monitor with a B-Link tap, which has no pin that says when to wait.

use hsc_host::{Bus, BusError, Event};
use hsc_regmap::reg::{geometry, status, tap_status};

use super::{BASE, Card, Feed, RtlDevice};
use crate::bench::Bench;
use crate::blink::{self, Packer, PacketError, Wire};
use crate::pci::{Master, PciError};

/// 50 MHz. A packet has at least two words, so events come more slowly than PCI's clocks, and the
/// crossing never fills.
const PERIOD: u64 = 20_000;

/// More PCI clocks than an event needs from its packet's last word to the monitor's FIFO.
const CROSSING_CLOCKS: u64 = 12;

/// More reads of a status than the tap needs to empty its table, or a monitor to take an event.
const POLLS: u32 = 64;

pub(super) struct Link {
    wire: Wire,
    packer: Packer,
}

impl Link {
    pub(super) fn attach(bench: &mut Bench) -> Option<Self> {
        let has_link = bench.ports().iter().any(|port| port.name == "blink_clk");
        has_link.then(|| Self { wire: Wire::attach(bench, PERIOD), packer: Packer::default() })
    }

    pub(super) fn is_idle(&self) -> bool {
        self.wire.is_idle()
    }

    /// Sends an event. One that no packet stands for goes as an unknown command, and is lost.
    pub(super) fn show(&mut self, event: Event) {
        if self.send(event).is_err() {
            self.wire.send(&blink::packet(event.src, event.dst, 0, 0, 0, 0));
        }
    }

    fn send(&mut self, event: Event) -> Result<(), PacketError> {
        self.packer.pack(event).map(|words| self.wire.send(&words))
    }
}

pub(super) fn wait_for_tap(master: &mut Master, card: &mut Card) -> Result<(), PciError> {
    let mut word = [0];
    for _ in 0..POLLS {
        master.read(card, BASE + tap_status::OFFSET, &mut word)?;
        if tap_status::READY.is_set(word[0]) {
            break;
        }
    }
    Ok(())
}

impl RtlDevice {
    /// The B-Link, if the monitor watches one.
    #[doc(hidden)]
    pub fn wire(&self) -> Option<Wire> {
        match &self.card.feed {
            Feed::Link(link) => Some(link.wire.clone()),
            Feed::Pins(..) => None,
        }
    }

    /// Sends a FIFO's worth of packets each time that the FIFO is empty.
    pub(super) fn offer_packets(&mut self, events: &[Event]) -> Result<usize, BusError> {
        let depth = 1 << geometry::FIFO_LOG2.get(self.register(geometry::OFFSET)?);
        let mut taken = 0;
        for batch in events.chunks(depth) {
            if !self.wait_for_empty_fifo(depth)? {
                break;
            }
            let queued = batch.iter().try_for_each(|&event| self.queue(event));
            while self.wire().is_some_and(|wire| !wire.is_idle()) {
                self.idle(1)?;
            }
            self.idle(CROSSING_CLOCKS)?;
            queued?;
            taken += batch.len();
        }
        Ok(taken)
    }

    fn queue(&mut self, event: Event) -> Result<(), BusError> {
        event.check(&self.profile).map_err(BusError::new)?;
        if let Feed::Link(link) = &mut self.card.feed {
            link.send(event).map_err(BusError::new)?;
        }
        Ok(())
    }

    fn wait_for_empty_fifo(&mut self, depth: usize) -> Result<bool, BusError> {
        for _ in 0..POLLS as usize + depth {
            let word = self.register(status::OFFSET)?;
            if !status::FIFO_BUSY.is_set(word) {
                return Ok(true);
            }
            if status::RING_FULL.is_set(word) {
                break;
            }
        }
        Ok(false)
    }

    fn register(&mut self, offset: u32) -> Result<u32, BusError> {
        let mut word = [0];
        self.read(offset, &mut word)?;
        Ok(word[0])
    }
}
