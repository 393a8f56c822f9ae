//! The checker passes legal waveforms, and each of its rules catches a planted fault.

use hsc_sim::pci::{Checker, MasterDrive, Rule, TargetDrive, Violation, Wires};

/// A word a clock, with a letter for each thing on the bus. PAR is added, and is right.
///
/// `F` FRAME#, `I` IRDY#, `D` DEVSEL#, `T` TRDY#, `S` STOP#, `h` the last three driven high.
/// `r`, `w` the address of a read or write; `m`, `t` data from the master or the target.
fn bus(script: &str) -> Vec<Wires> {
    let mut last = Wires::default();
    let clock = |word: &str| {
        let has = |letters: &str| word.chars().any(|letter| letters.contains(letter));
        let line = |letter| has("DTSh").then_some(has(letter));
        let command = if has("rw") { 6 + u8::from(has("w")) } else { 0 };
        let master = MasterDrive {
            frame: has("F"),
            irdy: has("I"),
            ad: has("rwm").then_some(0x100),
            cbe_n: has("FI").then_some(command),
            par: last.master.ad.map(|_| last.parity()),
            ..MasterDrive::default()
        };
        let target = TargetDrive {
            devsel: line("D"),
            trdy: line("T"),
            stop: line("S"),
            ad: has("t").then_some(0x300),
            par: last.target.ad.map(|_| last.parity()),
            ..TargetDrive::default()
        };
        last = Wires { reset: false, master, target };
        last
    };
    script.split_whitespace().map(clock).collect()
}

fn check(bus: &[Wires]) -> Result<(), Violation> {
    let mut checker = Checker::default();
    bus.iter().try_for_each(|wires| checker.observe(wires))
}

const WRITE: &str = "Fw FIm FImDT ImDT h . .";
const READ: &str = "Fr I IDt IDTt h .";

#[test]
fn legal_waveforms_pass() {
    for script in [
        WRITE,
        READ,
        "Fw ImDT Fwh ImDT h .",
        "Fr FI FIDS IDS h .",
        "Fw FIm FImDTS ImDS h .",
        "Fw FImD FImS ImS h .",
        "Fr I I I I . .",
        "Fr FI FI FI FI I . .",
        "Fr F FDTt FDTt IDTt h .",
        &format!("Fw {} ImDT h .", "ImD ".repeat(14)),
        &format!("Fw FImDT {} ImDT h .", "ImD ".repeat(6)),
        &format!("Fw {} ImDT h .", "FmDT ".repeat(7)),
    ] {
        assert_eq!(check(&bus(script)), Ok(()), "{script}");
    }
}

#[test]
fn a_wrong_sequence_is_caught_in_its_last_clock() {
    for (rule, script) in [
        (Rule::Contention, "Fw Im ImtDT"),
        (Rule::Turnaround, "Fr IDTt"),
        (Rule::Turnaround, "Fr I IDTt Fwh"),
        (Rule::Floating, "F"),
        (Rule::Floating, "Fw I"),
        (Rule::Floating, "Fr I IDT"),
        (Rule::NotDrivenHigh, "Fw ImDT ."),
        (Rule::NotReleased, "Fw ImDT h h"),
        (Rule::StrayIrdy, "Fw ImDT Ih"),
        (Rule::MasterUnstable, "Fw FIm Fm"),
        (Rule::MasterUnstable, "Fw FIm Im"),
        (Rule::MasterUnstable, "Fw Im FIm"),
        (Rule::MasterUnstable, "Fr FI FI FI I"),
        (Rule::MasterLatency, &format!("Fw {}", "FmDT ".repeat(8))),
        (Rule::StopIgnored, "Fw FImDS FImDS"),
        (Rule::StrayTarget, ". D"),
        (Rule::StrayTarget, "Fw ImT"),
        (Rule::StrayTarget, "Fr I It"),
        (Rule::LateClaim, "Fr I I I ID"),
        (Rule::DevselDropped, "Fr ID Ih"),
        (Rule::TargetUnstable, "Fw FmDT FmD"),
        (Rule::TargetUnstable, "Fw FmDT FmDTS"),
        (Rule::StopDropped, "Fw FImDS ImD"),
        (Rule::DataAfterStop, "Fw FImDTS ImDTS"),
        (Rule::InitialLatency, &format!("Fw {}", "ImD ".repeat(15))),
        (Rule::SubsequentLatency, &format!("Fw FImDT {}", "ImD ".repeat(7))),
    ] {
        let bus = bus(script);
        assert_eq!(check(&bus), Err(Violation { clock: bus.len() as u64 - 1, rule }), "{script}");
    }
}

#[test]
fn one_wrong_wire_is_caught_in_its_clock() {
    type Fault = fn(&mut Wires);
    let faults: [(Rule, &str, usize, Fault); 12] = [
        (Rule::DrivenInReset, READ, 3, |wires| wires.reset = true),
        (Rule::Contention, WRITE, 1, |wires| wires.target.par = Some(true)),
        (Rule::ParityOwner, READ, 4, |wires| wires.target.par = None),
        (Rule::ParityOwner, READ, 5, |wires| wires.target.par = Some(true)),
        (Rule::Parity, READ, 4, |wires| wires.target.par = Some(!wires.par())),
        (Rule::Parity, WRITE, 1, |wires| wires.master.par = Some(!wires.par())),
        (Rule::FalseParityError, WRITE, 4, |wires| wires.target.perr = Some(true)),
        (Rule::FalseSystemError, WRITE, 2, |wires| wires.target.serr = true),
        (Rule::FrameWithoutIrdy, READ, 1, |wires| wires.master.irdy = false),
        (Rule::MasterUnstable, WRITE, 2, |wires| wires.master.ad = Some(1)),
        (Rule::MasterUnstable, READ, 2, |wires| wires.master.cbe_n = Some(1)),
        (Rule::TargetUnstable, "Fr F FDTt IDTt", 3, |wires| wires.target.ad = Some(1)),
    ];
    for (rule, script, clock, plant) in faults {
        let mut bus = bus(script);
        plant(&mut bus[clock]);
        assert_eq!(check(&bus), Err(Violation { clock: clock as u64, rule }), "{script}");
    }
}

#[test]
fn a_claim_of_io_or_of_configuration_without_idsel_is_caught() {
    // Both have the parity of the memory read that they replace.
    for command in [0x0, 0xa] {
        let mut bus = bus(READ);
        bus[0].master.cbe_n = Some(command);
        assert_eq!(check(&bus), Err(Violation { clock: 2, rule: Rule::WrongClaim }));
    }
}
