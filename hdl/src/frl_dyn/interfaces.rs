//! What either core shows to the blocks that both share.

use rust_hdl::prelude::*;

use crate::counter::Settings;
use crate::event::EventInput;
use crate::record::Key;

/// FRL_dyn's own ports, which a core serves.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct Front<const I: usize, const A: usize> {
    /// Takes `settings` if `idle` is high. No event moves while it is high.
    pub init: Signal<In, Bit>,
    pub settings: Signal<In, Settings>,
    /// Starts a flush if `idle` is high. No event moves while it is high.
    pub swap_all: Signal<In, Bit>,
    /// No event, flush or record is pending.
    pub idle: Signal<Out, Bit>,
    pub events: EventInput<I, A>,
    /// High for one clock for each event that passed the mask.
    pub counted: Signal<Out, Bit>,
    /// High for one clock for each event that failed it.
    pub filtered: Signal<Out, Bit>,
}

/// A core's side of the entries: see [`EntriesInput`].
#[derive(LogicInterface, SettlePorts, Default)]
#[join = "EntriesInput"]
pub struct EntriesOutput<const I: usize, const A: usize, const N: usize> {
    pub matched: Signal<Out, Bits<N>>,
    pub place: Signal<Out, Bit>,
    pub start_sweep: Signal<Out, Bit>,
    pub key: Signal<Out, Key<I, A>>,
    pub valid: Signal<In, Bits<N>>,
    pub would_swap: Signal<In, Bit>,
    pub sweeping: Signal<In, Bit>,
    pub fresh_slot: Signal<In, Bits<N>>,
    pub room: Signal<In, Bit>,
    pub idle: Signal<In, Bit>,
}

/// The other end of an [`EntriesOutput`].
#[derive(LogicInterface, SettlePorts, Default)]
pub struct EntriesInput<const I: usize, const A: usize, const N: usize> {
    /// The one valid slot that the event matches, if any.
    pub matched: Signal<In, Bits<N>>,
    /// Count the event now.
    pub place: Signal<In, Bit>,
    pub start_sweep: Signal<In, Bit>,
    /// The key of the event that was placed in the clock before.
    pub key: Signal<In, Key<I, A>>,
    pub valid: Signal<Out, Bits<N>>,
    /// Placing the event now would make a record.
    pub would_swap: Signal<Out, Bit>,
    pub sweeping: Signal<Out, Bit>,
    /// The slot that the event of the clock before has newly taken, if any.
    pub fresh_slot: Signal<Out, Bits<N>>,
    /// A record can be taken, from an event that enters the core now.
    pub room: Signal<Out, Bit>,
    /// No count, sweep or record is pending.
    pub idle: Signal<Out, Bit>,
}
