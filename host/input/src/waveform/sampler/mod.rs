//! Turns a bus's samples into events.
//!
//! A pipe cannot be read twice, so the first transfers are held back until the evidence has chosen
//! a reading. The rest of the waveform is then checked against that choice. Events keep the order of
//! their requests, so later ones are held back too while a transfer is in flight.

mod notes;
mod observe;
mod transfer;

use std::ops::Range;

use hsc_host::{Batch, ByteAddress, Event};
use hsc_regmap::Metrics;
pub use transfer::{Sighting, Transfer};

use super::address::Addresses;
use super::bus::Bus;
use super::clocks::Timing;
use super::costs::Costs;
use super::error::{Placed, WaveformFault};
use super::evidence::Timescale;
use super::lane::Lane;
use super::nets::Nets;
use super::options::WaveformOptions;
use super::probes::{Probes, check_width};
use super::protocol::Offer;
use super::reading::{Judge, Reading};
use super::sample::Sample;
use super::sources::Sources;
use super::steps::Steps;

const HELD_OFFERS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Reading,
    Ended,
    Concluded,
}

pub struct Sampler {
    probes: Probes,
    /// The bus after the last instant, with that instant's time and line.
    sample: Sample,
    has_sample: bool,
    /// One for each clock that may be the bus's, the likeliest first.
    lanes: Vec<Lane>,
    steps: Option<Steps>,
    judge: Judge,
    reading: Option<Reading>,
    addresses: Addresses,
    costs: Costs,
    sources: Sources,
    progress: Progress,
    /// The watched pieces that it follows.
    slots: Range<usize>,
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
        let (gauges, first) = (bus.gauges(), nets.count());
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
            sample: Sample::default(),
            has_sample: false,
            lanes: clocks.into_iter().map(|clock| Lane::new(&bus, &gauges, clock)).collect(),
            steps,
            addresses: Addresses::new(&bus, options.address_unit),
            costs: Costs::new(gauges),
            sources: Sources::new(&bus, options)?,
            judge: Judge::new(bus, options, timescale),
            reading: None,
            progress: Progress::Reading,
            slots: first..nets.count(),
            has_begun: false,
            has_flushed: false,
            transfers: 0,
            lost: 0,
            in_reset: 0,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.progress != Progress::Reading
    }

    pub fn bus(&self) -> &Bus {
        &self.judge.bus
    }

    pub fn metrics(&self) -> Metrics {
        self.costs.metrics
    }

    /// Whether it has no clock, and so needs every instant.
    pub fn counts_steps(&self) -> bool {
        self.steps.is_some()
    }

    /// The requests and samples that it keeps.
    pub fn held(&self) -> usize {
        let offers = self.lanes.iter().map(|lane| lane.offers.len());
        offers.sum::<usize>() + self.steps.as_ref().map_or(0, Steps::held)
    }

    /// The earliest time that one of those may give a transfer.
    pub fn front(&self) -> Option<u64> {
        let offers = self.lanes.iter().filter_map(|lane| Some(lane.offers.front()?.time));
        offers.min().or_else(|| self.steps.as_ref()?.front())
    }

    pub fn has_offers(&self) -> bool {
        self.lanes.iter().any(|lane| !lane.offers.is_empty())
    }

    fn is_full(&self) -> bool {
        self.lanes.iter().any(|lane| lane.offers.len() >= HELD_OFFERS)
    }

    /// Whether to wait for more of the waveform would be of no use, or take too much memory.
    pub fn is_due(&self) -> bool {
        self.has_flushed || self.is_full()
    }

    /// As the only bus: does a part of what needs no more of the waveform, and tells whether there
    /// was any.
    #[inline]
    pub fn work(&mut self, batch: &mut Batch) -> Result<bool, Placed> {
        if self.reading.is_some() {
            if !self.lanes[0].offers.is_empty()
                && let Some(transfer) = self.pop(!self.is_due())?
            {
                transfer.inspect(|it| it.push(0, self.costs.metrics, batch));
                return Ok(true);
            }
            if self.steps.is_none() && !self.has_ended() {
                return Ok(false);
            }
        }
        self.weigh().map_err(|fault| (None, fault))
    }

    fn weigh(&mut self) -> Result<bool, WaveformFault> {
        if self.feed()? {
            return Ok(true);
        }
        match self.reading {
            None if self.is_due() => self.choose()?,
            Some(_) if self.progress == Progress::Ended => self.conclude()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes a time step that waits, or the burst that the end cuts short. Tells whether it did.
    pub fn feed(&mut self) -> Result<bool, WaveformFault> {
        let has_ended = self.has_ended();
        if self.steps.is_some() && self.is_full() {
            return Ok(false);
        }
        if let Some(steps) = &mut self.steps
            && let Some(sample) = steps.pop(has_ended, self.judge.bus.protocol.row())?
        {
            self.lanes[0].take_at(&sample, sample.time / steps.step.unwrap_or(1));
            return Ok(true);
        }
        let flushes = has_ended && !std::mem::replace(&mut self.has_flushed, true);
        if flushes {
            self.lanes.iter_mut().for_each(|lane| lane.restart(self.sample.time));
        }
        Ok(flushes)
    }

    /// Settles the reading on the evidence so far, unless that has been done.
    pub fn choose(&mut self) -> Result<(), WaveformFault> {
        if self.reading.is_none() {
            self.judge.choose_clock(&mut self.lanes);
            let reading = *self.reading.insert(self.judge.choose(&self.lanes[0], None)?);
            self.lanes[0].stopwatches.retain(|it| it.protocol == reading.protocol);
            self.addresses.settle(self.lanes[0].follower.strides());
        }
        Ok(())
    }

    /// Holds the reading against the whole waveform.
    pub fn conclude(&mut self) -> Result<(), WaveformFault> {
        self.progress = Progress::Concluded;
        self.addresses.settle(self.lanes[0].follower.strides());
        self.reading.map_or(Ok(()), |reading| self.judge.conclude(&self.lanes[0], reading))
    }

    /// The transfers that it holds under the chosen reading.
    pub fn preview(&self) -> impl Iterator<Item = Sighting> {
        let counts = |offer: &&Offer| {
            self.reading.is_some_and(|it| {
                offer.except != Some(it.protocol) && !it.polarity.holds(offer.reset)
            })
        };
        self.lanes[0].offers.iter().filter(counts).map(Sighting::of)
    }

    /// Takes out the first request, unless it is in flight and the caller `may_wait`. It may turn
    /// out to be no transfer.
    #[inline(always)]
    pub fn pop(&mut self, may_wait: bool) -> Result<Option<Option<Transfer>>, Placed> {
        let Some(reading) = self.reading else { return Ok(None) };
        let Some((offer, timing)) = self.lanes[0].pop(may_wait) else { return Ok(None) };
        if offer.except == Some(reading.protocol) {
            return Ok(Some(None));
        }
        if reading.polarity.holds(offer.reset) {
            self.in_reset += 1;
            return Ok(Some(None));
        }
        self.transfers += 1;
        let event = self.event(&offer).map_err(|fault| (offer.line, fault))?;
        self.lost += u64::from(event.is_none());
        let bytes = offer.bytes.or_else(|| self.lanes[0].follower.usual_bytes());
        let bytes = event.and_then(|_| self.costs.take(bytes, timing));
        let line = offer.line.unwrap_or(self.transfers);
        Ok(Some(Some(Transfer { sighting: Sighting::of(&offer), line, event, bytes, timing })))
    }

    #[inline(always)]
    fn event(&mut self, offer: &Offer) -> Result<Option<Event>, WaveformFault> {
        let id = self.sources.of(offer.id);
        let (Some(address), Some(id), Some(kind)) = (offer.address, id, offer.transaction) else {
            return Ok(None);
        };
        let address = ByteAddress::new(self.addresses.bytes(offer.address_role, address)?);
        Ok(Some(Event::new(self.sources.check(id)?, 0, address.to_word(), kind)))
    }
}
