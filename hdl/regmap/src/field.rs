//! A run of bits inside a word.

/// A named run of bits in a register or a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The name, in capitals.
    pub name: &'static str,
    /// The position of the lowest bit.
    pub lsb: u32,
    /// The number of bits.
    pub width: u32,
    /// What the field means.
    pub doc: &'static str,
}

impl Field {
    pub(crate) const fn new(name: &'static str, msb: u32, lsb: u32, doc: &'static str) -> Self {
        Self { name, lsb, width: msb - lsb + 1, doc: doc.trim_ascii() }
    }

    /// The largest value that the field holds.
    #[inline]
    pub const fn max(self) -> u64 {
        u64::MAX >> (u64::BITS - self.width)
    }

    /// The field's bits, in place in a register.
    #[inline]
    pub const fn mask(self) -> u32 {
        self.put(u32::MAX)
    }

    /// The field's value in a register.
    #[inline]
    pub const fn get(self, word: u32) -> u32 {
        self.extract(word as u128) as u32
    }

    /// Whether any bit of the field is set in a register.
    #[inline]
    pub const fn is_set(self, word: u32) -> bool {
        self.get(word) != 0
    }

    /// A register that holds the low bits of `value` in this field and zeros elsewhere.
    #[inline]
    pub const fn put(self, value: u32) -> u32 {
        self.place(value as u64) as u32
    }

    /// The field's value in a record of up to four words.
    #[inline]
    pub const fn extract(self, record: u128) -> u64 {
        (record >> self.lsb) as u64 & self.max()
    }

    /// A record that holds the low bits of `value` in this field and zeros elsewhere.
    #[inline]
    pub const fn place(self, value: u64) -> u128 {
        ((value & self.max()) as u128) << self.lsb
    }

    /// The field's value in a record of any length, whose low word comes first.
    #[inline(always)]
    pub fn read(self, record: &[u32]) -> u64 {
        let (first, end) = (self.lsb / u32::BITS, (self.lsb + self.width).div_ceil(u32::BITS));
        let words = record[first as usize..end as usize].iter().rev();
        let bits = words.fold(0, |bits, &word| bits << u32::BITS | u128::from(word));
        (bits >> (self.lsb % u32::BITS)) as u64 & self.max()
    }

    /// Word `index` of such a record, with the low bits of `value` in this field and zeros elsewhere.
    #[inline(always)]
    pub const fn word(self, index: usize, value: u64) -> u32 {
        let bits = ((value & self.max()) as u128) << (self.lsb % u32::BITS);
        match (index as u32).wrapping_sub(self.lsb / u32::BITS) {
            own @ 0..3 => (bits >> (own * u32::BITS)) as u32,
            _ => 0,
        }
    }
}
