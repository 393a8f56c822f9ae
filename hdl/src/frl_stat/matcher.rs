//! From an event to the event entry that it fires.

use hsc_regmap::Profile;
use rust_hdl::prelude::*;

use super::ENTRIES;
use super::event_entry::{EventEntry, Located, OFFSET_BITS};
use super::page_entry::{PAGE_BITS, PageEntry, PageName};
use super::tables::Load;
use crate::counter::Signalled;
use crate::event::WideEvent;
use crate::parts::{Encoder, Lowest, Parameter};
use crate::{bundle, constants};

/// The clocks from an event to `fired`.
const STAGES: usize = 4;

bundle! {
    /// What happened in one clock.
    pub struct Fired {
        entry: Signalled,
        global: Signalled,
    }
}

constants! {
    struct Places {
        page: 6 = OFFSET_BITS as u8,
        page_high: 6 = (OFFSET_BITS + PAGE_BITS) as u8,
    }
}

/// Compares pages, picks one, compares entries and picks one, a clock each. A global event goes
/// along, so that it keeps its place among the others.
#[derive(LogicBlock, Settle, Default)]
pub struct Matcher {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Load>,
    pub valid: Signal<In, Bit>,
    pub event: Signal<In, WideEvent>,
    pub global: Signal<In, Signalled>,
    pub fired: Signal<Out, Fired>,
    /// With `fired`: an event matched no entry.
    pub missed: Signal<Out, Bit>,

    pages: Vec<PageEntry>,
    entries: Vec<EventEntry>,
    first_page: Lowest<ENTRIES>,
    page_index: Encoder<ENTRIES>,
    first_entry: Lowest<ENTRIES>,
    entry_index: Encoder<ENTRIES>,
    /// The stages that hold an event.
    occupied: DFF<Bits<STAGES>>,
    globals: [DFF<Signalled>; STAGES],
    waiting: DFF<Located>,
    located: DFF<Located>,
    entry: DFF<Signalled>,
    probe: Signal<Local, PageName>,
    page_matches: Signal<Local, Bits<ENTRIES>>,
    entry_matches: Signal<Local, Bits<ENTRIES>>,
    nothing: Parameter<Signalled>,
    at: Places,
}

impl Matcher {
    pub fn new(profile: Profile) -> Self {
        let has_high = profile.static_address_bits as usize > OFFSET_BITS + PAGE_BITS;
        Self {
            pages: (0..ENTRIES).map(|_| PageEntry::new(has_high)).collect(),
            entries: (0..ENTRIES).map(|_| EventEntry::default()).collect(),
            ..Self::default()
        }
    }
}

impl Logic for Matcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, occupied, waiting, located, entry);
        self.occupied.d.next = (self.occupied.q.val() << 1).replace_bit(0, self.valid.val());
        self.globals[0].d.next = self.global.val();
        for stage in 1..STAGES {
            self.globals[stage].d.next = self.globals[stage - 1].q.val();
        }

        self.probe.next.node = self.event.val().dst;
        self.probe.next.low =
            self.event.val().addr.get_bits::<PAGE_BITS>(self.at.page.val().index());
        self.probe.next.high =
            self.event.val().addr.get_bits::<32>(self.at.page_high.val().index());
        self.waiting.d.next.offset = self.event.val().addr.get_bits::<OFFSET_BITS>(0);
        self.waiting.d.next.transaction = self.event.val().type_;
        self.page_matches.next = 0.into();
        self.entry_matches.next = 0.into();
        for i in 0..ENTRIES {
            self.pages[i].clock.next = self.clock.val();
            self.pages[i].reset.next = self.reset.val();
            self.pages[i].load.next = self.load.val().page.get_bit(i);
            self.pages[i].load_high.next = self.load.val().page_high.get_bit(i);
            self.pages[i].word.next = self.load.val().word;
            self.pages[i].probe.next = self.probe.val();
            self.page_matches.next =
                self.page_matches.val().replace_bit(i, self.pages[i].matches.val());

            self.entries[i].clock.next = self.clock.val();
            self.entries[i].reset.next = self.reset.val();
            self.entries[i].load.next = self.load.val().event.get_bit(i);
            self.entries[i].word.next = self.load.val().word;
            self.entries[i].probe.next = self.located.q.val();
            self.entry_matches.next =
                self.entry_matches.val().replace_bit(i, self.entries[i].matches.val());
        }

        self.first_page.all.next = self.page_matches.val();
        self.page_index.one_hot.next = self.first_page.first.val();
        self.located.d.next = self.waiting.q.val();
        self.located.d.next.found =
            self.occupied.q.val().get_bit(0) && self.page_matches.val().any();
        self.located.d.next.page = self.page_index.position.val().get_bits::<4>(0);

        self.first_entry.all.next = self.entry_matches.val();
        self.entry_index.one_hot.next = self.first_entry.first.val();
        self.entry.d.next.valid = self.entry_matches.val().any();
        self.entry.d.next.number = self.entry_index.position.val().get_bits::<4>(0);

        self.fired.next.entry = self.entry.q.val();
        self.fired.next.global = self.globals[3].q.val();
        self.missed.next = self.occupied.q.val().get_bit(3) && !self.entry.q.val().valid;

        for stage in 0..STAGES {
            self.globals[stage].clock.next = self.clock.val();
            if self.reset.val() {
                self.globals[stage].d.next = self.nothing.val();
            }
        }
        if self.reset.val() {
            self.occupied.d.next = 0.into();
            self.located.d.next.found = false;
            self.entry.d.next.valid = false;
        }
    }
}
