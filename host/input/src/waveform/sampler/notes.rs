//! What a sampler has to say of its bus.

use hsc_host::SourceFacts;

use super::Sampler;
use crate::waveform::options::BusProtocol;

impl Sampler {
    pub fn protocol(&self) -> BusProtocol {
        self.reading.map_or(self.bus().protocol, |reading| reading.protocol)
    }

    pub fn clock_path(&self) -> Option<&str> {
        self.lanes[0].clock_path()
    }

    /// Such as `axi at tb.m_*, on the clock tb.clk`.
    pub fn headline(&self) -> String {
        let timing = match (self.clock_path(), self.steps.as_ref().and_then(|steps| steps.step)) {
            (Some(clock), _) => format!("on the clock {clock}"),
            (None, Some(step @ 2..)) => {
                format!("with no clock: there is a sample every {step} ticks")
            }
            (None, _) => "with no clock: each tick is a sample".to_owned(),
        };
        format!("{} at {}, {timing}", self.protocol().name(), self.bus().place())
    }

    /// Says how the bus was read, and whether anything speaks against that.
    pub fn describe(&self, facts: &mut SourceFacts) {
        facts.tells_sources_apart = Some(self.sources.are_told_apart());
        let Self { transfers, lost, in_reset, judge, addresses, .. } = self;
        let (bus, lane, protocol) = (&judge.bus, &self.lanes[0], self.protocol());
        let notes = &mut facts.notes;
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
        let cut = lane.cut_by_reset;
        note(cut > 0, format!("Write bursts left out since {reset} cut them short: {cut}."));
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
