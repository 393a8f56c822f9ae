//! Which events FRL_map watches.

use hsc_host::{Event, Sources, WordAddress};
use hsc_regmap::reg::{map_mode, watch_first, watch_ignored, watch_last, watch_start, watch_stop};
use hsc_regmap::{Profile, Register};

use crate::model::ring::word_of;

const ADDRESSES: [Register; 4] =
    [watch_first::REGISTER, watch_last::REGISTER, watch_start::REGISTER, watch_stop::REGISTER];

/// The codes of `map_mode`'s START and STOP.
const NO_CUE: u32 = 0;
const ADDRESS: u32 = 1;
const PIN: u32 = 2;

#[derive(Clone, Debug, Default)]
pub(in crate::model) struct Watch {
    /// The bits that an address register keeps, and the number of source ids.
    address_mask: u64,
    ids: u32,
    /// Byte addresses, in the order of [`ADDRESSES`].
    addresses: [u64; 4],
    sources: Sources,
    has_window: bool,
    start: u32,
    stop: u32,
    running: bool,
    /// The levels of `map_start` and `map_stop`.
    pins: (bool, bool),
}

impl Watch {
    pub fn new(profile: &Profile) -> Self {
        let address_mask = WordAddress::new((1 << profile.address_bits) - 1).to_bytes().get();
        Self { address_mask, ids: 1 << profile.id_bits, ..Self::default() }
    }

    pub fn configure(&mut self, mode: u32) {
        self.has_window = map_mode::WINDOW.is_set(mode);
        (self.start, self.stop) = (map_mode::START.get(mode), map_mode::STOP.get(mode));
        self.running = self.start == NO_CUE;
        self.follow_pins();
    }

    pub fn pins(&self) -> (bool, bool) {
        self.pins
    }

    pub fn set_pins(&mut self, pins: (bool, bool)) {
        self.pins = pins;
        self.follow_pins();
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Takes an event of any type and source as a cue, and returns whether it is watched.
    #[inline]
    pub fn passes(&mut self, event: &Event) -> bool {
        let [first, last, start, stop] = self.addresses;
        let address = event.address.to_bytes().get();
        let is_running = self.running
            || (self.start == ADDRESS && address == start)
            || (self.start == PIN && self.pins.0);
        self.running = is_running && !(self.stop == ADDRESS && address == stop);
        self.follow_pins();
        is_running
            && (!self.has_window || (first..=last).contains(&address))
            && self.sources.contains(event.src)
    }

    #[inline]
    fn follow_pins(&mut self) {
        let (start, stop) = self.pins;
        self.running |= self.start == PIN && start;
        self.running &= !(self.stop == PIN && stop);
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        if let Some(index) = watch_ignored::REGISTER.index_of(offset) {
            return Some(self.sources.pack()[index as usize]);
        }
        let mut registers = ADDRESSES.iter().zip(self.addresses);
        registers.find_map(|(register, address)| {
            Some(word_of(address.into(), register.index_of(offset)?))
        })
    }

    pub fn write(&mut self, offset: u32, word: u32) {
        if let Some(index) = watch_ignored::REGISTER.index_of(offset) {
            let fitted = self.ids.saturating_sub(index * u32::BITS).min(u32::BITS);
            let mut ignored = self.sources.pack();
            ignored[index as usize] = word & ((1u64 << fitted) - 1) as u32;
            self.sources = Sources::unpack(ignored);
        }
        for (register, address) in ADDRESSES.iter().zip(&mut self.addresses) {
            if let Some(shift) = register.index_of(offset).map(|index| index * u32::BITS) {
                let kept = *address & !(u64::from(u32::MAX) << shift);
                *address = (kept | u64::from(word) << shift) & self.address_mask;
            }
        }
    }
}
