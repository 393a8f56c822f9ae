//! The value of a net.

/// The lowest bit of each byte.
const LOW_BITS: u64 = u64::from_be_bytes([1; 8]);

/// Its low 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub ones: u64,
    pub unknown: u64,
}

impl Value {
    pub const UNKNOWN: Self = Self { ones: 0, unknown: u64::MAX };

    pub const fn known(ones: u64) -> Self {
        Self { ones, unknown: 0 }
    }

    /// With its lowest `bits` shifted out.
    #[inline(always)]
    pub fn without(self, bits: usize) -> Self {
        Self { ones: self.ones >> bits, unknown: self.unknown >> bits }
    }

    /// That of a net's digits without the last `skip`.
    #[inline(always)]
    pub fn above(digits: &[u8], skip: u32) -> Self {
        match (digits, skip) {
            (&[digit @ (b'0' | b'1')], 0) => Self::known((digit & 1).into()),
            _ => Self::parse_above(digits, skip),
        }
    }

    fn parse_above(digits: &[u8], skip: u32) -> Self {
        match digits.len().saturating_sub(skip as usize) {
            // The piece lies wholly in the extension, which holds no ones.
            0 => Self { ones: 0, ..Self::parse(digits.get(..1).unwrap_or_default()) },
            end => Self::parse(&digits[..end]),
        }
    }

    /// Reads digits, the most significant first. A short value is extended with zeros, unless
    /// its first digit is unknown. VHDL's weak levels count as levels.
    fn parse(digits: &[u8]) -> Self {
        let is_level = |digit: &u8| matches!(digit, b'0' | b'1' | b'l' | b'L' | b'h' | b'H');
        let known = digits.first().is_some_and(is_level);
        let mut value = if known { Self::known(0) } else { Self::UNKNOWN };
        let mut rest = digits;
        // Eight plain digits at once: the product gathers the low bit of each byte in its top one.
        while let Some((&eight, more)) = rest.split_first_chunk()
            && let bits = u64::from_be_bytes(eight) ^ u64::from_be_bytes(*b"00000000")
            && bits & !LOW_BITS == 0
        {
            value.ones = value.ones << 8 | bits.wrapping_mul(0x0102_0408_1020_4080) >> 56;
            (value.unknown, rest) = (value.unknown << 8, more);
        }
        for digit in rest {
            value.ones = value.ones << 1 | u64::from(matches!(digit, b'1' | b'h' | b'H'));
            value.unknown = value.unknown << 1 | u64::from(!is_level(digit));
        }
        value
    }
}

/// The places of the bits that are 1.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
