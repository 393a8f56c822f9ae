//! A RAM whose words can be read, changed and written back in every clock.

use rust_hdl::prelude::*;

use crate::bundle;
use crate::parts::{Parameter, Ram};

bundle! {
    /// Where the accesses in a pipeline are, and which of them meet.
    pub struct Route {
        /// The address of the access in step 0.
        reading: Bits<16>,
        /// Bit n: the access in step 1 has the address of the one that is n + 1 clocks ahead.
        will_meet: Bits<3>,
        /// The same for the access in step 2.
        meets: Bits<3>,
        /// The address of the access in step 3.
        writing: Bits<16>,
    }
}

/// Follows one access a clock through four steps: 0 addresses the RAM, 1 waits for it, 2 has the
/// word in a register, and 3 changes it. So the three accesses ahead are not in what was read.
#[derive(LogicBlock, Settle, Default)]
pub struct Trail {
    pub clock: Signal<In, Clock>,
    /// The access that is in step 0 in the next clock. Bits beyond the RAM are ignored.
    pub address: Signal<In, Bits<16>>,
    pub route: Signal<Out, Route>,

    step: [DFF<Bits<16>>; 4],
    will_meet: DFF<Bits<3>>,
    meets: DFF<Bits<3>>,
    same: Signal<Local, Bits<3>>,
    inside: Parameter<Bits<16>>,
}

impl Trail {
    pub fn new(address_bits: u32) -> Self {
        Self { inside: Parameter::new((1_u32 << address_bits) - 1), ..Self::default() }
    }
}

impl Logic for Trail {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, will_meet, meets);
        self.step[0].clock.next = self.clock.val();
        self.step[0].d.next = self.address.val() & self.inside.val();
        self.same.next = 0.into();
        for i in 0..3 {
            self.step[i + 1].clock.next = self.clock.val();
            self.step[i + 1].d.next = self.step[i].q.val();
            self.same.next =
                self.same.val().replace_bit(i, self.step[0].q.val() == self.step[i + 1].q.val());
        }
        self.will_meet.d.next = self.same.val();
        self.meets.d.next = self.will_meet.q.val();

        self.route.next.reading = self.step[0].q.val();
        self.route.next.will_meet = self.will_meet.q.val();
        self.route.next.meets = self.meets.q.val();
        self.route.next.writing = self.step[3].q.val();
    }
}

/// Gives each access of a [`Trail`] the word as all earlier ones left it. Every access writes.
///
/// No logic follows the RAM, whose output is slow, and what is not chosen is cleared by its
/// register's reset, which costs no logic either.
#[derive(LogicBlock, Settle, Default)]
pub struct Store<const W: usize> {
    pub clock: Signal<In, Clock>,
    pub route: Signal<In, Route>,
    /// The word of the access in step 2, but for what the one in step 3 does to it.
    pub waiting: Signal<Out, Bits<W>>,
    /// The word of the access in step 2. It follows `result` in the same clock.
    pub arriving: Signal<Out, Bits<W>>,
    /// What the access in step 3 leaves.
    pub result: Signal<In, Bits<W>>,

    ram: Ram<Bits<W>>,
    stored: DFF<Bits<W>>,
    overtaken: DFF<Bits<W>>,
    written: DFF<Bits<W>>,
}

impl<const W: usize> Store<W> {
    pub fn new(address_bits: u32) -> Self {
        Self { ram: Ram::new(1 << address_bits), ..Self::default() }
    }
}

impl<const W: usize> Logic for Store<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stored, overtaken, written);
        self.ram.read_clock.next = self.clock.val();
        self.ram.read_enable.next = true;
        self.ram.read_address.next = self.route.val().reading;
        self.ram.write_clock.next = self.clock.val();
        self.ram.write_enable.next = true;
        self.ram.write_address.next = self.route.val().writing;
        self.ram.write_data.next = self.result.val();
        self.written.d.next = self.result.val();

        self.stored.d.next = self.ram.read_data.val();
        self.overtaken.d.next = self.written.q.val();
        if self.route.val().will_meet.get_bit(1) {
            self.overtaken.d.next = self.result.val();
        }
        if self.route.val().will_meet.get_bit(1) || self.route.val().will_meet.get_bit(2) {
            self.stored.d.next = 0.into();
        } else {
            self.overtaken.d.next = 0.into();
        }

        self.waiting.next = self.stored.q.val() | self.overtaken.q.val();
        self.arriving.next = self.waiting.val();
        if self.route.val().meets.get_bit(0) {
            self.arriving.next = self.result.val();
        }
    }
}
