//! Chooses how to read a bus, from the options and the evidence, and says what speaks against it.

use super::bus::{Bus, signal_option};
use super::clocks::clock_option;
use super::error::WaveformFault;
use super::evidence::{Polarity, Timescale};
use super::lane::Lane;
use super::options::{BusProtocol, WaveformOptions};
use super::protocol::Unclear;
use super::role::{RESET, SignalRole as Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub protocol: BusProtocol,
    pub polarity: Polarity,
}

/// What the user gave is never changed: evidence against it makes the result inexact.
pub struct Judge {
    pub bus: Bus,
    given_protocol: bool,
    given_clock: bool,
    given_reset: bool,
    timescale: Timescale,
    /// Where the evidence led away from the names.
    pub notes: Vec<String>,
    /// Why the result is not exact.
    pub doubts: Vec<String>,
}

impl Judge {
    pub fn new(bus: Bus, options: &WaveformOptions, timescale: Timescale) -> Self {
        Self {
            bus,
            timescale,
            given_protocol: options.bus.is_some(),
            given_clock: options.clock.is_some(),
            given_reset: options.signals.iter().any(|(role, _)| role.is(RESET)),
            notes: Vec::new(),
            doubts: Vec::new(),
        }
    }

    /// Keeps only the lane of the clock that the bus is read on.
    pub fn choose_clock(&mut self, lanes: &mut Vec<Lane>) {
        let better =
            (1..lanes.len()).filter(|&at| lanes[at].activity.fits_better_than(&lanes[0].activity));
        if let Some(best) = better.min_by_key(|&at| lanes[at].samples) {
            let [first, rival] = [0, best].map(|at| lanes[at].clock_path().unwrap_or_default());
            let evidence = format!("The bus moves with {rival}, not with {first}");
            if self.given_clock {
                self.doubts.push(format!("{evidence}: see {}.", clock_option(rival)));
            } else {
                self.notes.push(format!("{evidence}, which is nearer to it."));
                lanes.swap(0, best);
            }
        }
        lanes.truncate(1);
    }

    pub fn choose(&self, lane: &Lane, taken: Option<Reading>) -> Result<Reading, WaveformFault> {
        if let Some(clock) = lane.clock_path() {
            if lane.samples == 0 {
                let evidence = format!("the clock {clock} never rises");
                let options = ["--clock PATH", "--clock none, if each time step is a sample"];
                return Err(WaveformFault::unclear(evidence, &options));
            }
            if !self.given_clock && lane.activity.misses_requests() {
                let anyway = format!("{}, for a result that is not exact", clock_option(clock));
                return Err(WaveformFault::unclear(missed(lane), &["--clock PATH", &anyway]));
            }
        }
        let verdict = if self.given_reset { Some(Polarity::AsNamed) } else { lane.reset.verdict() };
        let polarity = (verdict.filter(|&shown| taken.is_none_or(|taken| taken.polarity == shown)))
            .ok_or_else(|| self.unclear_reset(lane))?;
        if self.given_protocol {
            return Ok(Reading { protocol: self.bus.protocol, polarity });
        }
        let rules = &lane.rules[polarity as usize];
        match rules.verdict(self.bus.protocol, taken.map(|taken| taken.protocol)) {
            Ok(protocol) => Ok(Reading { protocol, polarity }),
            Err(Unclear(evidence, options)) => Err(WaveformFault::unclear(evidence, &options)),
        }
    }

    /// Holds the reading against the whole waveform, of which it may have seen only the start.
    pub fn conclude(&mut self, lane: &Lane, reading: Reading) -> Result<(), WaveformFault> {
        let Reading { protocol, polarity } = self.choose(lane, Some(reading))?;
        if let Some((role, reset)) = self.bus.reset() {
            let other = if role == Role::Reset { Role::ResetN } else { Role::Reset };
            let evidence = format!("The bus is busy while {} is asserted as a {role}", reset.path);
            if polarity == Polarity::Opposite {
                self.notes.push(format!("{evidence}, so it is taken as a {other}."));
            } else if lane.reset.verdict() == Some(Polarity::Opposite) {
                self.doubts.push(format!("{evidence}: see {}.", signal_option(other, &reset.path)));
            }
        }
        let rules = &lane.rules[polarity as usize];
        self.notes
            .extend(rules.grounds(self.bus.protocol, protocol).filter(|_| !self.given_protocol));
        let doubts = [
            lane.activity.misses_requests().then(|| format!("Check --clock: {}.", missed(lane))),
            rules.doubt(protocol).map(|doubt| match rules.first_breach(protocol) {
                Some(time) => {
                    format!("{doubt} The first breach is at {}.", self.timescale.tell(time))
                }
                None => doubt,
            }),
            lane.has_hole.then(|| "Dumping stops and starts again amid the traffic.".to_owned()),
        ];
        self.doubts.extend(doubts.into_iter().flatten());
        lane.findings.describe(polarity, self.timescale, &mut self.notes, &mut self.doubts);
        Ok(())
    }

    fn unclear_reset(&self, lane: &Lane) -> WaveformFault {
        let (role, path) =
            self.bus.reset().map_or((Role::Reset, ""), |(role, one)| (role, &one.path));
        let [outside, inside] = lane.reset.handshakes;
        let evidence = format!(
            "cannot tell whether {path} resets the bus: {inside} clocks have a handshake while it \
             is asserted as a {role}, and {outside} while it is not"
        );
        let [high, low] = [Role::Reset, Role::ResetN].map(|role| signal_option(role, path));
        WaveformFault::unclear(evidence, &[&high, &low, "--signal reset=none"])
    }
}

fn missed(lane: &Lane) -> String {
    let (count, clock) = (lane.activity.missed, lane.clock_path().unwrap_or_default());
    format!("{count} requests come and go with no rising edge of {clock}")
}
