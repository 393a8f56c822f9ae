//! What the taps of memory buses share: from transfers to events.

mod beats;
mod channel;
mod lanes;
mod merger;
mod meter;
mod passage;
mod selected;
mod stream;
mod transfer;

use hsc_regmap::Build;
use rust_hdl::prelude::*;

pub use self::beats::Beats;
use self::lanes::Lanes;
pub use self::selected::{MOST_SELECTS, Selected};
use self::stream::Stream;
pub use self::transfer::{ADDRESS_BITS, Detail, SOURCE_BITS, Transfer};
use super::interface::{LaneOutput, TapOutput};
use crate::parts::{Fitted, Narrow};

/// The pin that names a transfer's source, unless the tap is one source of a system.
pub fn source_pin(build: &Build) -> Fitted<Narrow<SOURCE_BITS>> {
    Fitted::when(build.bus.source_width() > 0, || Narrow::new(build.bus.id_bits))
}

/// The width of Avalon's `burstcount`, or of TileLink's `size`.
pub fn burst_bits(build: &Build) -> u32 {
    build.bus.burst_bits.or(build.bus.most_burst_bits(build.tap)).unwrap_or(1)
}

/// The pin with a bit for each byte of the data bus, if the build measures bytes.
pub fn select_pin(build: &Build) -> Fitted<Narrow<MOST_SELECTS>> {
    Fitted::when(build.metrics.has_bytes(), || Narrow::new(build.bus.data_bits / 8))
}

/// Makes one event of each transfer, at a burst's first byte. The destination is node 0.
#[derive(LogicBlock, Settle, Default)]
pub struct BusTap<const I: usize, const A: usize> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Empties the queue of the single stream.
    pub reset: Signal<In, Bit>,
    /// The same as `clock`, unless the build gives the bus its own.
    pub bus_clock: Signal<In, Clock>,
    /// Taken at each rising edge of `bus_clock`.
    pub first: Signal<In, Transfer>,
    /// Likewise, for a bus that can write while it reads. Its event follows that of `first`.
    pub second: Fitted<Signal<In, Transfer>>,
    /// With FRL_map: one for each channel, taken with its transfer.
    pub details: Vec<Signal<In, Detail>>,
    /// A transfer that is too wide for the profile is among `dropped`.
    pub monitor: TapOutput<I, A>,

    stream: Fitted<Stream<I, A>>,
    lanes: Fitted<Lanes<I, A>>,
}

impl<const I: usize, const A: usize> BusTap<I, A> {
    /// For a bus with one channel or two.
    pub fn new(build: &Build, channels: usize) -> Self {
        let has_stream = build.monitors.has_dynamic() || build.monitors.has_static();
        let has_lanes = build.monitors.has_map();
        Self {
            second: Fitted::when(channels == 2, Signal::default),
            details: (0..channels).filter(|_| has_lanes).map(|_| Signal::default()).collect(),
            monitor: TapOutput::new(build),
            stream: Fitted::when(has_stream, || Stream::new(build, channels == 2)),
            lanes: Fitted::when(has_lanes, || Lanes::new(build, channels)),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for BusTap<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.stream.count() {
            self.stream[i].clock.next = self.clock.val();
            self.stream[i].reset.next = self.reset.val();
            self.stream[i].bus_clock.next = self.bus_clock.val();
            self.stream[i].first.next = self.first.val();
            for j in 0..self.second.count() {
                self.stream[i].second[j].next = self.second[j].val();
            }
            TapOutput::<I, A>::link(&mut self.monitor, &mut self.stream[i].monitor);
        }
        for _absent in self.stream.count()..1 {
            self.monitor.event.next.src = 0.into();
            self.monitor.event.next.dst = 0.into();
            self.monitor.event.next.addr = 0.into();
            self.monitor.event.next.type_ = 0.into();
            self.monitor.valid.next = false;
            self.monitor.fits.next = true;
            self.monitor.dropped.next = 0.into();
            self.monitor.passed.next = self.monitor.order.val().pending;
            self.monitor.read_data.next = 0.into();
        }
        for i in 0..self.lanes.count() {
            self.lanes[i].clock.next = self.clock.val();
            self.lanes[i].bus_clock.next = self.bus_clock.val();
            self.lanes[i].transfers[0].next = self.first.val();
            for j in 0..self.second.count() {
                self.lanes[i].transfers[1].next = self.second[j].val();
            }
            for channel in 0..self.details.len() {
                self.lanes[i].details[channel].next = self.details[channel].val();
            }
            LaneOutput::<I, A>::link(&mut self.monitor.lanes[i], &mut self.lanes[i].monitor);
        }
    }
}
