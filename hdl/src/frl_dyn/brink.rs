//! Knows which counts are one short of an overflow, without holding them.

use rust_hdl::prelude::*;

/// The count at which `Counts` warns of an overflow: eight events before the brink.
pub const WARNING_COUNT: u16 = u16::MAX - 9;

/// Keeps the low three bits of every slot's count.
///
/// The counts are in RAM, several clocks downstream, yet an overflow frees its slot for the very
/// next event. So `Counts` gives a warning at [`WARNING_COUNT`], which has seven clocks to get
/// here. The next hit that finds the low bits at 5 brings the count to 65534.
#[derive(LogicBlock, Settle, Default)]
pub struct Brink<const N: usize> {
    pub clock: Signal<In, Clock>,
    /// The slot whose count rises by one.
    pub hit: Signal<In, Bits<N>>,
    /// The slot whose count became one in the clock before. Its registers are stale.
    pub fresh: Signal<In, Bits<N>>,
    pub warning: Signal<In, Bits<N>>,
    /// The valid slots whose count is 65534.
    pub last: Signal<Out, Bits<N>>,

    ones: DFF<Bits<N>>,
    twos: DFF<Bits<N>>,
    fours: DFF<Bits<N>>,
    warned: DFF<Bits<N>>,
    at_brink: DFF<Bits<N>>,
}

impl<const N: usize> Logic for Brink<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, ones, twos, fours, warned, at_brink);
        self.last.next = self.at_brink.q.val() & !self.fresh.val();
        self.ones.d.next = (self.ones.q.val() | self.fresh.val()) ^ self.hit.val();
        self.twos.d.next = (self.twos.q.val() & !self.fresh.val())
            ^ (self.hit.val() & (self.ones.q.val() | self.fresh.val()));
        self.fours.d.next = (self.fours.q.val()
            ^ (self.hit.val() & self.ones.q.val() & self.twos.q.val()))
            & !self.fresh.val();
        self.warned.d.next = (self.warned.q.val() & !self.fresh.val()) | self.warning.val();
        self.at_brink.d.next = (self.at_brink.q.val()
            | (self.hit.val()
                & self.warned.q.val()
                & self.fours.q.val()
                & !self.twos.q.val()
                & self.ones.q.val()))
            & !self.fresh.val();
    }
}
