//! The configuration clock, and the image's bits beside it.

use rust_hdl::prelude::*;

use super::{Job, SPAN_BITS, WORD_BITS};

/// Sends the image and then ones for as long as it runs, and rewinds when it stops.
///
/// Data changes as the clock falls. A byte arrives three clocks after its address, so it is there
/// in time at four clocks a byte, and the configuration clock never has to pause.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct Streamer {
    pub clock: Signal<In, Clock>,
    pub job: Signal<In, Job>,
    pub run: Signal<In, Bit>,
    pub address: Signal<Out, Bits<WORD_BITS>>,
    /// The RAM's word, two clocks after `address`.
    pub word: Signal<In, Bits<32>>,
    /// The configuration clock.
    pub level: Signal<Out, Bit>,
    pub data: Signal<Out, Bits<8>>,
    /// The image's last bit has been clocked.
    pub spent: Signal<Out, Bit>,
    /// The configuration clock falls at the coming edge.
    pub fell: Signal<Out, Bit>,

    pointer: DFF<Bits<SPAN_BITS>>,
    remaining: DFF<Bits<SPAN_BITS>>,
    fetched: DFF<Bits<8>>,
    /// The first bit is the lowest.
    shifter: DFF<Bits<8>>,
    /// The bits of this byte that are still to come.
    waiting: DFF<Bits<3>>,
    countdown: DFF<Bits<4>>,
    /// The data stands, and the clock is yet to rise.
    ready: DFF<Bit>,
    high: DFF<Bit>,
    past_end: DFF<Bit>,
    half: Signal<Local, Bits<4>>,
    lane: Signal<Local, Bits<8>>,
    reversed: Signal<Local, Bits<8>>,
}

impl Logic for Streamer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pointer, remaining, fetched, shifter, waiting, countdown);
        dff_setup!(self, clock, ready, high, past_end);
        self.address.next = self.pointer.q.val().get_bits::<WORD_BITS>(2);
        self.level.next = self.high.q.val();
        self.data.next = self.shifter.q.val();
        self.spent.next = self.past_end.q.val();
        self.fell.next = self.high.q.val() && !self.countdown.q.val().any();

        self.lane.next = self.word.val().get_bits::<8>(0);
        if self.pointer.q.val().get_bits::<2>(0) == 1 {
            self.lane.next = self.word.val().get_bits::<8>(8);
        } else if self.pointer.q.val().get_bits::<2>(0) == 2 {
            self.lane.next = self.word.val().get_bits::<8>(16);
        } else if self.pointer.q.val().get_bits::<2>(0) == 3 {
            self.lane.next = self.word.val().get_bits::<8>(24);
        }
        self.reversed.next = 0.into();
        for bit in 0..8 {
            self.reversed.next =
                self.reversed.val().replace_bit(bit, self.lane.val().get_bit(7 - bit));
        }
        self.fetched.d.next = self.reversed.val();

        self.half.next = self.job.val().half;
        if self.job.val().wide && !self.job.val().half.any() {
            self.half.next = 1.into();
        }

        self.countdown.d.next = self.countdown.q.val() - 1;
        // A high clock is never cut short.
        if !self.run.val() && !self.high.q.val() {
            self.countdown.d.next = 0.into();
            self.pointer.d.next = self.job.val().start;
            self.remaining.d.next = self.job.val().length;
            self.waiting.d.next = 0.into();
            self.ready.d.next = false;
            self.past_end.d.next = false;
        } else if !self.countdown.q.val().any() {
            self.countdown.d.next = self.half.val();
            self.ready.d.next = !self.ready.q.val();
            self.high.d.next = self.ready.q.val();
            if !self.ready.q.val() {
                if self.waiting.q.val().any() {
                    self.waiting.d.next = self.waiting.q.val() - 1;
                    self.shifter.d.next = self.shifter.q.val() >> 1;
                } else if self.remaining.q.val().any() {
                    self.shifter.d.next = self.fetched.q.val();
                    self.pointer.d.next = self.pointer.q.val() + 1;
                    self.remaining.d.next = self.remaining.q.val() - 1;
                    if !self.job.val().wide {
                        self.waiting.d.next = 7.into();
                    }
                } else {
                    self.shifter.d.next = 255.into();
                    self.past_end.d.next = true;
                }
            }
        }
    }
}
