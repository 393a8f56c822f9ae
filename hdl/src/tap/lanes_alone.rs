//! A bus tap's lanes as a block of their own, for tests.

use hsc_regmap::{Build, Profile};
use rust_hdl::prelude::*;

use super::chosen;
use super::interface::{LaneOutput, TapInput, TapOutput};
use crate::settle::scheduled;
use crate::socket::Socket;
use crate::{Design, ports};

const I: usize = Profile::SOC.id_bits as usize;
const A: usize = Profile::SOC.address_bits as usize;

/// The bus tap of a `soc` build with FRL_map: its pins in, and a [`LaneOutput`] called `lanes`.
pub fn bus_lanes(build: &Build) -> Box<dyn Design> {
    let (clk, rst, lanes, no_stream) = Default::default();
    scheduled(Top::<I, A> { clk, rst, lanes, tap: chosen(build), no_stream })
}

#[derive(LogicBlock, Settle)]
struct Top<const I: usize, const A: usize> {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    lanes: LaneOutput<I, A>,
    tap: Socket<TapOutput<I, A>>,
    no_stream: NoStream<I, A>,
}
ports!(Top<I, A> { clk, rst, lanes, tap });

impl<const I: usize, const A: usize> Logic for Top<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        Signal::<In, Clock>::link(&mut self.clk, self.tap.clock());
        Signal::<In, Bit>::link(&mut self.rst, self.tap.reset());
        TapOutput::<I, A>::join(self.tap.monitor(), &mut self.no_stream.tap);
        LaneOutput::<I, A>::link(&mut self.lanes, &mut self.tap.monitor().lanes[0]);
    }
}

/// Ignores the single stream.
#[derive(LogicBlock, Settle, Default)]
struct NoStream<const I: usize, const A: usize> {
    tap: TapInput<I, A>,
}

impl<const I: usize, const A: usize> Logic for NoStream<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.tap.room.next = true;
        self.tap.order.next.pending = false;
        self.tap.order.next.counts_ahead = false;
        self.tap.order.next.counts_behind = false;
        self.tap.request.next.read = false;
        self.tap.request.next.write = false;
        self.tap.request.next.address = 0.into();
        self.tap.request.next.write_data = 0.into();
        self.tap.request.next.byte_enable = 0.into();
    }
}
