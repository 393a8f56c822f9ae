//! Confirms what is read over a link with no checksum, by reading it again.

use hsc_regmap::{Register, reg};

/// Under traffic these need never read the same twice.
const COUNTERS: [Register; 5] = [
    reg::ring_write::REGISTER,
    reg::live::REGISTER,
    reg::stat_live::REGISTER,
    reg::stat_overflow::REGISTER,
    reg::generator_status::REGISTER,
];

/// These flicker among a few values, so one soon comes again.
const FLAGS: [Register; 3] =
    [reg::status::REGISTER, reg::interrupt_status::REGISTER, reg::map_settings::REGISTER];
const MOST_READINGS_OF_FLAGS: usize = 16;

/// A link that may damage words unnoticed, but notices when its two ends are out of step.
pub(super) trait Unchecked {
    type Error;

    /// Reads words that [`read`] has confirmed.
    fn read(&mut self, offset: u32, count: usize) -> Result<Vec<u32>, Self::Error>;

    /// The words may arrive damaged, or at another address: only reading them back can tell.
    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), Self::Error>;

    fn damaged(&self) -> Self::Error;
}

/// The words, unless their readings disagree. `ask` reads all of them once, or several times over.
pub(super) fn read<E>(
    offset: u32,
    count: usize,
    mut ask: impl FnMut() -> Result<Vec<u32>, E>,
) -> Result<Option<Vec<u32>>, E> {
    let offsets = (0..count).map(|index| after(offset, index));
    let most = offsets.clone().map(most_readings).max().unwrap_or(0);
    let mut readings = vec![Vec::new(); count];
    let mut words = None;
    while words.is_none() && readings.first().is_some_and(|first| first.len() < most) {
        for (index, word) in ask()?.into_iter().enumerate() {
            readings[index % count].push(word);
        }
        words = offsets.clone().zip(&readings).map(|(at, all)| confirmed(at, all)).collect();
    }
    Ok(words)
}

/// Each word with its offset.
pub(super) fn placed(offset: u32, words: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    words.iter().enumerate().map(move |(index, &word)| (after(offset, index), word))
}

pub(super) fn after(offset: u32, words: usize) -> u32 {
    offset.wrapping_add(4 * words as u32)
}

fn is_among(registers: &[Register], offset: u32) -> bool {
    registers.iter().any(|register| register.index_of(offset).is_some())
}

fn most_readings(offset: u32) -> usize {
    match offset {
        _ if is_among(&FLAGS, offset) => MOST_READINGS_OF_FLAGS,
        _ if is_among(&COUNTERS, offset) => 3,
        _ => 2,
    }
}

/// A word that was read twice, or the middle one of a counter's three or four readings. If one of these is
/// damaged, the middle one still lies between two that are not.
fn confirmed(offset: u32, readings: &[u32]) -> Option<u32> {
    let words = readings.iter().copied();
    let repeated =
        words.clone().enumerate().find(|(index, word)| readings[..*index].contains(word));
    if repeated.is_some() || readings.len() < 3 || !is_among(&COUNTERS, offset) {
        return repeated.map(|(_, word)| word);
    }
    // Counters wrap, so distances are measured around the circle.
    let distance = |a: u32, b: u32| u64::from(a.wrapping_sub(b).min(b.wrapping_sub(a)));
    words.clone().min_by_key(|&word| words.clone().map(|other| distance(word, other)).sum::<u64>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moving_pointer_is_never_taken_from_beyond_its_true_readings() {
        for first in [0u32, 0x7ffe, 0xfffc] {
            let truth = [0, 3, 7].map(|ahead| (first + ahead) << 16 | 0xc5);
            for (reading, bit) in (0..3).flat_map(|at| (0..32).map(move |bit| (at, bit))) {
                let mut readings = truth;
                readings[reading] ^= 1 << bit;
                let taken = confirmed(reg::ring_write::OFFSET, &readings).unwrap();
                assert!(taken.wrapping_sub(truth[0]) <= 7 << 16, "{readings:x?}");
            }
        }
    }

    #[test]
    fn flags_count_only_once_they_come_again() {
        assert_eq!(confirmed(reg::status::OFFSET, &[0x12, 0x20, 0x32]), None);
        assert_eq!(confirmed(reg::status::OFFSET, &[0x12, 0x20, 0x32, 0x12]), Some(0x12));
    }
}
