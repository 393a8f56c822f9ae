//! Plays a waveform's runs on the nets, one instant at a time.

use hsc_host::SourceFacts;

use super::dump::Dump;
use super::error::Placed;
use super::nets::Nets;
use super::run::{Kind, Run};
use super::wires::Drive;

pub struct Instants<'a> {
    dump: Box<dyn Dump + 'a>,
    run: Run,
    /// How many of the run's instants have been played.
    played: usize,
    /// That of the latest instant.
    pub time: u64,
    has_failed: bool,
}

impl<'a> Instants<'a> {
    pub fn new(dump: Box<dyn Dump + 'a>) -> Self {
        Self { dump, run: Run::default(), played: 0, time: 0, has_failed: false }
    }

    /// Shows `observe` each instant with its time and its line, until that asks for a stop by giving
    /// `true`. Tells whether it did, or else the waveform has ended.
    ///
    /// It is spared the instants that only take `clock` low, which are half of a simulation's.
    #[inline(always)]
    pub fn play(
        &mut self,
        nets: &mut Nets,
        clock: Option<u64>,
        mut observe: impl FnMut(&Nets, u64, Option<u64>) -> bool,
    ) -> Result<bool, Placed> {
        let fall = clock.map(|low| Drive { high: 0, low });
        loop {
            let Run { sets, instants, drive, lines_before, ending } = &mut self.run;
            let mut start = instants[..self.played].last().map_or(0, |last| last.end as usize);
            let (mut rest, mut time) = (instants[self.played..].iter(), self.time);
            // The run's first may have begun in the run before.
            let mut is_whole = self.played > 0;
            let mut stops = false;
            while !stops && let Some(instant) = rest.next() {
                // A damaged FST's times may fall from one block to the next.
                time = time.max(instant.time);
                let end = instant.end as usize;
                if Some(instant.drive) == fall
                    && end == start
                    && instant.kind == Kind::Usual
                    && is_whole
                {
                    nets.pass(instant.drive);
                    continue;
                }
                nets.set(instant.drive, &sets[start..end]);
                (start, is_whole) = (end, true);
                if instant.kind == Kind::Resumed {
                    nets.forget_before();
                }
                let line = lines_before.map(|before| before + instant.line);
                stops = instant.kind != Kind::Initial && observe(nets, time, line);
                nets.settle();
            }
            (self.played, self.time) = (instants.len() - rest.len(), time);
            if stops {
                return Ok(true);
            }
            if let Some(ending) = ending {
                self.has_failed |= ending.is_err();
                return std::mem::replace(ending, Ok(())).map(|()| false);
            }
            nets.set(*drive, &sets[start..]);
            self.dump.fill(&mut self.run);
            self.played = 0;
        }
    }

    pub fn describe(&self, facts: &mut SourceFacts) {
        self.dump.describe(facts);
        facts.cut_short |= self.has_failed;
    }
}
