//! The entries of FRL_stat's tables, and their words.

use std::fmt;
use std::ops::RangeInclusive;

use hsc_regmap::reg::{STAT_ENTRIES, stat_control, stat_event, stat_page, stat_timer_event};
use hsc_regmap::{Field, Profile};

use crate::{ByteAddress, TableError, TypeMask, WordAddress};

/// The number of one of FRL_stat's 16 page entries, event entries, counters or global events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatIndex(u8);

impl StatIndex {
    /// The index with this number, if there is one.
    pub const fn new(number: u64) -> Option<Self> {
        if number < STAT_ENTRIES as u64 { Some(Self(number as u8)) } else { None }
    }

    /// Every index, lowest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..STAT_ENTRIES as u8).map(Self)
    }

    /// The index as a number.
    #[inline]
    pub const fn get(self) -> usize {
        self.0 as usize
    }

    /// The index in a field of a register or a record, modulo 16.
    #[doc(hidden)]
    #[inline]
    pub const fn in_field(field: Field, bits: u128) -> Self {
        Self::wrapping(field.extract(bits))
    }

    #[inline]
    pub(crate) const fn wrapping(number: u64) -> Self {
        Self((number % STAT_ENTRIES as u64) as u8)
    }
}

impl fmt::Display for StatIndex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One 4 KiB page of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageEntry {
    node: u8,
    number: u64,
}

impl PageEntry {
    /// The bytes of a page.
    pub const BYTES: u64 = (stat_event::UPPER.max() + 1) * WordAddress::BYTES;

    /// The node's page that holds this byte.
    #[inline]
    pub const fn new(node: u8, address: ByteAddress) -> Self {
        Self { node, number: address.get() / Self::BYTES }
    }

    /// The destination of the events that match.
    pub const fn node(self) -> u8 {
        self.node
    }

    /// The page's first byte.
    pub const fn address(self) -> ByteAddress {
        ByteAddress::new(self.number * Self::BYTES)
    }

    /// Checks that the node and the address fit the widths of the profile's page table.
    pub const fn check(self, profile: &Profile) -> Result<(), TableError> {
        let (node, address) = (self.node, self.address());
        let beyond = (node as u64 >> profile.static_node_bits)
            | (address.to_word().get() >> profile.static_address_bits);
        if beyond != 0 {
            return Err(TableError::Page { node, address, profile: profile.name });
        }
        Ok(())
    }

    /// The words of `stat_page` and `stat_page_high`.
    pub const fn pack(self) -> [u32; 2] {
        use stat_page::{NODE, PAGE, VALID};
        let low = VALID.put(1) | NODE.put(self.node as u32) | PAGE.put(self.number as u32);
        [low, (self.number >> PAGE.width) as u32]
    }

    /// The entry in these words, if it is valid.
    pub fn unpack([low, high]: [u32; 2]) -> Option<Self> {
        use stat_page::{NODE, PAGE, VALID};
        let number = u64::from(high) << PAGE.width | u64::from(PAGE.get(low));
        VALID.is_set(low).then_some(Self { node: NODE.get(low) as u8, number })
    }
}

/// Accesses of some types to some words of one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventEntry {
    page: StatIndex,
    lower: u16,
    upper: u16,
    types: TypeMask,
}

impl EventEntry {
    /// An entry for these word offsets in the page with this index in the page table.
    pub fn new(
        page: StatIndex,
        words: RangeInclusive<u16>,
        types: TypeMask,
    ) -> Result<Self, TableError> {
        let (lower, upper) = words.into_inner();
        if lower > upper || u64::from(upper) > stat_event::UPPER.max() {
            return Err(TableError::Bounds { lower, upper });
        }
        Self::check_types(types)?;
        Ok(Self { page, lower, upper, types })
    }

    /// Checks that an entry can hold the mask: it has no bits for `move` and `fetch`.
    pub fn check_types(types: TypeMask) -> Result<(), TableError> {
        match types.bits() & !(stat_event::TRANSACT_TYPE.max() as u16) {
            0 => Ok(()),
            beyond => Err(TableError::Type(TypeMask::from_bits(beyond).unwrap_or(types))),
        }
    }

    /// Its page's index in the page table.
    pub const fn page(self) -> StatIndex {
        self.page
    }

    /// The word offsets that match.
    pub const fn words(self) -> RangeInclusive<u16> {
        self.lower..=self.upper
    }

    /// The types that match.
    pub const fn types(self) -> TypeMask {
        self.types
    }

    /// The word of `stat_event`. It can be all ones.
    pub const fn pack(self) -> u32 {
        use stat_event::{LOWER, PAGE, TRANSACT_TYPE, UPPER, VALID};
        VALID.put(1)
            | LOWER.put(self.lower as u32)
            | UPPER.put(self.upper as u32)
            | PAGE.put(self.page.0 as u32)
            | TRANSACT_TYPE.put(self.types.bits() as u32)
    }

    /// The entry in this word, if it is valid. With reversed bounds it matches nothing.
    pub fn unpack(word: u32) -> Option<Self> {
        use stat_event::{LOWER, PAGE, TRANSACT_TYPE, UPPER, VALID};
        VALID.is_set(word).then_some(Self {
            page: StatIndex::in_field(PAGE, word.into()),
            lower: LOWER.get(word) as u16,
            upper: UPPER.get(word) as u16,
            types: TypeMask::from_bits(TRANSACT_TYPE.get(word) as u16).ok()?,
        })
    }
}

/// What a control register names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// An entry of the event table.
    Event(StatIndex),
    /// A global event.
    Global(StatIndex),
}

impl Trigger {
    /// The word of `stat_enable`, `stat_disable` or `stat_count`.
    pub const fn pack(self) -> u32 {
        use stat_control::{GLOBAL, SOURCE, VALID};
        let (Self::Event(index) | Self::Global(index)) = self;
        let global = matches!(self, Self::Global(_));
        VALID.put(1) | GLOBAL.put(global as u32) | SOURCE.put(index.0 as u32)
    }

    /// The trigger in this word, if it is valid.
    pub fn unpack(word: u32) -> Option<Self> {
        use stat_control::{GLOBAL, SOURCE, VALID};
        let index = StatIndex::in_field(SOURCE, word.into());
        let trigger = if GLOBAL.is_set(word) { Self::Global(index) } else { Self::Event(index) };
        VALID.is_set(word).then_some(trigger)
    }
}

/// A counter's three control registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CounterControl {
    /// What turns it on. With none it starts on, and otherwise off.
    pub enable: Option<Trigger>,
    /// What turns it off. This beats `enable`.
    pub disable: Option<Trigger>,
    /// What it counts, if it was on before that event.
    pub count: Option<Trigger>,
}

/// Raises a global event periodically, while the monitor is enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer {
    period: u32,
    global: StatIndex,
}

impl Timer {
    /// A timer that raises `global` every `period` clocks: 2 or more.
    pub const fn new(period: u32, global: StatIndex) -> Result<Self, TableError> {
        if period < 2 { Err(TableError::Period(period)) } else { Ok(Self { period, global }) }
    }

    /// The words of `stat_timer_period` and `stat_timer_event`.
    pub const fn pack(self) -> [u32; 2] {
        [self.period, stat_timer_event::NUMBER.put(self.global.0 as u32)]
    }
}
