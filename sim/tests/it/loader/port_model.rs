//! The port model finds what it is there to find.

use std::time::Duration;

use hsc_host::loader::{Mode, Port, Slot};
use hsc_sim::board::{Breach, ConfigurationPort, Drive};

use super::{quick, stocked};

#[test]
fn it_catches_timing_that_is_planted_in_the_loader() {
    let with = |mode, plant: fn(&mut Port)| {
        let mut port = quick(mode);
        plant(&mut port);
        port
    };
    for (port, breach) in [
        (with(Mode::Serial, |port| port.pulse = Duration::from_nanos(300)), Breach::ShortPulse),
        (with(Mode::Spi, |port| port.pulse = Duration::from_nanos(90)), Breach::ShortPulse),
        (with(Mode::Byte, |port| port.settle /= 2), Breach::Early),
        (with(Mode::Spi, |port| port.settle /= 2), Breach::Early),
        (with(Mode::Serial, |port| port.half_period /= 2), Breach::TooFast),
    ] {
        let error = stocked(port.mode, 8).load(Slot::First, port).unwrap_err();
        assert_eq!(error.to_string(), breach.to_string(), "{port:?}");
    }
}

/// Sends one byte and ones to an iCE40 that wants 0xa5, with each step passed through `plant`.
fn by_hand(byte: u8, half_period: u64, plant: fn(&mut Drive)) -> Result<bool, Breach> {
    let mut port = ConfigurationPort::new(Mode::Spi);
    port.set_settle(Duration::ZERO);
    port.accept(&[0xa5]);
    let selected = Drive { select: true, ..Drive::default() };
    let bits = (0..8).rev().map(|bit| byte >> bit & 1).chain([1; 8]);
    let clocks = bits.flat_map(|data| [false, true].map(|clock| Drive { clock, data, ..selected }));
    for (step, mut drive) in
        (0..).zip([Drive { program: true, ..selected }].into_iter().chain(clocks))
    {
        plant(&mut drive);
        port.step(step * half_period, drive)?;
    }
    Ok(port.done())
}

#[test]
fn it_catches_any_wrong_bit_and_a_broken_handshake() {
    assert_eq!(by_hand(0xa5, 250_000, |_| {}), Ok(true));
    for bit in 0..8 {
        assert_eq!(by_hand(0xa5 ^ 1 << bit, 250_000, |_| {}), Ok(false));
    }
    assert_eq!(by_hand(0xa5, 501_000, |_| {}), Err(Breach::TooSlow));
    assert_eq!(by_hand(0xa5, 250_000, |drive| drive.select = false), Err(Breach::NotSlave));
    assert_eq!(
        by_hand(0xa5, 250_000, |drive| drive.data = drive.clock.into()),
        Err(Breach::Unstable)
    );
    assert_eq!(by_hand(0xa5, 250_000, |drive| drive.released = true), Err(Breach::StillAsleep));
}
