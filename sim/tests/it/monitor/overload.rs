//! A source that does not wait.

use hsc_host::{Event, WordAddress};
use hsc_regmap::{Build, Profile};

use super::{gateware, sum, tiny};
use crate::dynamic::script::{pages, read, write};

#[test]
fn what_overruns_a_ring_and_a_fifo_of_four_is_lost_and_says_so() {
    for &profile in Profile::ALL {
        let mut driver = gateware(tiny(profile));
        let mut records = Vec::new();
        driver.configure(pages(""), &mut records).unwrap();
        driver.bus_mut().set_traffic((0..100).map(|page| Some(read(page))));
        driver.bus_mut().idle(120).unwrap();
        driver.drain(&mut records).unwrap();
        driver.flush(&mut records).unwrap();

        let totals = driver.totals().unwrap();
        assert_eq!((totals.seen, totals.counted + totals.lost), (100, 100), "{profile}");
        assert!(totals.lost > 0 && !totals.is_exact());
        assert_eq!(sum(&records), totals.counted);
    }
}

#[test]
fn a_flush_and_a_disable_succeed_under_sustained_traffic() {
    for profile in [Profile::CLASSIC, Profile::SOC] {
        let mut driver = gateware(tiny(profile));
        let mut records = Vec::new();
        driver.configure(pages("read"), &mut records).unwrap();
        let event = |page| Some(if page % 3 == 0 { write(page) } else { read(page) });
        driver.bus_mut().set_traffic((0..).map(event));
        driver.bus_mut().idle(100).unwrap();
        driver.flush(&mut records).unwrap();
        driver.disable(&mut records).unwrap();
        driver.flush(&mut records).unwrap();

        let totals = driver.totals().unwrap();
        assert!(totals.counted > 0 && totals.filtered > 0 && totals.lost > 0, "{totals}");
        assert_eq!(sum(&records), totals.counted);
        driver.bus_mut().idle(50).unwrap();
        assert_eq!(driver.totals().unwrap(), totals, "a disabled monitor's totals stand still");
    }
}

#[test]
fn the_fifo_outlasts_a_flush_at_the_core_s_full_rate() {
    for (profile, clocks_each) in [(Profile::CLASSIC, 4), (Profile::SOC, 1), (Profile::WIDE, 1)] {
        let mut driver = gateware(Build::new(profile));
        let mut records = Vec::new();
        driver.configure(pages(""), &mut records).unwrap();
        let ranges = profile.entries as u64;
        let event = move |clock: u64| {
            clock.is_multiple_of(clocks_each).then(|| read(clock / clocks_each % ranges))
        };
        driver.bus_mut().set_traffic((0..).map(event));
        driver.bus_mut().idle(100).unwrap();
        driver.flush(&mut records).unwrap();
        assert_eq!(records.len(), profile.entries);
        assert_eq!(driver.totals().unwrap().lost, 0, "{profile}");
    }
}

#[test]
fn an_event_too_wide_for_the_profile_is_lost_and_not_aliased() {
    let mut driver = gateware(Build::new(Profile::CLASSIC));
    let mut records = Vec::new();
    driver.configure(pages(""), &mut records).unwrap();
    let events = [
        read(0),
        Event { src: 33, ..read(0) },
        Event { dst: 130, ..read(0) },
        Event { address: WordAddress::new(1 << 28), ..read(0) },
        Event { address: WordAddress::new(1 << 61), ..read(0) },
    ];
    driver.bus_mut().set_traffic(events.map(Some).into_iter());
    driver.flush(&mut records).unwrap();
    let totals = driver.totals().unwrap();
    assert_eq!((totals.counted, totals.lost, sum(&records)), (1, 4, 1));
}

#[test]
fn a_total_read_while_it_crosses_two_to_the_32_does_not_tear() {
    // A snapshot takes about 80 clocks, so these put the carry in every part of one.
    for short in (150..240).step_by(9) {
        let mut build = Build::new(Profile::SOC);
        build.totals_start = (1 << 32) - short;
        let mut driver = gateware(build);
        driver.configure(pages(""), &mut Vec::new()).unwrap();
        driver.bus_mut().set_traffic(std::iter::repeat(Some(read(0))));
        let seen: Vec<_> = (0..6).map(|_| driver.totals().unwrap().seen).collect();
        assert!(seen[0] < 1 << 32 && seen[5] > 1 << 32, "{seen:x?}");
        let step = seen[1] - seen[0];
        assert!(seen.windows(2).all(|pair| pair[1] - pair[0] == step), "{seen:x?}");
    }
}
