//! AHB, APB, Avalon, TileLink and OBI.

mod ahb;
mod apb;
mod avalon;
mod names;
mod obi;
mod tilelink;

use std::collections::BTreeMap;

use hsc_host::{Cost, Timing};
use proptest::prelude::*;

use super::{Reading, costs, found, vcd};

/// Each event with its costs.
fn transfers(reading: &Reading) -> Vec<String> {
    let both = reading.events.iter().zip(costs(reading));
    both.map(|(event, cost)| format!("{event}: {cost}")).collect()
}

/// The transfers of a waveform that has to be exact.
#[track_caller]
fn exact(text: &str) -> Vec<String> {
    let reading = found(text);
    assert!(!reading.facts.cut_short && reading.lost == 0, "{:?}", reading.facts.notes);
    transfers(&reading)
}

/// `clock` is the number, from 0, of the one whose values break the protocol.
#[track_caller]
fn assert_breach(signals: &str, clocks: &[&str], clock: u64, what: &str) {
    let (reading, time) = (found(vcd(signals, clocks)), 10 * clock + 15);
    assert!(reading.facts.cut_short, "{:?}", reading.facts.notes);
    reading.assert_notes(&format!("first breaks its protocol at {time}0 ns (#{time}): {what}"));
}

/// Legal traffic, laid out transfer by transfer, and what it comes to.
#[derive(Default)]
struct Schedule {
    /// What each clock sets. Every other signal has its idle value.
    clocks: Vec<BTreeMap<&'static str, u64>>,
    /// Each event with the clock in which it is counted. No two have the same address.
    expected: Vec<(usize, String, Cost)>,
}

impl Schedule {
    fn set(&mut self, clocks: impl IntoIterator<Item = usize>, values: &[(&'static str, u64)]) {
        for clock in clocks {
            self.clocks.resize(self.clocks.len().max(clock + 1), BTreeMap::new());
            self.clocks[clock].extend(values.iter().copied());
        }
    }

    /// A new address.
    fn address(&self) -> u64 {
        0x1000 * (self.expected.len() as u64 + 1)
    }

    /// The transfer at that address, with the clocks of its offer, taking, counting and end.
    fn expect(&mut self, kind: char, source: u64, bytes: u32, clocks: [usize; 4]) {
        let [offered, taken, counted, end] = clocks;
        let timing = Timing::new((end - offered) as u32, (taken - offered) as u32);
        let event = format!("{kind} {:#x} from {source}", self.address());
        self.expected.push((counted, event, Cost::new(bytes, Some(timing))));
    }

    /// Signals are 0 unless a clock sets them.
    fn vcd(&self, signals: &str, clocks: std::ops::Range<usize>) -> String {
        let names = || signals.split_whitespace().filter_map(|signal| signal.split(':').next());
        let text = |clock: usize| -> String {
            let value = |name| self.clocks.get(clock).and_then(|it| it.get(name)).unwrap_or(&0);
            names().map(|name| format!("{name}={:b} ", value(name))).collect()
        };
        let clocks: Vec<_> = clocks.map(text).collect();
        vcd(signals, &clocks.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The whole gives just what is expected. A part, cut anywhere, is exact and has each transfer
    /// that lies within it. With `is_sure`, no latency of those is wrong either.
    fn check(mut self, signals: &str, random: &mut fastrand::Rng, is_sure: bool) {
        self.expected.sort_by_key(|(counted, ..)| *counted);
        let length = self.clocks.len() + 1;
        let whole = found(self.vcd(signals, 0..length));
        assert!(!whole.facts.cut_short, "{:?}", whole.facts.notes);
        let expected = self.expected.iter().map(|(_, event, cost)| (event.clone(), *cost));
        assert_eq!(
            Vec::from_iter(whole.events.into_iter().zip(whole.costs)),
            Vec::from_iter(expected)
        );

        let start = random.usize(..length);
        let window = start..random.usize(start + 1..=length);
        let text = self.vcd(signals, window.clone());
        // The first edge samples nothing yet, so the part begins after it.
        let (header, rest) =
            (&text[..text.find("#0\n").unwrap()], &text[text.find("#5\n").unwrap()..]);
        let part = found([header, rest].concat());
        assert!(!part.facts.cut_short, "{window:?}: {:?}", part.facts.notes);
        for (counted, event, cost) in &self.expected {
            let got = part.events.iter().zip(&part.costs).filter(|(it, _)| *it == event);
            let got: Vec<_> = got.map(|(_, cost)| *cost).collect();
            assert!(
                got.len() == 1 || got.is_empty() && !window.contains(counted),
                "{event} in {window:?}"
            );
            let timing = got.first().and_then(|cost| cost.timing);
            assert!(!is_sure || timing.is_none() || timing == cost.timing, "{event} in {window:?}");
        }
    }
}

/// Mostly none, so that transfers meet.
fn pause(random: &mut fastrand::Rng) -> usize {
    random.usize(..6).saturating_sub(2)
}

proptest! {
    #[test]
    fn any_levels_at_all_are_read_or_refused(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for signals in [ahb::SIGNALS, apb::SIGNALS, avalon::SIGNALS, obi::SIGNALS, tilelink::SIGNALS] {
            let signals = format!("{signals} rst");
            let mut clock = || -> String {
                let change = |signal: &str| {
                    let (name, width) = signal.split_once(':').unwrap_or((signal, "1"));
                    let value = random.u64(..1 << width.parse::<u32>().unwrap().min(4));
                    match random.u8(..40) {
                        0 => format!("{name}=x "),
                        1..20 if name != "rst" => format!("{name}={value:b} "),
                        20 => format!("{name}={value:b} "),
                        _ => String::new(),
                    }
                };
                signals.split_whitespace().map(change).collect()
            };
            let clocks: Vec<_> = (0..100).map(|_| clock()).collect();
            let text = vcd(&signals, &clocks.iter().map(String::as_str).collect::<Vec<_>>());
            match super::read(text, &Default::default()) {
                Ok(reading) => prop_assert!(reading.events.len() as u64 + reading.lost <= 200),
                Err(message) => prop_assert!(message.contains("resets the bus"), "{message}"),
            }
        }
    }
}
