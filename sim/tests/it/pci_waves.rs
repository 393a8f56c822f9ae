//! A run for the export gates, and the target's timing diagrams.

use hsc_hdl::PciIds;
use hsc_sim::bench::Bench;
use hsc_sim::pci::command::*;
use hsc_sim::pci::{Cycle, Phase};
use hsc_sim::{Detail, Oscilloscope};

use crate::pci_card::{BASE, SIZE, System};
use crate::pci_memory::random_traffic;

/// A recorded run of configuration, random traffic, parity errors and a reset.
pub fn exercised() -> Bench {
    let mut system = System::new(PciIds::default()).with_waits(5);
    system.card.bench.record();
    system.reset();
    for offset in (0..=0x40).step_by(4) {
        system.set_header(offset, u32::MAX);
        system.header(offset);
    }
    system.enumerate();
    system.read(Cycle::new(CONFIGURATION_READ, 0), 2);
    system
        .write(Cycle { bad_parity: Some(Phase::Address), ..Cycle::new(MEMORY_WRITE, BASE) }, &[1]);
    system.header(4);
    random_traffic(&mut system, 5, 150);
    system.reset();
    system.header(4);
    let observed = system.master.observed();
    assert!(observed.parity_errors > 0 && observed.system_errors > 0, "{observed:?}");
    system.card.bench
}

fn draw(mut system: System, more: &[&str], run: impl FnOnce(&mut System)) -> String {
    let bus = [
        "pci_frame_n",
        "pci_irdy_n",
        "pci_cbe_n",
        "pci_ad_i",
        "pci_ad_oe",
        "pci_devsel_n",
        "pci_trdy_n",
        "pci_stop_n",
        "pci_devsel_oe",
        "state",
    ];
    system.idle(1);
    let scope = Oscilloscope::start(&mut system.card.bench, Detail::default());
    run(&mut system);
    system.idle(2);
    scope.diagram(&mut system.card.bench, &[&bus, more].concat(), ..).unwrap()
}

#[test]
fn configuration_sizes_the_bar() {
    insta::assert_snapshot!(draw(System::after_reset(), &["pci_idsel", "pci_par_oe"], |system| {
        system.set_header(0x10, u32::MAX);
        system.header(0x10);
    }));
}

#[test]
fn a_burst_read_waits_for_each_word() {
    let request = ["registers_request_read", "registers_request_address"];
    insta::assert_snapshot!(draw(System::enumerated(), &request, |system| {
        system.card.memory[4..7].copy_from_slice(&[0xa1, 0xb2, 0xc3]);
        system.read(Cycle::new(READ_MULTIPLE, BASE + 0x10), 3);
    }));
}

#[test]
fn a_burst_write_with_bad_parity_meets_the_end_of_the_bar() {
    let more = ["registers_request_write", "pci_perr_n", "pci_perr_oe"];
    insta::assert_snapshot!(draw(System::enumerated(), &more, |system| {
        let cycle = Cycle::new(MEMORY_WRITE, BASE + SIZE - 12);
        system.write(Cycle { bad_parity: Some(Phase::Data(1)), ..cycle }, &[1, 2, 3, 4]);
    }));
}
