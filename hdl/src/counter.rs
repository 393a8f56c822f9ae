//! The one interface between a monitor and the counters that can make an event wait, FRL_dyn and
//! FRL_stat.
//!
//! To add such a counter, write a block with `clock`, `reset` and `monitor:` [`CounterPorts`], and name
//! it in `plug!`, as `frl_stat/plug.rs` does. Give it a busy bit in `status` and a row in
//! `monitor/queued.rs`.

use hsc_regmap::reg::STAT_ENTRIES;
use rust_hdl::prelude::*;

use crate::bundle;
use crate::event::EventInput;
use crate::record::RecordOutput;
use crate::register_bus::RegisterTarget;

bundle! {
    /// What FRL_dyn's `init` takes.
    pub struct Settings {
        word: Bits<32>,
        aligned: Bit,
        split: Bit,
    }
}

bundle! {
    /// One of FRL_stat's sixteen event entries or global events, or none.
    pub struct Signalled {
        valid: Bit,
        number: Bits<4>,
    }
}

bundle! {
    /// A command as the counters take it. What asks for an action is high for one clock.
    pub struct Orders {
        init: Bit,
        enable: Bit,
        settings: Settings,
        swap_all: Bit,
        swap_static: Bits<STAT_ENTRIES>,
        global: Signalled,
    }
}

/// A counter's side.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct CounterPorts<const I: usize, const A: usize> {
    /// Asks for an action only while the counter is not busy and no event is offered.
    pub orders: Signal<In, Orders>,
    /// The counter's own registers. Its interrupt is an overflow.
    pub registers: RegisterTarget,
    /// The events, from the counter's FIFO.
    pub events: EventInput<I, A>,
    /// A record may have to wait for another counter's.
    pub records: RecordOutput<I, A>,
    /// High for one clock for each event that it counts, some clocks after taking it.
    pub counted: Signal<Out, Bit>,
    /// Likewise for each event that it leaves out while enabled.
    pub filtered: Signal<Out, Bit>,
    /// High from the clock after an event or an order until its last record has left.
    pub busy: Signal<Out, Bit>,
}
