//! The host's end, on a line that loses, gains or changes a byte.

use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use hsc_analysis::measure_generated;
use hsc_host::transport::{ByteLink, UartBone};
use hsc_host::{Bus, Driver};
use hsc_regmap::uart::{WRITE, WRITE_CHECKED};
use hsc_regmap::{Monitors, Profile};

use super::soft::SoftBoard;
use super::{BAUD, assert_exact, board, line, small};

#[derive(Clone, Copy, Debug)]
enum Fault {
    Lose,
    Repeat,
    /// The bit with this number is inverted.
    Flip(u8),
    /// This byte is damaged, and so are later ones at this distance.
    FlipEvery(usize),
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
    /// The positions of the requests that write.
    writes: Vec<Range<usize>>,
    arrived: std::collections::VecDeque<u8>,
}

impl<L> Faulty<L> {
    fn new(link: L, fault: Fault, position: usize) -> Self {
        Self { link, fault, position, passed: 0, writes: Vec::new(), arrived: Default::default() }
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
                Fault::Repeat if self.passed == self.position => result.extend([byte; 2]),
                Fault::Flip(bit) if self.passed == self.position => result.push(byte ^ 1 << bit),
                Fault::FlipEvery(distance)
                    if self.passed >= self.position
                        && (self.passed - self.position).is_multiple_of(distance) =>
                {
                    result.push(byte ^ 1 << (self.passed / distance % 8));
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
        if matches!(bytes[0], WRITE | WRITE_CHECKED) {
            self.writes.push(self.passed..self.passed + bytes.len());
        }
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

fn soft(monitors: Monitors, has_checksum: bool) -> SoftBoard {
    SoftBoard::new(small(Profile::SOC, monitors), has_checksum)
}

/// Checks a whole measurement, and gives its traffic, or says why it failed.
fn try_session<L: ByteLink>(
    link: Faulty<L>,
    events: u32,
    monitors: Monitors,
) -> Result<Traffic, String> {
    let place = format!("{:?} at {}", link.fault, link.position);
    let mut bus = UartBone::new(link);
    bus.set_timeout(Duration::ZERO);
    let report = measure_generated(&mut Driver::probe(&mut bus).expect(&place), events);
    let report = report.map_err(|error| format!("{place}: {error}"))?;
    let check = AssertUnwindSafe(|| assert_exact(&report, events as usize, monitors));
    assert!(catch_unwind(check).is_ok(), "{place}");
    Ok(Traffic { passed: bus.link_mut().passed, writes: bus.link_mut().writes.clone() })
}

struct Traffic {
    passed: usize,
    writes: Vec<Range<usize>>,
}

/// The errors of the sessions that failed, with the faults that each byte is given in turn.
///
/// `faults` gets the byte's position, and whether it is part of a write.
fn failures(
    monitors: Monitors,
    has_checksum: bool,
    faults: impl Fn(usize, bool) -> Vec<Fault>,
) -> Vec<String> {
    let link = |fault, at| Faulty::new(soft(monitors, has_checksum), fault, at);
    let clean = try_session(link(Fault::Lose, usize::MAX), 100, monitors).unwrap();
    let places = (0..clean.passed).flat_map(|at| {
        let is_written = clean.writes.iter().any(|write| write.contains(&at));
        faults(at, is_written).into_iter().map(move |fault| (fault, at))
    });
    places.filter_map(|(fault, at)| try_session(link(fault, at), 100, monitors).err()).collect()
}

/// Each bit of a write has an effect of its own. Elsewhere one bit of each byte stands for all.
fn flips(position: usize, is_written: bool) -> Vec<Fault> {
    (0..8).filter(|&bit| is_written || usize::from(bit) == position % 8).map(Fault::Flip).collect()
}

#[test]
fn a_byte_lost_anywhere_in_a_session_changes_no_count() {
    for has_checksum in [true, false] {
        assert_eq!(failures(Monitors::Both, has_checksum, |_, _| vec![Fault::Lose]), [""; 0]);
    }
}

#[test]
fn a_stray_byte_anywhere_in_a_session_changes_no_count() {
    let faults = [Fault::Stray(&[0]), Fault::Stray(&[2]), Fault::Stray(&[0xff]), Fault::Repeat];
    for has_checksum in [true, false] {
        assert_eq!(failures(Monitors::Dynamic, has_checksum, |_, _| faults.into()), [""; 0]);
    }
}

#[test]
fn a_bit_flipped_anywhere_in_a_session_changes_no_count() {
    assert_eq!(failures(Monitors::Both, true, flips), [""; 0]);
}

#[test]
fn with_no_checksum_only_the_flip_that_makes_a_reset_of_a_flush_ends_a_session() {
    let failures = failures(Monitors::Both, false, flips);
    let is_that_flip = |error: &String| error.starts_with("Flip(1)") && error.contains("`command`");
    assert!(failures.len() == 3 && failures.iter().all(is_that_flip), "{failures:#?}");
}

#[test]
fn the_gateware_recovers_from_faults_too() {
    let monitors = Monitors::Dynamic;
    let link = || line(board(small(Profile::CLASSIC, monitors)), BAUD);
    // In the first question, in a read's request, in its reply, and in the first write.
    for (fault, position) in
        [(Fault::Flip(3), 0), (Fault::Lose, 61), (Fault::Flip(0), 66), (Fault::Lose, 147)]
    {
        try_session(Faulty::new(link(), fault, position), 40, monitors).unwrap();
    }
}

#[test]
fn a_full_reply_from_the_wrong_address_is_not_believed() {
    // The last byte of the first read, after the question and its answer: once, or twice.
    for (has_checksum, position, command) in [(true, 58 + 5, 0xb1), (false, 116 + 5, 2)] {
        let board = soft(Monitors::Dynamic, has_checksum);
        let mut bus = UartBone::new(Faulty::new(board, Fault::Flip(1), position));
        let mut version = [0];
        bus.read(4, &mut version).unwrap();
        assert!(bus.link_mut().link.headers.contains(&(command, 1, 3)));
        assert_eq!(version, [1]);
    }
}

#[test]
fn a_line_that_spoils_every_long_reply_is_read_in_short_ones() {
    for has_checksum in [true, false] {
        let board = soft(Monitors::Dynamic, has_checksum);
        let mut bus = UartBone::new(Faulty::new(board, Fault::FlipEvery(101), 200));
        let mut words = [1; 600];
        bus.read(0x1_0000, &mut words).unwrap();
        assert_eq!(words, [0; 600]);
    }
}

#[test]
fn a_dead_or_hopeless_line_is_an_error_that_says_what_to_check() {
    for (fault, position, expected) in
        [(Fault::Cut, 0, "0 of 4 bytes"), (Fault::FlipEvery(14), 58 + 7, "damages too many")]
    {
        let bus = UartBone::new(Faulty::new(soft(Monitors::Dynamic, true), fault, position));
        let message = Driver::probe(bus).err().unwrap().to_string();
        assert!(message.contains(expected) && message.contains("115200 baud"), "{message}");
    }
}

#[test]
fn long_transfers_are_split_as_litex_s_bridge_needs() {
    let mut bus = UartBone::new(soft(Monitors::Dynamic, false));
    bus.read(0x1_0000, &mut [0; 300]).unwrap();
    bus.write(0x8000, &[0; 150]).unwrap();
    let headers = &mut bus.link_mut().headers;
    headers.retain(|&(command, _, address)| command <= 4 && address != 0);
    let reads = [(2, 255, 0x4000), (2, 255, 0x4000), (2, 45, 0x40ff), (2, 45, 0x40ff)];
    assert_eq!(*headers, [&reads[..], &[(1, 142, 0x2000), (1, 8, 0x208e)]].concat());
}
