//! One block of value changes: a table of times, and each net's changes packed on their own.

use std::ops::Range;

use super::bytes::{Bytes, Packing};
use super::changes::{Changes, Gathered};
use super::storage::Storage;
use crate::waveform::run::{Run, Slots};
use crate::waveform::wires::Drive;

/// The kinds of block that hold changes. The last has a newer index.
pub const KINDS: [u8; 3] = [1, 5, 8];

pub struct Block {
    /// The differences between successive times.
    steps: Vec<u8>,
    position: usize,
    time: u64,
    /// The index of the next time.
    instant: u64,
    changes: Vec<Changes>,
}

impl Block {
    /// Reads the changes of the watched nets. The first block also gives their `initial` values.
    pub fn read(
        file: &Storage,
        (kind, body): (u8, Range<u64>),
        widths: &[u32],
        slots: &Slots,
        initial: Option<&mut Run>,
    ) -> Option<Self> {
        // Numbers of unknown length are read from a window; the block's tail is longer than one.
        let window = |start: u64| file.read(start..start.checked_add(32)?.min(body.end));
        let head = window(body.start + 24)?;
        let mut rest = Bytes(&head);
        let (frame_length, frame_packed, _nets) = (rest.number()?, rest.number()?, rest.number()?);
        let frame_start = body.start + 24 + (head.len() - rest.0.len()) as u64;
        let frame_end = frame_start.checked_add(frame_packed)?;
        if let Some(run) = initial {
            let packed = file.read(frame_start..frame_end)?;
            let frame = file.unpack(Packing::ZlibOrPlain, &packed, frame_length)?;
            read_frame(&frame, widths, slots, run);
        }

        let head = window(frame_end)?;
        let mut rest = Bytes(&head);
        rest.number()?;
        let origin = frame_end + (head.len() - rest.0.len()) as u64;
        let packing = match rest.byte()? {
            b'4' => Packing::Lz4,
            b'F' => Packing::FastLz,
            _ => Packing::Zlib,
        };

        let times_end = body.end.checked_sub(24)?;
        let tail = file.read(times_end..body.end)?;
        let mut rest = Bytes(&tail);
        let (times_length, times_start) = (rest.fixed()?, times_end.checked_sub(rest.fixed()?)?);
        let steps =
            file.unpack(Packing::ZlibOrPlain, &file.read(times_start..times_end)?, times_length)?;

        let index_end = times_start.checked_sub(8)?;
        let index_start =
            index_end.checked_sub(Bytes(&file.read(index_end..times_start)?).fixed()?)?;
        let index = file.read(index_start..index_end)?;
        let places = read_index(&index, kind, widths.len(), index_start.checked_sub(origin)?)?;

        let (mut changes, mut held) = (Vec::new(), steps.len() as u64);
        for (net, place) in places.into_iter().enumerate() {
            if place.is_empty() || slots.of(net).is_empty() {
                continue;
            }
            let packed = file.read(origin + place.start..origin + place.end)?;
            let mut rest = Bytes(&packed);
            let length = rest.number()?;
            held = file.admit(held.saturating_add(length.max(rest.0.len() as u64)))?;
            let bytes = match length {
                0 => rest.0.to_vec(),
                length => packing.unpack(rest.0, length)?,
            };
            changes.push(Changes::new(net, widths[net] as usize, bytes));
        }
        Some(Self { steps, position: 0, time: 0, instant: 0, changes })
    }

    pub fn is_spent(&self) -> bool {
        self.position == self.steps.len()
    }

    /// Overwrites `times` with the next ones, at `most` so many.
    pub fn read_times(&mut self, most: usize, times: &mut Vec<u64>) -> Option<()> {
        let (mut rest, mut time) = (Bytes(&self.steps[self.position..]), self.time);
        times.clear();
        while times.len() < most && !rest.0.is_empty() {
            time = time.checked_add(rest.number()?)?;
            times.push(time);
        }
        (self.position, self.time) = (self.steps.len() - rest.0.len(), time);
        Some(())
    }

    /// Overwrites `gathered` with the changes at the next `count` times.
    pub fn read_changes(
        &mut self,
        count: usize,
        slots: &Slots,
        gathered: &mut Gathered,
    ) -> Option<()> {
        let first = self.instant;
        self.instant += count as u64;
        gathered.sets.clear();
        gathered.drives.clear();
        gathered.drives.resize(count, Drive::default());
        self.changes.iter_mut().try_for_each(|net| net.read(first, slots, gathered))
    }
}

fn read_frame(frame: &[u8], widths: &[u32], slots: &Slots, run: &mut Run) {
    let mut rest = Bytes(frame);
    for (net, &width) in widths.iter().enumerate() {
        let Some(digits) = rest.take(width as usize) else { break };
        run.set(slots.of(net), digits);
    }
}

/// Where each net's changes lie. Nets whose changes are equal share one place.
fn read_index(index: &[u8], kind: u8, nets: usize, end: u64) -> Option<Vec<Range<u64>>> {
    enum Entry {
        Step(u64),
        SameAs(u64),
        Unchanged(u64),
    }
    let mut places = vec![0..0; nets];
    let mut shared = Vec::new();
    let (mut rest, mut net, mut offset, mut alias) = (Bytes(index), 0_usize, 0_u64, 0);
    let mut previous: Option<usize> = None;
    while let Some(&first) = rest.0.first() {
        let entry = if kind == KINDS[2] && first & 1 == 1 {
            match rest.signed()? >> 1 {
                step @ 1.. => Entry::Step(step.unsigned_abs()),
                0 => Entry::SameAs(alias),
                other => Entry::SameAs(other.unsigned_abs()),
            }
        } else {
            match rest.number()? {
                0 if kind != KINDS[2] => Entry::SameAs(rest.number()?),
                code if code & 1 == 1 => Entry::Step(code >> 1),
                code => Entry::Unchanged(code >> 1),
            }
        };
        match entry {
            Entry::Unchanged(count) => {
                net = net.checked_add(usize::try_from(count).ok()?)?;
                continue;
            }
            Entry::SameAs(handle) => {
                alias = handle;
                shared.push((net, usize::try_from(handle.checked_sub(1)?).ok()?));
            }
            Entry::Step(step) => {
                offset = offset.checked_add(step).filter(|&offset| offset <= end)?;
                *places.get_mut(net)? = offset..end;
                if let Some(previous) = previous.replace(net) {
                    places[previous].end = offset;
                }
            }
        }
        net = net.checked_add(1)?;
    }
    for (net, original) in shared {
        *places.get_mut(net)? = places.get(original)?.clone();
    }
    Some(places)
}
