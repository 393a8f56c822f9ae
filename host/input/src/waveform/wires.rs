//! Nets of one bit, which make most of a bus's changes. Up to 64 share a word, so that an instant
//! takes the same few steps however many of them it changes.

use super::role::Roles;
use super::sample::Levels;
use super::value::Value;

/// The slots below this one can be wires, each at the bit of its number.
pub const MOST_WIRES: usize = u64::BITS as usize;

/// What an instant does to the wires. One that is in both words becomes unknown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Drive {
    pub high: u64,
    pub low: u64,
}

impl Drive {
    /// Gives a wire the lowest bit of a value.
    #[inline(always)]
    pub fn of(slot: u32, Value { ones, unknown }: Value) -> Self {
        Self { high: ((ones | unknown) & 1) << slot, low: ((!ones | unknown) & 1) << slot }
    }

    /// The wires that it sets.
    #[inline(always)]
    pub fn wires(self) -> u64 {
        self.high | self.low
    }

    #[inline(always)]
    pub fn then(self, later: Self) -> Self {
        let kept = !later.wires();
        Self { high: self.high & kept | later.high, low: self.low & kept | later.low }
    }

    #[inline(always)]
    pub fn apply(self, word: Value) -> Value {
        let kept = !self.wires();
        Value {
            ones: word.ones & kept | self.high & !self.low,
            unknown: word.unknown & kept | self.high & self.low,
        }
    }
}

/// The wires among some slots.
pub fn among(slots: impl Iterator<Item = usize>) -> u64 {
    slots.filter(|&slot| slot < MOST_WIRES).fold(0, |wires, slot| wires | 1 << slot)
}

/// Turns wires into the roles that they have.
pub struct Wired {
    pub wires: u64,
    roles: Roles,
    /// The lowest of the wires, and for each eight from there on, the roles of any choice of them.
    lowest: u32,
    tables: Vec<[Roles; 256]>,
}

impl Wired {
    /// Each role comes with its wire's bit.
    pub fn new(pairs: impl Iterator<Item = (Roles, u64)> + Clone) -> Self {
        let roles_of = |wires: u64| {
            let chosen = pairs.clone().filter(|(_, wire)| wires & wire != 0);
            chosen.fold(Roles::default(), |roles, (role, _)| roles.and(role))
        };
        let wires = pairs.clone().fold(0, |wires, (_, wire)| wires | wire);
        let lowest = wires.trailing_zeros() % u64::BITS;
        let table = |first| std::array::from_fn(|byte| roles_of((byte as u64) << first));
        let tables = (lowest..u64::BITS - wires.leading_zeros()).step_by(8).map(table).collect();
        Self { wires, roles: roles_of(wires), lowest, tables }
    }

    /// The levels with those of these roles taken from the word of wires.
    #[inline(always)]
    pub fn update(&self, levels: Levels, Value { ones, unknown }: Value) -> Levels {
        let [mut high, mut low] = [levels.high, levels.low].map(|it| it.without(self.roles));
        let (mut highs, mut lows) = (ones >> self.lowest, !(ones | unknown) >> self.lowest);
        for table in &self.tables {
            high = high.and(table[usize::from(highs as u8)]);
            low = low.and(table[usize::from(lows as u8)]);
            (highs, lows) = (highs >> 8, lows >> 8);
        }
        Levels { high, low }
    }
}
