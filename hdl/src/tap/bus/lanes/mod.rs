//! A bus's transfers as up to two samples a clock, for FRL_map.

mod lane;
mod ledger;

use hsc_regmap::{Build, transaction};
use rust_hdl::prelude::*;

use self::lane::Lane;
use super::transfer::{Detail, Transfer};
use crate::constants;
use crate::tap::interface::LaneOutput;

constants! {
    struct Types {
        writes: 9 = transaction::WRITES,
    }
}

/// Gives each of two channels a lane, or sorts a single one's reads and writes. Nothing queues.
#[derive(LogicBlock, Settle, Default)]
pub struct Lanes<const I: usize, const A: usize> {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// The clock of `transfers` and `details`.
    pub bus_clock: Signal<In, Clock>,
    /// One for each channel.
    pub transfers: Vec<Signal<In, Transfer>>,
    /// Likewise.
    pub details: Vec<Signal<In, Detail>>,
    /// A transfer that is too wide for the profile is among `dropped`.
    pub monitor: LaneOutput<I, A>,

    lane: Vec<Lane<I, A>>,
    losses: DFF<Bits<8>>,
    lost: Signal<Local, Bits<8>>,
    all_behind: Signal<Local, Bit>,
    is_write: Signal<Local, Bit>,
    types: Types,
}

impl<const I: usize, const A: usize> Lanes<I, A> {
    pub fn new(build: &Build, channels: usize) -> Self {
        Self {
            transfers: (0..channels).map(|_| Signal::default()).collect(),
            details: (0..channels).map(|_| Signal::default()).collect(),
            lane: (0..channels).map(|_| Lane::new(build)).collect(),
            ..Self::default()
        }
    }
}

impl<const I: usize, const A: usize> Logic for Lanes<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, losses);
        self.all_behind.next = true;
        self.lost.next = 0.into();
        for i in 0..self.lane.len() {
            self.all_behind.next = self.all_behind.val() && self.lane[i].behind.val();
            self.lost.next = self.lost.val() + self.lane[i].lost.val();
        }
        for i in 0..self.lane.len() {
            self.lane[i].clock.next = self.clock.val();
            self.lane[i].bus_clock.next = self.bus_clock.val();
            self.lane[i].transfer.next = self.transfers[i].val();
            self.lane[i].detail.next = self.details[i].val();
            self.lane[i].order.next = self.monitor.order.val();
            self.lane[i].all_behind.next = self.all_behind.val();
        }
        self.losses.d.next = self.lost.val();
        self.monitor.dropped.next = self.losses.q.val();
        self.monitor.passed.next = self.lane[0].passed.val();

        self.is_write.next =
            (self.lane[0].sample.val().event.type_ & self.types.writes.val()).any();
        self.monitor.first.next = self.lane[0].sample.val();
        self.monitor.first.next.valid = self.lane[0].sample.val().valid && !self.is_write.val();
        self.monitor.second.next = self.lane[0].sample.val();
        self.monitor.second.next.valid = self.lane[0].sample.val().valid && self.is_write.val();
        for i in 1..self.lane.len() {
            self.monitor.first.next = self.lane[0].sample.val();
            self.monitor.second.next = self.lane[i].sample.val();
        }
    }
}
