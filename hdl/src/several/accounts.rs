//! Each tap's part of the totals.

use hsc_regmap::reg::{system_lost, system_seen};
use rust_hdl::prelude::*;

use super::queue::Share;
use crate::monitor::Total;
use crate::register_bus::{ADDRESS_BITS, Page, Request};

/// The `system_seen` and `system_lost` registers.
#[derive(LogicBlock, Settle, Default)]
pub struct Accounts {
    /// The monitor's.
    pub clock: Signal<In, Clock>,
    /// Makes every total zero.
    pub reset: Signal<In, Bit>,
    /// One for each tap, added in every clock.
    pub shares: Vec<Signal<In, Share>>,
    /// The monitor's own totals are copied at this edge, and these at the next.
    pub snapshot: Signal<In, Bit>,
    /// The register bus's.
    pub request: Signal<In, Request>,
    /// Likewise.
    pub read_data: Signal<Out, Bits<32>>,

    page: Page,
    copying: DFF<Bit>,
    /// Two for each tap.
    totals: Vec<Total>,
    share: Signal<Local, Share>,
    address: Signal<Local, Bits<ADDRESS_BITS>>,
    value: Signal<Local, Bits<32>>,
}

impl Accounts {
    pub fn new(taps: usize) -> Self {
        let of =
            |tap| [system_seen::OFFSET, system_lost::OFFSET].map(|it| Total::new(it + 8 * tap, 0));
        Self {
            shares: (0..taps).map(|_| Signal::default()).collect(),
            page: Page::at(system_seen::OFFSET),
            totals: (0..taps as u32).flat_map(of).collect(),
            ..Self::default()
        }
    }
}

impl Logic for Accounts {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, copying);
        clock!(self, clock, page);
        self.copying.d.next = self.snapshot.val();
        self.page.request.next = self.request.val();
        self.read_data.next = self.page.read_data.val();
        for i in 0..self.shares.len() {
            self.share.next = self.shares[i].val();
            self.totals[2 * i].add.next = self.share.val().seen;
            self.totals[2 * i + 1].add.next = self.share.val().lost;
        }
        self.address.next = self.page.access.val().address;
        self.value.next = 0.into();
        for i in 0..self.totals.len() {
            self.totals[i].clock.next = self.clock.val();
            self.totals[i].reset.next = self.reset.val();
            self.totals[i].copy.next = self.copying.q.val();
            self.totals[i].address.next = self.address.val();
            self.value.next = self.value.val() | self.totals[i].value.val();
        }
        self.page.value.next = self.value.val();
    }
}
