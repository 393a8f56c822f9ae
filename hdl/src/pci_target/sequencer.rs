//! The bus state machine: claims a transaction and paces its data phases.

use rust_hdl::prelude::*;

use super::transaction::{Outlook, Progress};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum State {
    /// No transaction is ours. An address phase is decoded here, a clock after it was on the bus.
    Idle,
    /// Asks for a word.
    Fetch,
    /// Waits for the register bus to answer.
    Wait,
    /// TRDY# is low.
    Data,
    /// The last word has moved. STOP# stays low until the master raises FRAME#.
    Stopping,
}

/// With edge 0 the address phase, the master sees DEVSEL# at edge 2, and TRDY# at edge 2 for a
/// write, 3 for a configuration read and 6 for a memory read. Later words take one clock to write
/// and five to read. It never reads ahead, retries or aborts.
///
/// It holds no wide logic. Synthesised apart, it therefore leaves the pins few gates to pass.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Straight from the pin.
    pub frame_n: Signal<In, Bit>,
    /// Straight from the pin.
    pub irdy_n: Signal<In, Bit>,
    /// The sample's parity is wrong: it may have been meant for another register or device.
    pub distrust: Signal<In, Bit>,
    pub progress: Signal<Out, Progress>,
    pub outlook: Signal<In, Outlook>,

    pub devsel_n: Signal<Out, Bit>,
    pub trdy_n: Signal<Out, Bit>,
    pub stop_n: Signal<Out, Bit>,
    /// Drives the three above.
    pub control_oe: Signal<Out, Bit>,
    pub ad_oe: Signal<Out, Bit>,

    state: DFF<State>,
    took: DFF<Bit>,
    // These three hold the pins' own levels, so that no gate follows them. They mean nothing
    // unless `driving`, so PAR need not reach them.
    devsel_level: DFF<Bit>,
    trdy_level: DFF<Bit>,
    stop_level: DFF<Bit>,
    driving: DFF<Bit>,
    driving_data: DFF<Bit>,
    /// STOP#'s level beside the next word. The master's last word needs no stop.
    goes_on: Signal<Local, Bit>,
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, took, devsel_level, trdy_level, stop_level);
        dff_setup!(self, clock, driving, driving_data);
        self.devsel_n.next = self.devsel_level.q.val();
        self.trdy_n.next = self.trdy_level.q.val();
        self.stop_n.next = self.stop_level.q.val();
        self.control_oe.next = self.driving.q.val();
        self.ad_oe.next = self.driving_data.q.val();
        self.progress.next.idle = self.state.q.val() == State::Idle;
        self.progress.next.fetching = self.state.q.val() == State::Fetch;
        self.progress.next.waiting = self.state.q.val() == State::Wait;
        self.progress.next.received = self.took.q.val();

        self.goes_on.next = self.frame_n.val() || self.outlook.val().more;
        self.took.d.next = false;
        if self.progress.val().idle {
            // The first clock here has driven the control lines high.
            self.driving.d.next = false;
            self.devsel_level.d.next = !self.outlook.val().addressed;
            self.trdy_level.d.next = true;
            self.stop_level.d.next = true;
            if self.outlook.val().addressed && self.outlook.val().writing {
                self.trdy_level.d.next = false;
                self.stop_level.d.next = self.goes_on.val();
            }
            if self.outlook.val().addressed && !self.distrust.val() {
                self.driving.d.next = true;
                if self.outlook.val().writing {
                    self.state.d.next = State::Data;
                } else {
                    self.state.d.next = State::Fetch;
                    self.driving_data.d.next = true;
                }
            }
        } else if self.progress.val().fetching || self.progress.val().waiting {
            self.state.d.next = State::Wait;
            if self.outlook.val().fetched {
                self.state.d.next = State::Data;
                self.trdy_level.d.next = false;
                self.stop_level.d.next = self.goes_on.val();
            }
        } else {
            if self.state.q.val() == State::Data && !self.irdy_n.val() {
                self.took.d.next = self.outlook.val().writing;
                if !self.stop_level.q.val() {
                    self.state.d.next = State::Stopping;
                    self.trdy_level.d.next = true;
                } else if self.outlook.val().writing {
                    self.stop_level.d.next = self.goes_on.val();
                } else {
                    self.state.d.next = State::Fetch;
                    self.trdy_level.d.next = true;
                }
            }
            // FRAME# is high only with IRDY# low, so IRDY# need not be asked; and a master that
            // vanishes leaves the bus free. An encoding that is no state ends here too.
            if self.frame_n.val() {
                self.state.d.next = State::Idle;
                self.devsel_level.d.next = true;
                self.trdy_level.d.next = true;
                self.stop_level.d.next = true;
                self.driving_data.d.next = false;
            }
        }

        if self.reset.val() {
            self.state.d.next = State::Idle;
            self.took.d.next = false;
            self.driving.d.next = false;
            self.driving_data.d.next = false;
        }
    }
}
