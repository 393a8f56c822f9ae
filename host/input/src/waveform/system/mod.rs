//! Every bus of a waveform in one pass: a sampler for each, whose transfers are merged by time.
//!
//! A bus that waits, for evidence or for an answer, holds back the later transfers of all the others.
//! So the buses share one budget, and when that is spent the one that is furthest behind has to go on.

mod copies;
mod member;
mod names;
mod notes;
mod strobes;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hsc_host::Batch;
use hsc_regmap::Metrics;
use member::{Member, Standing};

use super::discover::Found;
use super::error::{Placed, WaveformFault};
use super::evidence::Timescale;
use super::nets::Nets;
use super::options::WaveformOptions;
use super::sampler::Transfer;
use super::sources::Sources;

/// The requests that all buses together hold back.
const BUDGET: usize = 1 << 19;
/// How often samplers are woken between two merges, each of which looks at every bus.
const WAKINGS_A_ROUND: usize = 1 << 14;

pub struct System {
    members: Vec<Member>,
    /// For each watched piece, the member that follows it.
    owners: Vec<usize>,
    /// The members that every instant concerns, and those that this one does.
    sleepless: Vec<usize>,
    woken: Vec<usize>,
    wakings: usize,
    now: Option<u64>,
    /// While a merge goes on: each member's earliest time. A copy comes after its original.
    fronts: BinaryHeap<Reverse<(u64, bool, usize)>>,
    held: usize,
    next_source: u32,
    source_limit: u32,
    merge_sources: bool,
    metrics: Metrics,
    timescale: Timescale,
    pub has_ended: bool,
    has_concluded: bool,
}

impl System {
    pub fn new(
        found: Vec<Found>,
        options: &WaveformOptions,
        timescale: Timescale,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        if found.iter().all(|it| Sources::new(&it.bus, options).is_err()) {
            let has_id = |it: &&Found| {
                !matches!(Sources::new(&it.bus, options), Err(WaveformFault::NoId(_)))
            };
            Sources::new(
                &found.iter().find(has_id).ok_or(WaveformFault::NoId(None))?.bus,
                options,
            )?;
        }
        let (mut members, mut owners) = (Vec::new(), Vec::new());
        for (number, found) in found.into_iter().enumerate() {
            members.push(Member::new(found, options, timescale, nets));
            owners.resize(nets.count(), number);
        }
        let is_sleepless =
            |&number: &usize| members[number].sampler().is_some_and(|it| it.counts_steps());
        let metrics = members.iter().filter_map(|member| Some(member.sampler()?.metrics())).max();
        let mut system = Self {
            sleepless: (0..members.len()).filter(is_sleepless).collect(),
            members,
            owners,
            woken: Vec::new(),
            wakings: 0,
            now: None,
            fronts: BinaryHeap::new(),
            held: 0,
            next_source: 0,
            source_limit: options.source_limit.unwrap_or(u32::MAX).min(1 << u16::BITS),
            merge_sources: options.merge_sources,
            metrics: metrics.unwrap_or_default(),
            timescale,
            has_ended: false,
            has_concluded: false,
        };
        system.check_any_is_read()?;
        names::give(&mut system.members);
        Ok(system)
    }

    fn check_any_is_read(&mut self) -> Result<(), WaveformFault> {
        if self.members.iter().any(|member| member.sampler().is_some()) {
            return Ok(());
        }
        let mut faults = self.members.drain(..).filter_map(|member| member.sampler.err());
        Err(faults.next().unwrap_or(WaveformFault::NoBus))
    }

    /// Takes one instant of the waveform, and tells whether there is [work](Self::work) now.
    pub fn observe(&mut self, nets: &Nets, time: u64, line: Option<u64>) -> bool {
        self.woken.clear();
        if self.now.replace(time).is_none() || nets.resumed {
            self.woken.extend(0..self.members.len());
        } else {
            self.woken.extend(nets.touched().map(|slot| self.owners[slot]));
            self.woken.extend(&self.sleepless);
            self.woken.sort_unstable();
            self.woken.dedup();
        }
        self.wakings += self.woken.len();
        for &number in &self.woken {
            self.members[number].observe(nets, time, line);
        }
        self.wakings >= WAKINGS_A_ROUND
    }

    pub fn end(&mut self, nets: &Nets, time: u64) {
        (self.has_ended, self.wakings) = (true, WAKINGS_A_ROUND);
        let samplers = self.members.iter_mut().filter_map(|member| member.sampler.as_mut().ok());
        samplers.for_each(|sampler| sampler.end(nets, time));
    }

