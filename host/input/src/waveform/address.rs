//! What a bus's addresses count.

use super::bus::Bus;
use super::error::WaveformFault;
use super::options::AddressUnit;
use super::role::{ADDRESS, SignalRole as Role};

/// The bytes in a word, where nothing tells.
const USUAL_WORD: u32 = 4;

pub struct Addresses {
    /// By role: the shift that makes an address count bytes.
    shifts: [u32; Role::ALL.len()],
    /// The bits that are 0 in an aligned address, if bytes were only assumed.
    doubtful_bits: u64,
    pub unaligned: u64,
    pub notes: Vec<String>,
    /// The addresses rest on a word size that nothing in the waveform shows.
    pub are_assumed: bool,
}

impl Addresses {
    pub fn new(bus: &Bus, unit: Option<AddressUnit>) -> Self {
        let width = |role| bus.signals.get(&role).map(|signal| signal.width);
        // A `sel` of one bit may just as well select a target.
        let sizes = [width(Role::Data).map(|bits| bits / 8), width(Role::Sel).filter(|&n| n > 1)];
        let known = sizes.into_iter().flatten().find(|bytes| bytes.is_power_of_two());
        let word = known.unwrap_or(USUAL_WORD);
        let (mut shifts, mut notes) = ([0; Role::ALL.len()], Vec::new());
        let may_count_words = bus.protocol.row().may_count_words;
        let (mut doubtful_bits, mut are_assumed) = (0, false);
        for (&role, address) in bus.signals.iter().filter(|(role, _)| role.is(ADDRESS)) {
            let (low, width, word_bits) = (address.low, address.width, word.ilog2());
            let fills_a_word = [32, 64].contains(&(width + word_bits));
            let (shift, unit) = match unit {
                _ if low > 0 => (low, format!("bytes, with the signal's lowest bit as bit {low}")),
                Some(AddressUnit::Word) if known.is_none() && !fills_a_word => {
                    are_assumed = true;
                    let unit = format!(
                        "words, whose size the waveform does not show: {word} bytes is a guess, \
                         and --signal data=PATH names a signal as wide as a word"
                    );
                    (word_bits, unit)
                }
                Some(AddressUnit::Word) => (word_bits, format!("words of {word} bytes")),
                None if may_count_words && word > 1 && fills_a_word => (
                    word_bits,
                    format!(
                        "words of {word} bytes, as the signal has {width} bits; \
                         --address-unit byte changes that"
                    ),
                ),
                None if may_count_words => {
                    doubtful_bits = u64::from(word - 1);
                    (0, "bytes; --address-unit word changes that".to_owned())
                }
                _ => (0, "bytes".to_owned()),
            };
            shifts[role as usize] = shift;
            notes.push(format!("Addresses count {unit}."));
        }
        notes.dedup();
        Self { shifts, doubtful_bits, unaligned: 0, notes, are_assumed }
    }

    pub fn bytes(&mut self, role: Role, address: u64) -> Result<u64, WaveformFault> {
        let shift = self.shifts[role as usize];
        let bytes = address.unbounded_shl(shift);
        if bytes.unbounded_shr(shift) != address {
            return Err(WaveformFault::WideAddress(address));
        }
        self.unaligned += u64::from(address & self.doubtful_bits != 0);
        Ok(bytes)
    }
}
