//! Turns a bus's samples into events.
//!
//! A pipe cannot be read twice, so the first transfers are held back until the evidence has chosen
//! a reading. The rest of the waveform is then checked against that choice. Events keep the order of
//! their requests, so later ones are held back too while a transfer is in flight.

use hsc_host::{Batch, ByteAddress, Event, SourceFacts};

use super::address::Addresses;
use super::bus::Bus;
use super::clocks::{Timing, own_name};
use super::costs::Costs;
use super::dump::Placed;
use super::error::WaveformFault;
use super::evidence::{Edge, Timescale};
use super::lane::Lane;
use super::nets::{Change, Nets};
use super::options::WaveformOptions;
use super::probes::{Probes, check_width};
use super::protocol::Offer;
use super::reading::{Judge, Reading};
use super::sources::Sources;
use super::steps::Steps;

const HELD_OFFERS: usize = 1 << 16;

/// The clock that LiteScope adds to a capture. It is 1 and then 0 for each sample, so no rising
/// edge follows the last.
const LITESCOPE_CLOCK: &str = "scope_clk";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Reading,
    Ended,
    Concluded,
}

pub struct Sampler {
    probes: Probes,
    /// One for each clock that may be the bus's, the likeliest first.
    lanes: Vec<Lane>,
    steps: Option<Steps>,
    judge: Judge,
    reading: Option<Reading>,
    addresses: Addresses,
    costs: Costs,
    sources: Sources,
    progress: Progress,
    /// The time and the line of the last instant.
    now: (u64, Option<u64>),
    has_begun: bool,
    /// A burst that the end cuts short has been counted.
    has_flushed: bool,
    transfers: u64,
    lost: u64,
    in_reset: u64,
}

impl Sampler {
    pub fn new(
        bus: Bus,
        timing: Timing,
        options: &WaveformOptions,
        timescale: Timescale,
        nets: &mut Nets,
    ) -> Result<Self, WaveformFault> {
        timing.clock().map(|clock| check_width(clock, "a clock", 1)).transpose()?;
        let gauges = bus.gauges();
        let probes = Probes::new(&bus, &gauges, options.merge_sources, nets)?;
        let (clocks, steps) = match timing {
            Timing::Clocks(clocks) => (
                clocks.into_iter().map(|clock| Some((nets.watch(&clock), clock.path))).collect(),
                None,
            ),
            Timing::Steps => (vec![None], Some(Steps::new(None, nets))),
            Timing::PerhapsSteps(suspects) => (vec![None], Some(Steps::new(Some(suspects), nets))),
        };
        Ok(Self {
            probes,
            lanes: clocks.into_iter().map(|clock| Lane::new(&bus, &gauges, clock)).collect(),
            steps,
            addresses: Addresses::new(&bus, options.address_unit),
            costs: Costs::new(gauges),
            sources: Sources::new(&bus, options)?,
            judge: Judge::new(bus, options, timescale),
            reading: None,
            progress: Progress::Reading,
            now: (0, None),
            has_begun: false,
            has_flushed: false,
            transfers: 0,
            lost: 0,
            in_reset: 0,
        })
    }

    /// Takes one instant of the waveform.
    pub fn observe(&mut self, nets: &Nets, time: u64, line: Option<u64>) {
        // A damaged FST's times may fall from one block to the next.
        let time = time.max(self.now.0);
        self.now = (time, line);
        if !self.has_begun && nets.change(nets.count()) != Change::None {
            self.has_begun = true;
            // Only a simulator's dump from time 0 shows all that the bus has ever done.
            let is_capture =
                |path: Option<&str>| path.is_none_or(|it| own_name(it) == LITESCOPE_CLOCK);
            let late =
                self.lanes.iter_mut().filter(|lane| time > 0 || is_capture(lane.clock_path()));
            late.for_each(Lane::join_late);
        }
        if nets.resumed {
            self.lanes.iter_mut().for_each(|lane| lane.interrupt(time));
        }
        let change = self.probes.change(nets);
        if let Some(steps) = &mut self.steps {
            return steps.push(self.probes.sample(time, line, |net| nets.after(net)), change, nets);
        }
        let requests =
            (change != Change::None).then(|| self.probes.requests(|net| nets.after(net)));
        for lane in &mut self.lanes {
            let Some((clock, _)) = &lane.clock else { continue };
            let level = nets.after(clock);
            let edge = match (nets.before(clock), level) {
                (Some(0), Some(1)) => Edge::Rising,
                (Some(1), Some(0)) => Edge::Falling,
                _ => Edge::None,
            };
            lane.starts_high = lane.starts_high.or(level.map(|level| level == 1));
            lane.activity.observe(time, edge, change, requests);
            if edge == Edge::Rising {
                lane.take(&self.probes.sample(time, line, |net| nets.before(net)));
            }
        }
    }

    pub fn end(&mut self, nets: &Nets) {
        self.progress = Progress::Ended;
        let (time, line) = self.now;
        for lane in &mut self.lanes {
            let Some((clock, path)) = &lane.clock else { continue };
            let is_capture = own_name(path) == LITESCOPE_CLOCK && lane.starts_high == Some(true);
            if is_capture && nets.after(clock) == Some(0) {
                let time = time.saturating_add(1);
                lane.take(&self.probes.sample(time, line, |net| nets.after(net)));
            }
        }
    }

    pub fn has_ended(&self) -> bool {
        self.progress != Progress::Reading
    }