    /// Does a part of what needs no more of the waveform, and tells whether there was any.
    pub fn work(&mut self, batch: &mut Batch) -> Result<bool, Placed> {
        if let Some(Reverse((time, _, number))) = self.fronts.pop() {
            if !self.advance(number, time, batch)? {
                self.fronts.clear();
            }
        } else if self.wakings >= WAKINGS_A_ROUND {
            self.begin_round();
        } else if self.has_ended && !self.has_concluded {
            self.conclude(batch).map_err(|fault| (None, fault))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn begin_round(&mut self) {
        (self.wakings, self.held) = (0, 0);
        self.fronts.clear();
        (0..self.members.len()).for_each(|number| self.line_up(number));
    }

    fn line_up(&mut self, number: usize) {
        let member = &mut self.members[number];
        member.feed();
        let Some(sampler) = member.sampler() else { return };
        let is_copy = matches!(member.standing, Standing::Copy(_));
        self.held += sampler.held();
        self.fronts.extend(sampler.front().map(|time| Reverse((time, is_copy, number))));
    }

    /// Moves the member that is furthest behind. Tells whether it could, without more of the waveform.
    fn advance(&mut self, number: usize, time: u64, batch: &mut Batch) -> Result<bool, Placed> {
        let Member { sampler: Ok(sampler), standing, .. } = &mut self.members[number] else {
            return Ok(true);
        };
        let is_due = sampler.is_due() || self.held > BUDGET;
        if matches!(standing, Standing::New) {
            if !(is_due && sampler.has_offers()) {
                return Ok(false);
            }
            self.admit(time)?;
            self.begin_round();
            return Ok(true);
        }
        let held = sampler.held();
        let Some(transfer) = sampler.pop(!is_due)? else { return Ok(false) };
        self.held -= held;
        self.line_up(number);
        transfer
            .map_or(Ok(()), |it| self.pass(number, &it, batch))
            .map_err(|fault| (None, fault))?;
        Ok(true)
    }

    /// Settles the standing of the new buses whose traffic began about this time. Those that began
    /// much later have shown too little of it.
    fn admit(&mut self, time: u64) -> Result<(), Placed> {
        let latest =
            if self.has_ended { u64::MAX } else { time.midpoint(self.now.unwrap_or(time)) };
        let mut new = Vec::new();
        for (number, member) in self.members.iter_mut().enumerate() {
            let has_begun =
                member.sampler().is_some_and(|it| it.has_offers() && it.front() <= Some(latest));
            if matches!(member.standing, Standing::New) && has_begun && member.choose()? {
                new.push(number);
            }
        }
        copies::find(&mut self.members, &new);
        new.retain(|&number| matches!(self.members[number].standing, Standing::New));
        new.into_iter()
            .try_for_each(|number| self.number(number))
            .map_err(|fault| (None, fault))?;
        names::give(&mut self.members);
        Ok(())
    }

    /// Gives a member its sources.
    fn number(&mut self, number: usize) -> Result<(), WaveformFault> {
        let (member, first) = (&mut self.members[number], self.next_source);
        if !self.merge_sources {
            let next = first.checked_add(member.sources).filter(|&next| next <= self.source_limit);
            self.next_source =
                next.ok_or(WaveformFault::ManySources { limit: self.source_limit })?;
        }
        member.standing = Standing::Counted(first as u16);
        Ok(())
    }

    /// Counts a transfer, unless it is a copy's and its original has had it.
    fn pass(
        &mut self,
        number: usize,
        transfer: &Transfer,
        batch: &mut Batch,
    ) -> Result<(), WaveformFault> {
        let sighting = transfer.sighting;
        if let Standing::Copy(copy) = &mut self.members[number].standing {
            if copy.confirms(&sighting) {
                return Ok(());
            }
            self.part(number, sighting.time, batch)?;
        }
        for place in (0..self.members[number].copies.len()).rev() {
            let other = self.members[number].copies[place];
            if let Standing::Copy(copy) = &mut self.members[other].standing
                && let Err(time) = copy.expect(sighting)
            {
                self.part(other, time, batch)?;
            }
        }
        let member = &mut self.members[number];
        let Standing::Counted(first) = member.standing else { return Ok(()) };
        member.seen += 1;
        member.lost += u64::from(transfer.event.is_none());
        if transfer.event.is_some() && transfer.bytes.is_none() {
            self.metrics = Metrics::Count;
        }
        transfer.push(first, self.metrics, batch);
        Ok(())
    }

    /// A copy turns out to be a bus of its own, whose transfers so far are gone.
    fn part(&mut self, number: usize, time: u64, batch: &mut Batch) -> Result<(), WaveformFault> {
        let Standing::Copy(copy) = &self.members[number].standing else { return Ok(()) };
        let (original, dropped) = (copy.original, copy.confirmed);
        self.members[original].copies.retain(|&other| other != number);
        let doubt = format!(
            "It carries the same transfers as {} until {}, and was taken for that bus: its first \
             {dropped} are lost. --prefix reads it alone.",
            self.members[original].place,
            self.timescale.tell(time)
        );
        let member = &mut self.members[number];
        member.doubts.push(doubt);
        (member.seen, member.lost) = (dropped, dropped);
        (0..dropped).for_each(|_| batch.push_lost());
        self.number(number)?;
        names::give(&mut self.members);
        Ok(())
    }

    fn conclude(&mut self, batch: &mut Batch) -> Result<(), WaveformFault> {
        self.has_concluded = true;
        for number in 0..self.members.len() {
            self.members[number].conclude();
            if let Standing::Copy(copy) = &self.members[number].standing
                && let Some(time) = copy.first_missed()
            {
                self.part(number, time, batch)?;
            }
        }
        self.check_any_is_read()?;
        for number in 0..self.members.len() {
            let member = &self.members[number];
            // An idle bus is only named in a note if no source is left for it.
            if member.sampler().is_some() && matches!(member.standing, Standing::New) {
                let _ = self.number(number);
            }
        }
        names::give(&mut self.members);
        Ok(())
    }
}
