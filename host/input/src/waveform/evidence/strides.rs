//! Addresses against the width of the data: one that counts bytes is a multiple of a word.

use crate::waveform::options::AddressUnit;

/// So many word addresses are not all multiples of the word's bytes by chance.
const TELLING_STEPS: u64 = 16;
/// The same for bursts that each start where the last one ended.
const TELLING_BURSTS: u64 = 2;

#[derive(Clone, Default)]
pub struct Strides {
    /// The last request's address and words.
    last: Option<(u64, u64)>,
    /// Requests for whole words whose address has a low bit.
    unaligned: u64,
    /// Requests for single words at a new address.
    steps: u64,
    /// Bursts that go on from the last one, if addresses count bytes, and if they count words.
    sequels: [u64; 2],
}

impl Strides {
    /// Some hosts give the address of the first enabled byte, so only whole words have to align.
    pub fn observe(&mut self, address: u64, words: u32, word: u32, is_whole: bool) {
        self.unaligned += u64::from(is_whole && !address.is_multiple_of(word.into()));
        let Some((last, length)) = self.last.replace((address, words.into())) else { return };
        let step = address.wrapping_sub(last);
        if length == 1 {
            self.steps += u64::from(step != 0 && is_whole);
        } else {
            self.sequels[0] += u64::from(step == length * u64::from(word));
            self.sequels[1] += u64::from(step == length);
        }
    }

    /// The unit that the addresses show, and how.
    pub fn verdict(&self) -> Option<(AddressUnit, &'static str)> {
        let [in_bytes, in_words] = self.sequels;
        if self.unaligned > 0 {
            Some((AddressUnit::Word, "some addresses are no multiple of a word's bytes"))
        } else if self.steps >= TELLING_STEPS {
            Some((AddressUnit::Byte, "every address is a multiple of a word's bytes"))
        } else if in_bytes >= TELLING_BURSTS && in_words == 0 {
            Some((AddressUnit::Byte, "bursts follow each other by their bytes"))
        } else {
            (in_words >= TELLING_BURSTS && in_bytes == 0)
                .then_some((AddressUnit::Word, "bursts follow each other by their words"))
        }
    }
}
