//! Starts and stops the counting.

use rust_hdl::prelude::*;

use super::options::Choices;
use crate::parts::Delay;

/// Says whether the samples that came two clocks ago lie between a start and a stop, both included.
#[derive(LogicBlock, Settle, Default)]
pub struct Cues {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// With the samples of its own clock, like the next three.
    pub init: Signal<In, Bit>,
    pub choices: Signal<In, Choices>,
    pub start_pin: Signal<In, Bit>,
    pub stop_pin: Signal<In, Bit>,
    /// One of the samples of two clocks ago is at the address that starts the counting.
    pub start_address: Signal<In, Bit>,
    /// One is at the address that stops it.
    pub stop_address: Signal<In, Bit>,
    pub running: Signal<Out, Bit>,
    /// It has started, and has not stopped.
    pub started: Signal<Out, Bit>,

    chosen: Delay<Choices, 2>,
    start: Delay<Bit, 2>,
    stop: Delay<Bit, 2>,
    /// Bit n: `init` was high n + 1 clocks ago.
    age: DFF<Bits<2>>,
    upcoming: DFF<Bit>,
    going: DFF<Bit>,
}

impl Logic for Cues {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, age, upcoming, going);
        clock!(self, clock, chosen, start, stop);
        self.chosen.early.next = self.choices.val();
        self.start.early.next = self.start_pin.val() && self.choices.val().start == 2;
        self.stop.early.next = self.stop_pin.val() && self.choices.val().stop == 2;
        self.running.next = self.going.q.val()
            || self.start.late.val()
            || (self.start_address.val() && self.chosen.late.val().start == 1);
        self.going.d.next = self.running.val()
            && !self.stop.late.val()
            && !(self.stop_address.val() && self.chosen.late.val().stop == 1);
        self.started.next = self.going.q.val();

        self.age.d.next = (self.age.q.val() << 1).replace_bit(0, self.init.val());
        self.upcoming.d.next = self.choices.val().start == 0;
        if self.age.q.val().get_bit(1) {
            self.going.d.next = self.upcoming.q.val();
        }
        if self.reset.val() {
            self.age.d.next = 0.into();
            self.going.d.next = false;
        }
    }
}
