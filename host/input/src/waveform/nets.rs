//! The values of the few nets that a bus is made of.

use std::ops::Range;

use super::hierarchy::{Piece, Signal};

/// The lowest bit of each byte.
const LOW_BITS: u64 = u64::from_be_bytes([1; 8]);

/// The low 64 bits of a net.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Value {
    ones: u64,
    unknown: u64,
}

impl Value {
    const UNKNOWN: Self = Self { ones: 0, unknown: u64::MAX };

    /// Reads digits, the most significant first. A short value is extended with zeros, unless
    /// its first digit is unknown. VHDL's weak levels count as levels.
    fn parse(digits: &[u8]) -> Self {
        if let &[digit @ (b'0' | b'1')] = digits {
            return Self { ones: (digit & 1).into(), unknown: 0 };
        }
        let is_level = |digit: &u8| matches!(digit, b'0' | b'1' | b'l' | b'L' | b'h' | b'H');
        let known = digits.first().is_some_and(is_level);
        let mut value = if known { Self { ones: 0, unknown: 0 } } else { Self::UNKNOWN };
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    WithUnknown,
    BetweenLevels,
}

/// A signal whose value is followed.
#[derive(Clone)]
pub struct Probe {
    /// Nearly every signal is one piece, which is then read with no loop.
    first: Followed,
    others: Vec<Followed>,
    /// The bits that are read as the opposite.
    inverted: u64,
}

/// A piece: the slot that holds it, its bits there, and where they go in the signal.
#[derive(Clone, Copy, Default)]
struct Followed {
    slot: usize,
    mask: u64,
    position: u32,
}

impl Followed {
    #[inline(always)]
    fn read(&self, values: &[Value]) -> Option<u64> {
        let Value { ones, unknown } = values[self.slot];
        (unknown & self.mask == 0).then_some((ones & self.mask).unbounded_shl(self.position))
    }
}

/// Each watched piece of a net, before the present instant and after it.
#[derive(Default)]
pub struct Nets {
    /// For each net, the slots that follow it.
    slots: Vec<Vec<usize>>,
    /// For each slot, how many low bits of its net it skips.
    skips: Vec<usize>,
    before: Vec<Value>,
    after: Vec<Value>,
    /// The slots that were set in this instant, if there are too many to go through them all.
    touched: Option<Vec<usize>>,
    /// Dumping starts again at this instant.
    pub resumed: bool,
}

impl Nets {
    /// For many buses, of which an instant changes few.
    pub fn sparse() -> Self {
        Self { touched: Some(Vec::new()), ..Self::default() }
    }

    pub fn touched(&self) -> &[usize] {
        self.touched.as_deref().unwrap_or_default()
    }

    pub fn watch(&mut self, signal: &Signal) -> Probe {
        let watch = |&piece: &Piece| {
            let slot = self.skips.len();
            self.slots.resize(self.slots.len().max(piece.net + 1), Vec::new());
            self.slots[piece.net].push(slot);
            self.skips.push(piece.skip as usize);
            self.before.push(Value::UNKNOWN);
            self.after.push(Value::UNKNOWN);
            Followed { slot, mask: !u64::MAX.unbounded_shl(piece.width), position: piece.position }
        };
        let inverted = if signal.is_inverted { !u64::MAX.unbounded_shl(signal.width) } else { 0 };
        let mut pieces = signal.pieces.iter().map(watch);
        Probe { first: pieces.next().unwrap_or_default(), others: pieces.collect(), inverted }
    }

    pub fn is_watched(&self, net: usize) -> bool {
        self.slots.get(net).is_some_and(|slots| !slots.is_empty())
    }

    #[inline(always)]
    pub fn set(&mut self, net: usize, digits: &[u8]) {
        for &slot in self.slots.get(net).into_iter().flatten() {
            if let Some(touched) = &mut self.touched {
                touch(touched, slot, self.skips.len());
            }
            self.after[slot] = match digits.len().saturating_sub(self.skips[slot]) {
                // The piece lies wholly in the extension, which holds no ones.
                0 => Value { ones: 0, ..Value::parse(digits.get(..1).unwrap_or_default()) },
                end => Value::parse(&digits[..end]),
            };
        }
    }

    /// Moves on to the next instant.
    pub fn settle(&mut self) {
        match &mut self.touched {
            Some(touched) if !self.resumed => {
                touched.drain(..).for_each(|slot| self.before[slot] = self.after[slot]);
            }
            _ => self.before.copy_from_slice(&self.after),
        }
        self.resumed = false;
    }

    /// The values from before this instant are stale, as they are after a pause in dumping.
    pub fn forget_before(&mut self) {
        self.before.fill(Value::UNKNOWN);
        self.resumed = true;
    }

    /// The value just before this instant, which is what a flip-flop takes, if all of it is known.
    #[inline(always)]
    pub fn before(&self, probe: &Probe) -> Option<u64> {
        gather(&self.before, probe)
    }

    #[inline(always)]
    pub fn after(&self, probe: &Probe) -> Option<u64> {
        gather(&self.after, probe)
    }

    /// How many pieces are watched so far.
    pub fn count(&self) -> usize {
        self.skips.len()
    }

    /// How these pieces changed in this instant.
    #[inline]
    pub fn change(&self, slots: Range<usize>) -> Change {
        let pairs = self.before[slots.clone()].iter().zip(&self.after[slots]);
        let mut change = Change::None;
        for (before, after) in pairs.filter(|(before, after)| before != after) {
            if before.unknown | after.unknown == 0 {
                return Change::BetweenLevels;
            }
            change = Change::WithUnknown;
        }
        change
    }
}

/// Kept out of the loop that a single bus runs.
#[inline(never)]
fn touch(touched: &mut Vec<usize>, slot: usize, slots: usize) {
    touched.push(slot);
    // One instant may set a net any number of times.
    if touched.len() > 2 * slots {
        touched.sort_unstable();
        touched.dedup();
    }
}

#[inline(always)]
fn gather(values: &[Value], probe: &Probe) -> Option<u64> {
    let first = probe.first.read(values)? ^ probe.inverted;
    if probe.others.is_empty() { Some(first) } else { gather_others(values, probe, first) }
}

#[inline(never)]
fn gather_others(values: &[Value], probe: &Probe, first: u64) -> Option<u64> {
    probe.others.iter().try_fold(first, |whole, piece| Some(whole ^ piece.read(values)?))
}