    /// Does a part of what needs no more of the waveform, and tells whether there was any.
    #[inline]
    pub fn work(&mut self, batch: &mut Batch) -> Result<bool, Placed> {
        let may_wait =
            self.progress != Progress::Concluded && self.lanes[0].offers.len() < HELD_OFFERS;
        if let Some(reading) = self.reading
            && let Some((offer, timing)) = self.lanes[0].pop(may_wait)
        {
            self.emit(&offer, timing, reading, batch).map_err(|fault| (offer.line, fault))?;
            return Ok(true);
        }
        if self.reading.is_some() && self.steps.is_none() && !self.has_ended() {
            return Ok(false);
        }
        self.weigh().map_err(|fault| (None, fault))
    }

    fn weigh(&mut self) -> Result<bool, WaveformFault> {
        let has_ended = self.has_ended();
        let is_full = self.lanes.iter().any(|lane| lane.offers.len() >= HELD_OFFERS);
        if !is_full
            && let Some(steps) = &mut self.steps
            && let Some(sample) = steps.pop(has_ended, self.judge.bus.protocol.row())?
        {
            self.lanes[0].take_at(&sample, sample.time / steps.step.unwrap_or(1));
            return Ok(true);
        }
        match self.reading {
            _ if has_ended
                && !self.has_flushed
                && self.steps.as_ref().is_none_or(Steps::is_empty) =>
            {
                self.has_flushed = true;
                self.lanes.iter_mut().for_each(|lane| lane.restart(self.now.0));
            }
            None if is_full || has_ended => {
                self.judge.choose_clock(&mut self.lanes);
                let reading = *self.reading.insert(self.judge.choose(&self.lanes[0], None)?);
                self.lanes[0].stopwatches.retain(|it| it.protocol == reading.protocol);
                self.addresses.settle(self.lanes[0].follower.strides());
            }
            Some(reading) if self.progress == Progress::Ended => {
                self.judge.conclude(&self.lanes[0], reading)?;
                self.addresses.settle(self.lanes[0].follower.strides());
                self.progress = Progress::Concluded;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn emit(
        &mut self,
        offer: &Offer,
        timing: Option<hsc_host::Timing>,
        reading: Reading,
        batch: &mut Batch,
    ) -> Result<(), WaveformFault> {
        if offer.except == Some(reading.protocol) {
            return Ok(());
        }
        if reading.polarity.holds(offer.reset) {
            self.in_reset += 1;
            return Ok(());
        }
        self.transfers += 1;
        batch.set_time(offer.time);
        let id = self.sources.of(offer.id);
        let (Some(address), Some(id), Some(kind)) = (offer.address, id, offer.transaction) else {
            self.lost += 1;
            batch.push_lost();
            return Ok(());
        };
        let address = ByteAddress::new(self.addresses.bytes(offer.address_role, address)?);
        let source = self.sources.check(id)?;
        batch.push(
            Event::new(source, 0, address.to_word(), kind),
            offer.line.unwrap_or(self.transfers),
        );
        let bytes = offer.bytes.or_else(|| self.lanes[0].follower.usual_bytes());
        self.costs.push(bytes, timing, batch);
        Ok(())
    }

    /// Says which bus was taken and how, and whether anything speaks against that.
    pub fn describe(&self, facts: &mut SourceFacts) {
        facts.tells_sources_apart = Some(self.sources.are_told_apart());
        let Self { transfers, lost, in_reset, judge, addresses, .. } = self;
        let (bus, lane) = (&judge.bus, &self.lanes[0]);
        let protocol = self.reading.map_or(bus.protocol, |reading| reading.protocol);
        let timing = match (lane.clock_path(), self.steps.as_ref().and_then(|steps| steps.step)) {
            (Some(clock), _) => format!("on the clock {clock}"),
            (None, Some(step @ 2..)) => {
                format!("with no clock: there is a sample every {step} ticks")
            }
            (None, _) => "with no clock: each tick is a sample".to_owned(),
        };
        let notes = &mut facts.notes;
        notes.push(format!("The bus is {} at {}, {timing}.", protocol.name(), bus.place()));
        notes.extend(bus.remarks(protocol).chain(self.sources.note()));
        notes.extend(judge.notes.iter().chain(&addresses.notes).chain(&judge.doubts).cloned());
        facts.cut_short |= !judge.doubts.is_empty() || addresses.are_assumed && *transfers > 0;

        let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
        let is_idle = self.has_ended() && *transfers == 0;
        note(is_idle, format!("No transfer was seen in {} clocks.", lane.samples));
        note(*lost > 0, format!("Transfers lost to an unknown address, id or WE: {lost}."));
        let reset = bus.reset().map_or("", |(_, reset)| &reset.path);
        note(
            *in_reset > 0,
            format!(
                "Handshakes left out while {reset} held the bus in reset: {in_reset}; \
                 --signal reset=none counts them."
            ),
        );
        let rules = &lane.rules[self.reading.map_or(0, |reading| reading.polarity as usize)];
        rules.note(protocol).into_iter().for_each(|text| note(true, text));
        note(
            addresses.unaligned > 0,
            format!(
                "{} of {transfers} addresses are not on a word boundary, \
                 so this bus may count words: see --address-unit.",
                addresses.unaligned
            ),
        );
        self.costs.describe(lane.stopwatches.first(), self.has_ended(), facts);
    }
}
