//! A key, and its slots.

use hsc_host::Kind;
use hsc_regmap::{Profile, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub src: u16,
    pub dst: u16,
    pub kind: Kind,
    /// A word address.
    pub base: u64,
}

impl Key {
    pub fn without_low_bits(self, bits: u32) -> Self {
        Self { base: self.base >> bits << bits, ..self }
    }
}

/// Gives a key's slot in each way.
#[derive(Clone, Debug)]
pub struct Hash {
    /// What each value of each byte of a key adds to the slots.
    bytes: Vec<[[u16; Shape::WAYS]; 256]>,
    id_bits: u32,
    address_bits: u32,
}

impl Hash {
    pub fn new(slot_bits: u32, profile: &Profile) -> Self {
        let Profile { id_bits, address_bits, .. } = *profile;
        let table = |byte: u32| {
            let mut slots = [[0; Shape::WAYS]; 256];
            for value in 1..slots.len() {
                let position = 8 * byte + value.trailing_zeros();
                let others = slots[value & (value - 1)];
                slots[value] = std::array::from_fn(|way| {
                    others[way] ^ Shape::slot_of_bit(way, slot_bits, position) as u16
                });
            }
            slots
        };
        let bytes = (0..(address_bits + 2 + 2 * id_bits).div_ceil(8)).map(table).collect();
        Self { bytes, id_bits, address_bits }
    }

    #[inline]
    pub fn slots(&self, key: &Key) -> [usize; Shape::WAYS] {
        let ids = (u128::from(key.dst) << self.id_bits | u128::from(key.src)) << 2;
        let bits = (ids | key.kind as u128) << self.address_bits | u128::from(key.base);
        let mut slots = [0; Shape::WAYS];
        for (table, byte) in self.bytes.iter().zip(bits.to_le_bytes()) {
            slots = std::array::from_fn(|way| slots[way] ^ table[usize::from(byte)][way]);
        }
        slots.map(usize::from)
    }
}
