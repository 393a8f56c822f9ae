//! The packets that a command finds between the link and the crossing.

use rust_hdl::prelude::*;

use crate::parts::Synchronizer;

/// A link's clock that gives no answer in two to this power of the monitor's has stopped.
const PATIENCE_BITS: usize = 10;

/// Keeps a command back for three of the link's clocks, which bring a packet into the crossing.
///
/// If that clock has stopped, the packets on the way are dropped there and then, and are taken
/// out of what the crossing gives when the clock returns.
#[derive(LogicBlock, Settle, Default)]
pub struct Stragglers {
    pub link_clock: Signal<In, Clock>,
    /// One bit for each packet on the way. It is looked at only when it stands still.
    pub on_the_way: Signal<In, Bits<3>>,

    pub clock: Signal<In, Clock>,
    /// The tap is out of reset.
    pub running: Signal<In, Bit>,
    pub pending: Signal<In, Bit>,
    /// The command is pending, and the packets ahead of it are in the crossing or dropped.
    pub gathered: Signal<Out, Bit>,
    pub crossed: Signal<In, Bit>,
    pub crossed_losses: Signal<In, Bits<8>>,
    pub valid: Signal<Out, Bit>,
    pub dropped: Signal<Out, Bits<8>>,

    call: DFF<Bit>,
    call_there: Synchronizer<Bit>,
    answer: DFF<Bit>,
    answer_here: Synchronizer<Bit>,
    stuck: Synchronizer<Bits<3>>,
    /// The last call was made for this command.
    called: DFF<Bit>,
    waited: DFF<Bits<PATIENCE_BITS>>,
    done: DFF<Bit>,
    /// The packets that were dropped in advance, and are yet to cross.
    written_off: DFF<Bits<2>>,
    stuck_count: Signal<Local, Bits<2>>,
    /// Modulo 256.
    correction: Signal<Local, Bits<8>>,
}

impl Logic for Stragglers {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, link_clock, answer);
        dff_setup!(self, clock, call, called, waited, done, written_off);
        clock!(self, clock, answer_here, stuck);
        self.call_there.clock.next = self.link_clock.val();
        self.call_there.foreign.next = self.call.q.val();
        self.answer.d.next = self.call_there.safe.val();
        self.answer_here.foreign.next = self.answer.q.val();
        self.stuck.foreign.next = self.on_the_way.val();

        if self.pending.val() && self.answer_here.safe.val() == self.call.q.val() {
            if self.called.q.val() {
                self.done.d.next = true;
            } else if self.running.val() {
                self.call.d.next = !self.call.q.val();
                self.called.d.next = true;
            }
        }
        self.waited.d.next = self.waited.q.val() + 1;
        if self.waited.q.val().all() {
            self.done.d.next = true;
        }
        if !self.pending.val() {
            self.called.d.next = false;
            self.waited.d.next = 0.into();
            self.done.d.next = false;
        }
        self.gathered.next = self.pending.val() && self.done.q.val();

        self.stuck_count.next = 0.into();
        for stage in 0..3 {
            self.stuck_count.next = self.stuck_count.val() + self.stuck.safe.val().get_bit(stage);
        }
        self.valid.next = self.crossed.val() && !self.written_off.q.val().any();
        self.correction.next = 0.into();
        if !self.running.val() {
            self.written_off.d.next = 0.into();
        } else if self.written_off.q.val().any() && self.crossed.val() {
            self.written_off.d.next = self.written_off.q.val() - 1;
        } else if self.written_off.q.val().any() && self.crossed_losses.val().any() {
            self.written_off.d.next = self.written_off.q.val() - 1;
            self.correction.next = 255.into();
        } else if self.waited.q.val().all()
            && !self.done.q.val()
            && self.stuck_count.val() > self.written_off.q.val()
        {
            self.written_off.d.next = self.stuck_count.val();
            self.correction.next =
                bit_cast::<8, 2>(self.stuck_count.val() - self.written_off.q.val());
        }
        self.dropped.next = self.crossed_losses.val() + self.correction.val();
    }
}
