//! The changes of one net in one block.

use super::bytes::Bytes;
use crate::waveform::run::{Set, Slot, Slots};
use crate::waveform::value::Value;
use crate::waveform::wires::Drive;

/// The changes at a number of successive times.
#[derive(Default)]
pub struct Gathered {
    /// One for each time.
    pub drives: Vec<Drive>,
    /// Net by net, each with the index of its time.
    pub sets: Vec<(usize, Set)>,
}

pub struct Changes {
    net: usize,
    width: usize,
    bytes: Vec<u8>,
    position: usize,
    /// The index in the table of times of the change before `position`.
    instant: u64,
}

/// A value as the file has it.
#[derive(Clone, Copy)]
enum Coded<'a> {
    Level(u64),
    /// Eight digits a byte, the most significant first.
    Packed(&'a [u8]),
    Digits(&'a [u8]),
}

impl Changes {
    pub fn new(net: usize, width: usize, bytes: Vec<u8>) -> Self {
        Self { net, width, bytes, position: 0, instant: 0 }
    }

    /// Adds the last change at each time from the one with the index `first` on. The call before
    /// ended there.
    pub fn read(&mut self, first: u64, slots: &Slots, gathered: &mut Gathered) -> Option<()> {
        let (width, slots) = (self.width, slots.of(self.net));
        let (drives, sets) = (&mut gathered.drives[..], &mut gathered.sets);
        let (mut unread, mut instant) = (&self.bytes[self.position..], self.instant);
        let mut before_last = sets.len();
        loop {
            if let (1, &[Slot { number, skip: 0, is_wire: true }]) = (width, slots) {
                skim(&mut unread, &mut instant, first, 1 << number, drives);
            }
            if unread.is_empty() {
                break;
            }
            let mut rest = Bytes(unread);
            let code = rest.number()?;
            let is_binary = code & 1 == 0;
            let step = match (width, is_binary) {
                (1, true) => code >> 2,
                (1, false) => code >> 4,
                _ => code >> 1,
            };
            let due = instant.checked_add(step)?;
            let index = usize::try_from(due - first).unwrap_or(usize::MAX);
            let Some(drive) = drives.get_mut(index) else { break };
            let coded = match (width, is_binary) {
                (1, true) => Coded::Level(code >> 1 & 1),
                (1, false) => Coded::Digits(&b"xzhuwl-?"[(code >> 1 & 7) as usize..][..1]),
                (_, true) => Coded::Packed(rest.take(width.div_ceil(8))?),
                (_, false) => Coded::Digits(rest.take(width)?),
            };
            if step == 0 {
                sets.truncate(before_last);
            }
            before_last = sets.len();
            for &Slot { number, skip, is_wire } in slots {
                let value = match coded {
                    Coded::Level(level) => Value::known(level.unbounded_shr(skip)),
                    Coded::Packed(bytes) => unpack(bytes, width, skip),
                    Coded::Digits(digits) => Value::above(digits, skip),
                };
                if is_wire {
                    *drive = drive.then(Drive::of(number, value));
                } else {
                    sets.push((index, Set { slot: number as usize, value }));
                }
            }
            (unread, instant) = (rest.0, due);
        }
        (self.position, self.instant) = (self.bytes.len() - unread.len(), instant);
        Some(())
    }
}

/// Takes the changes of a wire for as long as each is a level in one byte, as nearly all are.
/// `drives` are those from the time with the index `first` on.
#[inline(never)]
fn skim(unread: &mut &[u8], instant: &mut u64, first: u64, wire: u64, drives: &mut [Drive]) {
    // The change before may be from an earlier time than the first.
    let (mut bytes, mut index) = (*unread, instant.wrapping_sub(first));
    while let [code, rest @ ..] = bytes
        && code & 0x81 == 0
        && let due = index.wrapping_add(u64::from(code >> 2))
        && let Some(drive) = usize::try_from(due).ok().and_then(|due| drives.get_mut(due))
    {
        let high = if code & 2 == 0 { 0 } else { wire };
        *drive = Drive { high: drive.high & !wire | high, low: (drive.low | wire) ^ high };
        (bytes, index) = (rest, due);
    }
    (*unread, *instant) = (bytes, index.wrapping_add(first));
}

/// The value of `width` packed digits without the last `skip`.
#[inline(always)]
fn unpack(bytes: &[u8], width: usize, skip: u32) -> Value {
    if width == 0 {
        return Value::UNKNOWN;
    }
    let digits = width.saturating_sub(skip as usize);
    let end = digits.div_ceil(8);
    // Nine bytes hold 64 digits, wherever they start.
    let bytes = bytes[end.saturating_sub(9)..end].iter();
    let bits = bytes.fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    Value::known((bits >> (8 * end - digits)) as u64)
}
