//! What a monitor counts.
//!
//! Throughout the crate, `I` is the bits of an id, `A` the bits of a word address and `N` the
//! number of FRL_dyn's entries.

use hsc_regmap::{Profile, transaction};
use rust_hdl::prelude::*;

use crate::bundle;

pub const TYPE_BITS: usize = transaction::NAMES.len();
pub const COST_BITS: usize = hsc_regmap::map::COST_BITS as usize;
pub const WIDEST_ID: usize = Profile::WIDE.id_bits as usize;
pub const WIDEST_ADDRESS: usize = Profile::WIDE.address_bits as usize;

bundle! {
    /// One access or burst.
    pub struct Event<I, A> {
        src: Bits<I>,
        dst: Bits<I>,
        /// The word address of its first byte.
        addr: Bits<A>,
        type_: Bits<TYPE_BITS>,
    }
}

bundle! {
    /// How much a transfer moved and how slowly. What the build does not measure is zero.
    pub struct Cost {
        bytes: Bits<COST_BITS>,
        /// Its end was seen. Otherwise `latency` and `waited` are zero.
        timed: Bit,
        latency: Bits<COST_BITS>,
        waited: Bits<COST_BITS>,
    }
}

bundle! {
    /// What one of FRL_map's two lanes carries in one clock.
    pub struct Sample<I, A> {
        valid: Bit,
        event: Event<I, A>,
        cost: Cost,
    }
}

/// An event of the widest profile.
pub type WideEvent = Event<WIDEST_ID, WIDEST_ADDRESS>;

/// Takes an event in each clock in which `valid` and `ready` are both high.
#[derive(LogicInterface, SettlePorts, Default)]
pub struct EventInput<const I: usize, const A: usize> {
    /// An event is offered. The offer may be withdrawn.
    pub valid: Signal<In, Bit>,
    /// Read only with `valid`.
    pub event: Signal<In, Event<I, A>>,
    /// The event would be taken in this clock.
    pub ready: Signal<Out, Bit>,
}
