//! The master against a scripted target, for the answers that PCI_Target never gives.

use std::iter::Cycle;
use std::str::Chars;

use hsc_hdl::pci_target::PciPins;
use hsc_hdl::ports;
use hsc_sim::bench::Bench;
use hsc_sim::pci::{Harness, Master, PciError, Rule, Violation};
use rust_hdl::prelude::*;

/// Turns a letter into control lines: `.` floating, `h` high, `D` DEVSEL#, `T` that with TRDY#,
/// `S` that with STOP#, `A` STOP# alone.
#[derive(LogicBlock, Default)]
struct Puppet {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    letter: Signal<In, Bits<8>>,
    pci: PciPins,
}
ports!(Puppet { clk, rst, letter, pci });

impl Logic for Puppet {
    fn update(&mut self) {
        let none_of = |letters: &[u8]| !letters.contains(&self.letter.val().to_u8());
        self.pci.devsel_n.next = none_of(b"DTS");
        self.pci.trdy_n.next = none_of(b"T");
        self.pci.stop_n.next = none_of(b"SA");
        self.pci.devsel_oe.next = none_of(b".");
        self.pci.trdy_oe.next = none_of(b".");
        self.pci.stop_oe.next = none_of(b".");
    }
}

struct Stage {
    bench: Bench,
    script: Cycle<Chars<'static>>,
    /// AD in each address phase and each transfer.
    heard: Vec<u128>,
    letter: char,
}

impl Harness for Stage {
    fn bench(&mut self) -> &mut Bench {
        &mut self.bench
    }

    fn before_settle(&mut self) {
        self.letter = self.script.next().unwrap();
        self.bench.set(self.bench.pin("letter"), self.letter);
    }

    fn after_settle(&mut self) {
        if ".T".contains(self.letter) {
            self.heard.push(self.bench.get(self.bench.pin("pci_ad_i")));
        }
    }
}

/// Writes the words 1 and 2 to 0x100, while the target repeats `script`.
fn write(script: &'static str) -> (Result<(), PciError>, Vec<u128>) {
    let bench = Bench::new(Box::new(Puppet::default()), "clk");
    let mut master = Master::new(&bench);
    let mut stage = Stage { bench, script: script.chars().cycle(), heard: Vec::new(), letter: '.' };
    (master.write(&mut stage, 0x100, &[1, 2]), stage.heard)
}

#[test]
fn a_retry_is_repeated_and_a_disconnect_is_resumed() {
    assert_eq!(write(".SSh.TSh.Th"), (Ok(()), vec![0x100, 0x100, 1, 0x104, 2]));
}

#[test]
fn endless_retries_and_a_target_abort_are_errors_that_name_the_address() {
    assert_eq!(write(".SSh").0, Err(PciError::Stuck { address: 0x100 }));
    assert_eq!(write(".TAh").0, Err(PciError::TargetAbort { address: 0x104 }));
}

#[test]
fn a_target_that_hangs_is_a_violation_and_not_an_endless_wait() {
    let violation = Violation { clock: 15, rule: Rule::InitialLatency };
    assert_eq!(write(".DDDDDDDDDDDDDDDDDDD").0, Err(violation.into()));
}
