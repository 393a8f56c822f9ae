//! The course of one load, from PROGRAM to the last clock after DONE.

use hsc_regmap::reg::loader_code::error;
use rust_hdl::prelude::*;

use super::{Job, Report, SPAN_BITS};
use crate::constants;
use crate::parts::Synchronizer;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Step {
    Idle,
    /// The job's check takes this clock.
    Taken,
    Check,
    /// PROGRAM is low for its least time.
    Pulse,
    /// PROGRAM stays low until INIT answers.
    InitLow,
    /// The FPGA clears itself.
    InitHigh,
    Pause,
    Send,
    /// Clocks ones until DONE.
    Finish,
    /// Clocks the FPGA through its start-up.
    Wake,
}

constants! {
    struct Errors {
        refused: 4 = error::REFUSED,
        init_stays_high: 4 = error::INIT_STAYS_HIGH,
        init_stays_low: 4 = error::INIT_STAYS_LOW,
        done_early: 4 = error::DONE_EARLY,
        rejected: 4 = error::REJECTED,
        no_done: 4 = error::NO_DONE,
    }
}

constants! {
    /// Configuration clocks after DONE. The first that is counted may have risen before it.
    struct WakeClocks {
        xilinx: 24 = 8 + 1_u8,
        ice40: 24 = 49 + 1_u8,
    }
}

#[derive(LogicBlock, Settle, Default)]
pub(super) struct Handshake {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub job: Signal<In, Job>,
    pub start: Signal<In, Bit>,
    pub report: Signal<Out, Report>,
    /// Straight from the pin.
    pub init_n: Signal<In, Bit>,
    /// Straight from the pin.
    pub done: Signal<In, Bit>,
    pub program_n: Signal<Out, Bit>,
    pub select_n: Signal<Out, Bit>,
    /// Lets the streamer clock.
    pub run: Signal<Out, Bit>,
    pub spent: Signal<In, Bit>,
    pub fell: Signal<In, Bit>,

    step: DFF<Step>,
    timer: DFF<Bits<SPAN_BITS>>,
    error: DFF<Bits<4>>,
    // Active high, so that power-up leaves the FPGA alone.
    programming: DFF<Bit>,
    selecting: DFF<Bit>,
    /// A load has cleared the FPGA and has not succeeded.
    spoiled: DFF<Bit>,
    running: DFF<Bit>,
    init_level: Synchronizer<Bit>,
    done_level: Synchronizer<Bit>,
    expired: Signal<Local, Bit>,
    /// What ends the load in this clock, or zero.
    fault: Signal<Local, Bits<4>>,
    errors: Errors,
    wake: WakeClocks,
}

impl Logic for Handshake {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, timer, error, programming, selecting, spoiled, running);
        clock!(self, clock, init_level, done_level);
        self.init_level.foreign.next = self.init_n.val();
        self.done_level.foreign.next = self.done.val();

        self.program_n.next = !self.programming.q.val();
        self.select_n.next = !self.selecting.q.val();
        self.report.next.busy = self.step.q.val() != Step::Idle;
        self.report.next.running = self.running.q.val();
        self.report.next.init = self.init_level.safe.val();
        self.report.next.done = self.done_level.safe.val();
        self.report.next.error = self.error.q.val();

        self.running.d.next = self.done_level.safe.val() && !self.spoiled.q.val();
        self.expired.next = !self.timer.q.val().any();
        if !self.expired.val() && (self.step.q.val() != Step::Wake || self.fell.val()) {
            self.timer.d.next = self.timer.q.val() - 1;
        }
        self.fault.next = 0.into();
        match self.step.q.val() {
            Step::Idle => {
                if self.start.val() {
                    self.step.d.next = Step::Taken;
                    self.error.d.next = 0.into();
                }
            }
            Step::Taken => self.step.d.next = Step::Check,
            Step::Check => {
                if self.job.val().sound {
                    self.step.d.next = Step::Pulse;
                    self.timer.d.next = self.job.val().pulse;
                    self.programming.d.next = true;
                    // An iCE40 becomes a slave if SS is low when its reset ends.
                    self.selecting.d.next = self.job.val().spi;
                    self.spoiled.d.next = true;
                    self.running.d.next = false;
                } else {
                    self.fault.next = self.errors.refused.val();
                }
            }
            Step::Pulse => {
                if self.expired.val() && self.job.val().spi {
                    self.step.d.next = Step::Pause;
                    self.timer.d.next = self.job.val().settle;
                    self.programming.d.next = false;
                } else if self.expired.val() {
                    self.step.d.next = Step::InitLow;
                    self.timer.d.next = self.job.val().timeout;
                }
            }
            Step::InitLow => {
                if !self.init_level.safe.val() {
                    self.step.d.next = Step::InitHigh;
                    self.timer.d.next = self.job.val().timeout;
                    self.programming.d.next = false;
                } else if self.expired.val() {
                    self.fault.next = self.errors.init_stays_high.val();
                }
            }
            Step::InitHigh => {
                if self.init_level.safe.val() {
                    self.step.d.next = Step::Pause;
                    self.timer.d.next = self.job.val().settle;
                } else if self.expired.val() {
                    self.fault.next = self.errors.init_stays_low.val();
                }
            }
            Step::Pause => {
                if self.expired.val() && self.done_level.safe.val() {
                    self.fault.next = self.errors.done_early.val();
                } else if self.expired.val() {
                    self.step.d.next = Step::Send;
                    self.selecting.d.next = self.job.val().spi || self.job.val().wide;
                }
            }
            // DONE may rise here already: an image can end in padding.
            Step::Send => {
                if self.spent.val() {
                    self.step.d.next = Step::Finish;
                    self.timer.d.next = self.job.val().timeout;
                }
            }
            Step::Finish => {
                if self.done_level.safe.val() {
                    self.step.d.next = Step::Wake;
                    self.timer.d.next = self.wake.xilinx.val();
                    if self.job.val().spi {
                        self.timer.d.next = self.wake.ice40.val();
                    }
                } else if self.expired.val() {
                    self.fault.next = self.errors.no_done.val();
                }
            }
            Step::Wake => {
                if self.expired.val() {
                    self.step.d.next = Step::Idle;
                    self.selecting.d.next = false;
                    self.spoiled.d.next = false;
                    self.running.d.next = self.done_level.safe.val();
                }
            }
            _ => self.step.d.next = Step::Idle,
        }

        // After DONE, INIT may be one of the design's own pins.
        if (self.step.q.val() == Step::Send || self.step.q.val() == Step::Finish)
            && !self.job.val().spi
            && !self.init_level.safe.val()
            && !self.done_level.safe.val()
        {
            self.fault.next = self.errors.rejected.val();
        }
        // Low in a load's last clock already, so that no clock rises as the select ends.
        self.run.next = !self.fault.val().any()
            && !self.reset.val()
            && (self.step.q.val() == Step::Send
                || self.step.q.val() == Step::Finish
                || (self.step.q.val() == Step::Wake && !self.expired.val()));
        if self.fault.val().any() || self.reset.val() {
            self.step.d.next = Step::Idle;
            self.error.d.next = self.fault.val();
            self.programming.d.next = false;
            self.selecting.d.next = false;
        }
        if self.reset.val() {
            self.error.d.next = 0.into();
            self.spoiled.d.next = false;
            self.running.d.next = false;
        }
    }
}
