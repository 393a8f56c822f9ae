//! PAR, PERR# and SERR#.

use rust_hdl::prelude::*;

/// Sends PAR a clock after read data. Checks every address phase on the bus and the write data
/// that the target takes, and reports an error two clocks after the word.
///
/// It holds no wide logic. Synthesised apart, it therefore leaves the pins few gates to pass.
#[derive(LogicBlock, Settle, Default)]
pub(super) struct Parity {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The PAR that is right for the sample.
    pub expected: Signal<In, Bit>,
    /// The sample is an address phase.
    pub address_phase: Signal<In, Bit>,
    /// The sample is write data that the target took.
    pub received: Signal<In, Bit>,
    /// Straight from the pin, where it arrives as its word reaches the sample.
    pub par_i: Signal<In, Bit>,
    /// Straight from the pins: a read's parity covers the master's byte enables.
    pub cbe_n: Signal<In, Bits<4>>,
    /// The read data on AD has an odd number of ones.
    pub ad_is_odd: Signal<In, Bit>,
    pub ad_oe: Signal<In, Bit>,
    /// The command register's parity error response.
    pub respond: Signal<In, Bit>,
    pub serr_enable: Signal<In, Bit>,

    /// The sample's parity is wrong, and errors are not to be ignored. Not registered.
    pub distrust: Signal<Out, Bit>,
    /// A pulse for each error, reported or not.
    pub detected: Signal<Out, Bit>,
    pub par_o: Signal<Out, Bit>,
    pub par_oe: Signal<Out, Bit>,
    pub perr_n: Signal<Out, Bit>,
    pub perr_oe: Signal<Out, Bit>,
    pub serr: Signal<Out, Bit>,

    sent: DFF<Bit>,
    sending: DFF<Bit>,
    error: DFF<Bit>,
    perr_level: DFF<Bit>,
    perr_driving: DFF<Bit>,
    system_error: DFF<Bit>,
    wrong: Signal<Local, Bit>,
}

impl Logic for Parity {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sent, sending, error, perr_level, perr_driving, system_error);
        self.par_o.next = self.sent.q.val();
        self.par_oe.next = self.sending.q.val();
        self.detected.next = self.error.q.val();
        self.perr_n.next = self.perr_level.q.val();
        self.perr_oe.next = self.perr_driving.q.val();
        self.serr.next = self.system_error.q.val();

        self.sent.d.next = self.ad_is_odd.val() ^ self.cbe_n.val().xor();
        self.sending.d.next = self.ad_oe.val();

        self.wrong.next = self.expected.val() ^ self.par_i.val();
        self.distrust.next = self.wrong.val() && self.respond.val();
        self.error.d.next = self.wrong.val() && (self.received.val() || self.address_phase.val());
        self.system_error.d.next =
            self.distrust.val() && self.address_phase.val() && self.serr_enable.val();

        // After its last low clock PERR# is driven high for one more.
        self.perr_level.d.next = true;
        self.perr_driving.d.next = self.perr_driving.q.val() && !self.perr_level.q.val();
        if self.distrust.val() && self.received.val() {
            self.perr_level.d.next = false;
            self.perr_driving.d.next = true;
        }

        if self.reset.val() {
            self.sending.d.next = false;
            self.error.d.next = false;
            self.perr_driving.d.next = false;
            self.system_error.d.next = false;
        }
    }
}
