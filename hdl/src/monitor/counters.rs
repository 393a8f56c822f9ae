//! The fitted counters, as if they were one.

use hsc_regmap::reg::status;
use hsc_regmap::{Build, Field};
use rust_hdl::prelude::*;

use crate::counter::CounterPorts;
use crate::frl_dyn::FrlDynPlug;
use crate::frl_stat::FrlStatPlug;
use crate::parts::Parameter;
use crate::socket::Socket;

/// An event moves when every counter can take it. An earlier counter's records go first, and the
/// totals are the last one's.
#[derive(LogicBlock, Settle, Default)]
pub struct Counters<const I: usize, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub all: CounterPorts<I, A>,
    /// The busy counters' bits of `status`.
    pub status: Signal<Out, Bits<32>>,

    counter: Vec<Socket<CounterPorts<I, A>>>,
    busy_bit: Vec<Parameter<Bits<32>>>,
    /// Bit n is high while counter n can take no event.
    stalling: Signal<Local, Bits<8>>,
}

impl<const I: usize, const A: usize> Counters<I, A> {
    pub fn new<const N: usize>(build: &Build) -> Self {
        let mut counters = Self::default();
        let mut add = |busy: Field, counter| {
            counters.busy_bit.push(Parameter::new(busy.mask()));
            counters.counter.push(counter);
        };
        // FRL_stat's records are rare, so they cannot starve FRL_dyn's.
        if build.monitors.has_static() {
            add(status::STATIC_BUSY, Box::new(FrlStatPlug::new(build.profile)));
        }
        if build.monitors.has_dynamic() {
            add(status::DYNAMIC_BUSY, Box::new(FrlDynPlug::<I, A, N>::new(build.profile)));
        }
        counters
    }
}

impl<const I: usize, const A: usize> Logic for Counters<I, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.stalling.next = 0.into();
        for i in 0..self.counter.len() {
            self.stalling.next =
                self.stalling.val().replace_bit(i, !self.counter[i].monitor().events.ready.val());
        }
        self.all.events.ready.next = !self.stalling.val().any();

        self.all.records.valid.next = false;
        self.all.registers.read_data.next = 0.into();
        self.all.registers.interrupt.next = false;
        self.status.next = 0.into();
        for i in 0..self.counter.len() {
            Signal::<In, Clock>::link(&mut self.clock, self.counter[i].clock());
            Signal::<In, Bit>::link(&mut self.reset, self.counter[i].reset());
            self.counter[i].monitor().orders.next = self.all.orders.val();
            self.counter[i].monitor().events.valid.next =
                self.all.events.valid.val() && !self.stalling.val().replace_bit(i, false).any();
            self.counter[i].monitor().events.event.next = self.all.events.event.val();
            self.all.counted.next = self.counter[i].monitor().counted.val();
            self.all.filtered.next = self.counter[i].monitor().filtered.val();
            if self.counter[i].monitor().busy.val() {
                self.status.next = self.status.val() | self.busy_bit[i].val();
            }

            self.counter[i].monitor().records.ready.next =
                self.all.records.ready.val() && !self.all.records.valid.val();
            if !self.all.records.valid.val() {
                self.all.records.record.next = self.counter[i].monitor().records.record.val();
            }
            self.all.records.valid.next =
                self.all.records.valid.val() || self.counter[i].monitor().records.valid.val();

            self.counter[i].monitor().registers.request.next = self.all.registers.request.val();
            self.all.registers.read_data.next = self.all.registers.read_data.val()
                | self.counter[i].monitor().registers.read_data.val();
            self.all.registers.interrupt.next = self.all.registers.interrupt.val()
                || self.counter[i].monitor().registers.interrupt.val();
        }
        self.all.busy.next = self.status.val().any();
    }
}
