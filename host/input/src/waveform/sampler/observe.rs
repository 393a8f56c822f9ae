//! What a sampler does at each instant.

use super::{HELD_OFFERS, Progress, Sampler};
use crate::waveform::evidence::Edge;
use crate::waveform::lane::Lane;
use crate::waveform::nets::{Change, Nets};
use crate::waveform::sample::Sample;

impl Sampler {
    /// Takes one instant of the waveform, and tells whether that may have given it [work](Self::work).
    /// It must get every instant that sets one of its pieces.
    #[inline(always)]
    pub fn observe(&mut self, nets: &Nets, time: u64, line: Option<u64>) -> bool {
        let mut may_have_work = !self.has_begun || nets.resumed;
        if may_have_work {
            self.begin(nets, time);
        }
        (self.sample.time, self.sample.line) = (time, line);
        for lane in &mut self.lanes {
            let Some((clock, _)) = &lane.clock else { continue };
            lane.edge = match nets.edges(clock) {
                [true, _] => Edge::Rising,
                [_, true] => Edge::Falling,
                _ => Edge::None,
            };
            if lane.starts_high.is_none() {
                lane.starts_high = nets.after(clock).map(|level| level == 1);
            }
            if lane.edge == Edge::Rising {
                lane.activity.rise(time);
                lane.take(&self.sample);
                may_have_work |= lane.offers.len() >= HELD_OFFERS
                    || self.reading.is_some() && lane.has_finished_offer();
            }
        }
        let change = self.probes.update(&mut self.sample, nets);
        debug_assert!(
            self.sample == Sample { time, line, ..self.probes.sample(|it| nets.after(it)) }
        );
        if let Some(steps) = &mut self.steps {
            steps.push(self.sample, change, nets);
            return true;
        }
        if change != Change::None {
            for lane in &mut self.lanes {
                lane.activity.observe(time, lane.edge, change, &self.sample.requests);
            }
        }
        may_have_work
    }

    /// The wire of the only clock, once an instant that just takes it low makes no difference.
    #[inline(always)]
    pub fn lone_clock(&self) -> Option<u64> {
        match &self.lanes[..] {
            // LiteScope's last sample has the line of the last instant.
            [Lane { clock: Some((clock, _)), starts_high: Some(_), is_litescope: false, .. }]
                if self.has_begun =>
            {
                clock.wire
            }
            _ => None,
        }
    }

    /// For the instants up to the first change, and those at which dumping starts again.
    #[cold]
    fn begin(&mut self, nets: &Nets, time: u64) {
        if !std::mem::replace(&mut self.has_sample, true) || nets.resumed {
            self.sample = self.probes.sample(|net| nets.before(net));
        }
        if !self.has_begun && nets.any_changed(self.slots.clone()) {
            self.has_begun = true;
            // Only a simulator's dump from time 0 shows all that the bus has ever done.
            let is_late = |lane: &&mut Lane| time > 0 || lane.clock.is_none() || lane.is_litescope;
            self.lanes.iter_mut().filter(is_late).for_each(Lane::join_late);
        }
        if nets.resumed {
            self.lanes.iter_mut().for_each(|lane| lane.interrupt(time));
        }
    }

    pub fn end(&mut self, nets: &Nets, time: u64) {
        (self.progress, self.sample.time) = (Progress::Ended, time);
        for lane in &mut self.lanes {
            let Some((clock, _)) = &lane.clock else { continue };
            let is_capture = lane.is_litescope && lane.starts_high == Some(true);
            if is_capture && nets.after(clock) == Some(0) {
                lane.take(&Sample { time: time.saturating_add(1), ..self.sample });
            }
        }
    }
}
