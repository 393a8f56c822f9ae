//! Accesses through a bridge with no checksum.
//!
//! Everything is read twice. Every access ends with a *fence*, a read of `identity`, which comes out
//! right only if both ends still agree where a request and a reply begin.

use hsc_regmap::code::IDENTITY;
use hsc_regmap::uart::{READ, WRITE};
use hsc_regmap::{Register, reg};

use super::line::{Line, request};
use super::{ByteLink, UartError};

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

pub(super) fn fence_request() -> Vec<u8> {
    request(READ, 1, reg::identity::OFFSET, &[])
}

pub(super) fn fence(line: &mut Line<impl ByteLink>) -> Result<(), UartError> {
    match line.ask(&fence_request(), 1)?[0] {
        IDENTITY => Ok(()),
        other => Err(UartError::Identity(other)),
    }
}

pub(super) fn read(
    line: &mut Line<impl ByteLink>,
    offset: u32,
    count: usize,
) -> Result<Vec<u32>, UartError> {
    let offsets = (0..count as u32).map(|index| offset.wrapping_add(4 * index));
    let most = offsets.clone().map(most_readings).max().unwrap_or(0);
    let mut readings = vec![Vec::new(); count];
    let mut words = None;
    for _ in 0..most {
        let reply = line.ask(&request(READ, count, offset, &[]), count)?;
        readings.iter_mut().zip(reply).for_each(|(readings, word)| readings.push(word));
        words = offsets.clone().zip(&readings).map(|(at, all)| confirmed(at, all)).collect();
        if words.is_some() {
            break;
        }
    }
    fence(line)?;
    words.ok_or_else(|| line.damaged())
}

/// The words may arrive damaged, or at another address: only reading them back can tell.
pub(super) fn write(
    line: &mut Line<impl ByteLink>,
    offset: u32,
    words: &[u32],
) -> Result<(), UartError> {
    line.send(&request(WRITE, words.len(), offset, words))?;
    fence(line)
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

/// A word that was read twice, or the middle one of a counter's three readings. If one of these is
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
