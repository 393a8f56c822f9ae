//! Makes runs of an FST's blocks, on a thread of its own if there is one to spare.
//!
//! A second would not help, since it takes longer to follow a bus than to unpack its changes.

use std::collections::VecDeque;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::block::{self, Block};
use super::changes::Gathered;
use super::storage::Storage;
use crate::waveform::dump::Pace;
use crate::waveform::error::WaveformFault::{self, Damaged};
use crate::waveform::run::{Instant, Kind, MOST_SETS, Run, Slots};
use crate::waveform::wires::Drive;

/// Enough to last while the next block is unpacked.
const RUNS_AHEAD: usize = 16;

pub enum Runs {
    Here(Box<Values>),
    /// The thread fills each spare run. It ends with the waveform, or when these are dropped.
    Ahead {
        spare: Sender<Run>,
        filled: Receiver<Run>,
    },
}

impl Runs {
    pub fn watch(&mut self, slots: Slots) {
        let Self::Here(values) = self else { return };
        values.slots = slots;
        if values.pace.helpers == 0 {
            return;
        }
        let ((spare, to_fill), (done, filled)) = (unbounded(), unbounded());
        let (hand_over, handed) = bounded::<Box<Values>>(1);
        let help = move || {
            let Ok(mut values) = handed.recv() else { return };
            for mut run in std::iter::repeat_with(Run::default).take(RUNS_AHEAD).chain(to_fill) {
                values.fill(&mut run);
                let is_last = run.ending.is_some();
                if done.send(run).is_err() || is_last {
                    break;
                }
            }
        };
        // A system that has no thread to spare only makes it slower.
        if thread::Builder::new().name("hsc-unpack".into()).spawn(help).is_ok()
            && let Self::Here(values) = std::mem::replace(self, Self::Ahead { spare, filled })
        {
            hand_over.send(values).expect("the thread waits for them");
        }
    }

    pub fn fill(&mut self, run: &mut Run) {
        match self {
            Self::Here(values) => values.fill(run),
            Self::Ahead { spare, filled } => {
                // The thread is gone once it has filled the last run.
                let _ = spare.send(std::mem::take(run));
                *run = filled.recv().expect("the thread that unpacked the waveform panicked");
            }
        }
    }
}

pub struct Values {
    file: Storage,
    /// By net, the bytes of a value that is written out in full.
    widths: Vec<u32>,
    /// The times still to come at which dumping stops.
    pauses: VecDeque<u64>,
    pace: Pace,
    slots: Slots,
    block: Option<Block>,
    next_block: u64,
    /// That of the instant under way, which may go on in the next run or block.
    now: Option<u64>,
    /// For the run in the making: its times, its changes, and where each time's sets go.
    times: Vec<u64>,
    gathered: Gathered,
    places: Vec<u32>,
}

impl Values {
    pub fn new(file: Storage, widths: Vec<u32>, pauses: VecDeque<u64>, pace: Pace) -> Self {
        Self {
            file,
            widths,
            pauses,
            pace,
            slots: Slots::default(),
            block: None,
            next_block: 0,
            now: None,
            times: Vec::new(),
            gathered: Gathered::default(),
            places: Vec::new(),
        }
    }

    fn fill(&mut self, run: &mut Run) {
        run.clear();
        let goes_on = self.read(run);
        run.end_unless(goes_on.map_err(|fault| (None, fault)));
    }

    /// Tells whether the waveform goes on.
    fn read(&mut self, run: &mut Run) -> Result<bool, WaveformFault> {
        let Some(block) = self.block.as_mut().filter(|block| !block.is_spent()) else {
            return self.read_block(run);
        };
        // Every slot may be set at every time.
        let most = (MOST_SETS / self.slots.count.max(1)).clamp(1, self.pace.run_instants);
        block.read_times(most, &mut self.times).ok_or(Damaged("table of times"))?;
        let read = block.read_changes(self.times.len(), &self.slots, &mut self.gathered);
        read.ok_or(Damaged("block of values"))?;

        // A counting sort brings the sets into the order of their times.
        let Gathered { drives, sets } = &self.gathered;
        self.places.clear();
        self.places.resize(self.times.len(), 0);
        let places = &mut self.places[..];
        sets.iter().for_each(|&(index, _)| places[index] += 1);
        let (mut now, mut drive, mut end) = (self.now, Drive::default(), 0);
        for ((&time, &more), place) in self.times.iter().zip(drives).zip(places.iter_mut()) {
            drive = match now.replace(time) {
                Some(last) if last != time => {
                    run.instants.push(instant(last, drive, end, &mut self.pauses));
                    more
                }
                _ => drive.then(more),
            };
            end += std::mem::replace(place, end);
        }
        (self.now, run.drive) = (now, drive);
        run.sets.extend(sets.iter().map(|&(_, set)| set));
        for &(index, set) in sets {
            run.sets[places[index] as usize] = set;
            places[index] += 1;
        }
        Ok(true)
    }

    /// Moves on to the next block of values, and tells whether there is one.
    fn read_block(&mut self, run: &mut Run) -> Result<bool, WaveformFault> {
        while let Some(found) = self.file.block(self.next_block) {
            self.next_block = found.1.end;
            if block::KINDS.contains(&found.0) {
                let is_first = self.block.take().is_none();
                let initial = is_first.then_some(&mut *run);
                let block = Block::read(&self.file, found, &self.widths, &self.slots, initial);
                self.block = Some(block.ok_or_else(|| self.file.fault("block of values"))?);
                if is_first {
                    run.end_instant(0, 0, Kind::Initial);
                }
                return Ok(true);
            }
        }
        run.instants
            .extend(self.now.map(|last| instant(last, Drive::default(), 0, &mut self.pauses)));
        Ok(false)
    }
}

#[inline(always)]
fn instant(time: u64, drive: Drive, end: u32, pauses: &mut VecDeque<u64>) -> Instant {
    let mut kind = Kind::Usual;
    while pauses.pop_front_if(|pause| *pause < time).is_some() {
        kind = Kind::Resumed;
    }
    Instant { time, line: 0, drive, end, kind }
}
