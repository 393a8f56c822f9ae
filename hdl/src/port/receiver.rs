//! From a serial line to bytes.

use rust_hdl::prelude::*;

use crate::parts::{Interval, Synchronizer};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Frame {
    Idle,
    Start,
    Data,
    Stop,
    /// The stop bit was low. Nothing can start until the line has risen.
    Broken,
}

/// Samples 8N1 frames in the middle of each bit. A glitch or a frame with no stop bit gives no byte.
#[derive(LogicBlock, Settle, Default)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub line: Signal<In, Bit>,
    /// High for one clock.
    pub valid: Signal<Out, Bit>,
    pub data: Signal<Out, Bits<8>>,

    /// Inverted, so that registers which power up as zero show an idle line.
    low: Synchronizer<Bit>,
    middle: Interval,
    frame: DFF<Frame>,
    position: DFF<Bits<3>>,
    shifter: DFF<Bits<8>>,
    complete: DFF<Bit>,
}

impl Receiver {
    pub fn new(clocks_per_bit: u32) -> Self {
        Self { middle: Interval::new(clocks_per_bit / 2, clocks_per_bit), ..Self::default() }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, frame, position, shifter, complete);
        clock!(self, clock, low, middle);
        self.low.foreign.next = !self.line.val();
        self.middle.restart.next = self.frame.q.val() == Frame::Idle;
        self.valid.next = self.complete.q.val();
        self.data.next = self.shifter.q.val();

        self.complete.d.next = false;
        match self.frame.q.val() {
            Frame::Idle => {
                self.position.d.next = 0.into();
                if self.low.safe.val() {
                    self.frame.d.next = Frame::Start;
                }
            }
            Frame::Start => {
                if self.middle.due.val() {
                    self.frame.d.next = Frame::Idle;
                    if self.low.safe.val() {
                        self.frame.d.next = Frame::Data;
                    }
                }
            }
            Frame::Data => {
                if self.middle.due.val() {
                    self.shifter.d.next =
                        (self.shifter.q.val() >> 1).replace_bit(7, !self.low.safe.val());
                    self.position.d.next = self.position.q.val() + 1;
                    if self.position.q.val().all() {
                        self.frame.d.next = Frame::Stop;
                    }
                }
            }
            Frame::Stop => {
                if self.middle.due.val() {
                    self.complete.d.next = !self.low.safe.val();
                    self.frame.d.next = Frame::Idle;
                    if self.low.safe.val() {
                        self.frame.d.next = Frame::Broken;
                    }
                }
            }
            Frame::Broken => {
                if !self.low.safe.val() {
                    self.frame.d.next = Frame::Idle;
                }
            }
        }

        if self.reset.val() {
            self.frame.d.next = Frame::Idle;
            self.complete.d.next = false;
        }
    }
}
