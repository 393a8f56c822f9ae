//! The host's end, on a line that loses or gains a byte.

use std::io;
use std::time::Duration;

use hsc_analysis::measure_generated;
use hsc_host::transport::{ByteLink, UartBone};
use hsc_host::{Bus, Driver};
use hsc_regmap::{Monitors, Profile};

use super::soft::SoftBoard;
use super::{BAUD, assert_exact, board, line, small};

#[derive(Clone, Copy, Debug)]
enum Fault {
    Lose,
    /// These bytes come first.
    Stray(&'static [u8]),
    /// This byte and all later ones are lost.
    Cut,
}

/// Counts the bytes of both directions together, and harms the one at `position`.
struct Faulty<L> {
    link: L,
    fault: Fault,
    position: usize,
    passed: usize,
    arrived: std::collections::VecDeque<u8>,
}

impl<L> Faulty<L> {
    fn new(link: L, fault: Fault, position: usize) -> Self {
        Self { link, fault, position, passed: 0, arrived: Default::default() }
    }

    fn pass(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut result = Vec::new();
        for &byte in bytes {
            match self.fault {
                Fault::Cut if self.passed >= self.position => {}
                Fault::Lose if self.passed == self.position => {}
                Fault::Stray(stray) if self.passed == self.position => {
                    result.extend([stray, &[byte]].concat());
                }
                _ => result.push(byte),
            }
            self.passed += 1;
        }
        result
    }
}

impl<L: ByteLink> ByteLink for Faulty<L> {
    fn baud(&self) -> u32 {
        self.link.baud()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let bytes = self.pass(bytes);
        self.link.write(&bytes)
    }

    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let mut byte = [0];
        while self.arrived.is_empty() && self.link.read(&mut byte, timeout)? == 1 {
            self.arrived = self.pass(&byte).into();
        }
        io::Read::read(&mut self.arrived, bytes)
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.arrived.clear();
        self.link.discard_input()
    }
}

fn soft(monitors: Monitors) -> SoftBoard {
    SoftBoard::new(small(Profile::SOC, monitors))
}

/// Checks a whole measurement, and gives the bytes that it took.
fn session(link: Faulty<impl ByteLink>, events: u32, monitors: Monitors) -> usize {
    let (fault, position) = (link.fault, link.position);
    let mut bus = UartBone::new(link);
    bus.set_timeout(Duration::ZERO);
    let report = measure_generated(&mut Driver::probe(&mut bus).unwrap(), events);
    let report = report.unwrap_or_else(|error| panic!("{fault:?} at {position}: {error}"));
    assert_exact(&report, events as usize, monitors);
    bus.link_mut().passed
}

#[test]
fn a_byte_lost_anywhere_in_a_session_changes_no_count() {
    let run = |at| session(Faulty::new(soft(Monitors::Both), Fault::Lose, at), 400, Monitors::Both);
    let clean = run(usize::MAX);
    for position in 0..clean {
        assert!(run(position) > clean, "the loss of byte {position} went unnoticed");
    }
}

#[test]
fn a_stray_byte_anywhere_in_a_session_changes_no_count() {
    let monitors = Monitors::Dynamic;
    let run = |fault, at| session(Faulty::new(soft(monitors), fault, at), 400, monitors);
    for position in 0..run(Fault::Lose, usize::MAX) {
        for stray in [&[0], &[2], &[0xff]] {
            run(Fault::Stray(stray), position);
        }
    }
}

#[test]
fn the_gateware_recovers_from_lost_bytes_too() {
    let monitors = Monitors::Dynamic;
    let link = || line(board(small(Profile::CLASSIC, monitors)), BAUD);
    // In a read's request, in its reply, and in the address of the first write.
    for position in [13, 17, 135] {
        session(Faulty::new(link(), Fault::Lose, position), 40, monitors);
    }
}

#[test]
fn a_full_reply_from_the_wrong_address_is_not_believed() {
    // After the first fence, `02 01` makes a whole request out of the next four bytes.
    let mut bus = UartBone::new(Faulty::new(soft(Monitors::Dynamic), Fault::Stray(&[2, 1]), 10));
    let mut version = [0];
    bus.read(4, &mut version).unwrap();
    assert!(bus.link_mut().link.headers.contains(&(2, 1, 0x0201_0000)));
    assert_eq!(version, [1]);
}

#[test]
fn a_dead_line_is_an_error_that_says_what_to_check() {
    let bus = UartBone::new(Faulty::new(soft(Monitors::Dynamic), Fault::Cut, 0));
    let message = Driver::probe(bus).err().unwrap().to_string();
    assert!(message.contains("0 of 4 bytes") && message.contains("115200 baud"), "{message}");
}

#[test]
fn long_transfers_are_split_as_litex_s_bridge_needs() {
    let mut bus = UartBone::new(soft(Monitors::Dynamic));
    bus.read(0x1_0000, &mut [0; 300]).unwrap();
    bus.write(0x8000, &[0; 150]).unwrap();
    bus.link_mut().headers.retain(|&header| header != (2, 1, 0));
    let expected = [(2, 255, 0x4000), (2, 45, 0x40ff), (1, 142, 0x2000), (1, 8, 0x208e)];
    assert_eq!(bus.link_mut().headers, expected);
}
