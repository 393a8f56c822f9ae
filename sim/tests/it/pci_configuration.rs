//! The header, parity errors, the interrupt and reset.

use hsc_hdl::PciIds;
use hsc_sim::pci::command::*;
use hsc_sim::pci::{Cycle, Ending, PciError, Phase};

use crate::pci_card::{BASE, System, pattern};

/// The header's words that are not zero, by offset.
fn whole_header(system: &mut System) -> Vec<(u8, u32)> {
    (0..64).map(|n| (4 * n, system.header(4 * n))).filter(|&(_, word)| word != 0).collect()
}

const AFTER_RESET: [(u8, u32); 5] = [
    (0x00, 0x10f0_1af4),
    (0x04, 0x0280_0000),
    (0x08, 0x1101_0001),
    (0x2c, 0x10f0_1af4),
    (0x3c, 0x0000_0100),
];

#[test]
fn ones_change_only_the_writable_bits_and_a_reset_clears_them() {
    let mut system = System::after_reset();
    assert_eq!(whole_header(&mut system), AFTER_RESET);
    (0..64).for_each(|n| system.set_header(4 * n, u32::MAX));
    let written = [
        (0x00, 0x10f0_1af4),
        (0x04, 0x0280_0542),
        (0x08, 0x1101_0001),
        (0x10, 0xfffe_0000),
        (0x2c, 0x10f0_1af4),
        (0x3c, 0x0000_01ff),
    ];
    assert_eq!(whole_header(&mut system), written);
    assert_eq!((system.card.reads, system.card.writes), (0, 0));
    system.reset();
    assert_eq!(whole_header(&mut system), AFTER_RESET);
}

#[test]
fn the_ids_are_parameters() {
    let mut ids = PciIds::new(0x1234, 0x5678);
    (ids.subsystem_vendor, ids.subsystem) = (0x9abc, 0xdef0);
    let mut system = System::new(ids);
    system.reset();
    assert_eq!([system.header(0), system.header(0x2c)], [0x5678_1234, 0xdef0_9abc]);
}

#[test]
fn a_configuration_write_keeps_to_its_byte_enables() {
    let mut system = System::after_reset();
    for (offset, enable, expected) in [
        (0x10, 0b0000, 0),
        (0x10, 0b0100, 0x00fe_0000),
        (0x10, 0b1000, 0xfffe_0000),
        (0x04, 0b0010, 0x0280_0500),
        (0x3c, 0b1110, 0x0100),
        (0x3c, 0b0001, 0x01ff),
    ] {
        let cycle = Cycle::new(CONFIGURATION_WRITE, offset.into());
        system.write(Cycle { byte_enables: &[enable], ..cycle }, &[u32::MAX]);
        assert_eq!(system.header(offset), expected, "{offset:#x} {enable:#b}");
    }
}

#[test]
fn only_type_0_cycles_for_function_0_with_idsel_are_claimed() {
    let mut system = System::after_reset();
    let at = |address| Cycle::new(CONFIGURATION_READ, address);
    for cycle in [Cycle { idsel: false, ..at(0) }, at(1), at(2), at(0x100), at(0x200), at(0x400)] {
        let (outcome, words) = system.read(cycle, 1);
        assert_eq!((outcome.ending, words[0]), (Ending::MasterAbort, u32::MAX), "{cycle:?}");
    }
    assert_eq!(system.read(at(0xffff_f800), 1).1, [0x10f0_1af4]);
}

#[test]
fn a_configuration_burst_is_disconnected_after_one_word() {
    let mut system = System::after_reset();
    let (outcome, words) = system.read(Cycle::new(CONFIGURATION_READ, 0), 2);
    assert_eq!((outcome.ending, words), (Ending::Disconnect, vec![0x10f0_1af4, 0]));
    let outcome = system.write(Cycle::new(CONFIGURATION_WRITE, 0x0c), &[0, BASE]);
    assert_eq!((outcome.ending, system.header(0x10)), (Ending::Disconnect, 0));
}

#[test]
fn enumeration_says_what_is_wrong() {
    let mut system = System::after_reset();
    let misaligned = PciError::Misaligned { base: 0x1000, size: 0x2_0000 };
    assert_eq!(system.master.enumerate(&mut system.card, 0x1000), Err(misaligned));
    let mut system = System::new(PciIds::new(0xffff, 0xffff));
    system.reset();
    assert_eq!(system.master.enumerate(&mut system.card, BASE), Err(PciError::NoDevice));
}

/// The clocks of PERR# and of SERR# so far, and the top two status bits.
fn errors(system: &mut System) -> (u64, u64, u32) {
    system.idle(2);
    let status = system.header(4) >> 30;
    (system.master.observed().parity_errors, system.master.observed().system_errors, status)
}

#[test]
fn bad_write_data_is_always_noted_and_lowers_perr_if_enabled() {
    for (command, perr) in [(0x002, 0), (0x102, 0), (0x042, 1), (0x142, 1)] {
        for word in 0..3 {
            let mut system = System::enumerated().with_waits(word as u64);
            system.set_header(4, command);
            let bad_parity = Some(Phase::Data(word));
            system.write(Cycle { bad_parity, ..Cycle::new(MEMORY_WRITE, BASE) }, &[1, 2, 3]);
            assert_eq!(errors(&mut system), (perr, 0, 0b10), "{command:#x} {word}");
            assert_eq!(system.card.memory[..3], [1, 2, 3]);
            assert_eq!(system.idle(1).target.perr, None);
        }
    }
}

#[test]
fn bad_data_for_another_target_is_not_ours_to_report() {
    let mut system = System::enumerated();
    system.write(Cycle { bad_parity: Some(Phase::Data(0)), ..Cycle::new(MEMORY_WRITE, 0) }, &[1]);
    assert_eq!(errors(&mut system), (0, 0, 0));
}

#[test]
fn a_bad_address_is_refused_with_parity_response_and_lowers_serr_with_both_enables() {
    for (command, word, serr, status) in [
        (0x002, 7, 0, 0b10),
        (0x102, 7, 0, 0b10),
        (0x042, pattern(0), 0, 0b10),
        (0x142, pattern(0), 1, 0b11),
    ] {
        let mut system = System::enumerated();
        system.set_header(4, command);
        let bad_parity = Some(Phase::Address);
        system.write(Cycle { bad_parity, ..Cycle::new(MEMORY_WRITE, BASE) }, &[7]);
        assert_eq!(errors(&mut system), (0, serr, status), "{command:#x}");
        assert_eq!(system.card.memory[0], word, "{command:#x}");
    }
}

#[test]
fn a_status_bit_is_cleared_by_a_one_in_an_enabled_byte() {
    let mut system = System::enumerated();
    system.read(Cycle { bad_parity: Some(Phase::Address), ..Cycle::new(MEMORY_READ, 0) }, 1);
    for (word, enable, expected) in [
        (0x0000_0142, 0b1111, 0xc280_0142),
        (0xffff_0142, 0b0111, 0xc280_0142),
        (0x4000_0000, 0b1100, 0x8280_0142),
        (0x8000_0000, 0b1000, 0x0280_0142),
    ] {
        let cycle = Cycle { byte_enables: &[enable], ..Cycle::new(CONFIGURATION_WRITE, 4) };
        system.write(cycle, &[word]);
        assert_eq!(system.header(4), expected);
    }
}

#[test]
fn interrupt_disable_gates_the_pin_and_not_the_status_bit() {
    let mut system = System::enumerated();
    for (cause, command, pin) in [(true, 0, true), (true, 0x400, false), (false, 0, false)] {
        system.set("registers_interrupt", cause);
        system.set_header(4, command);
        assert_eq!(system.header(4) & 0x8_0000 != 0, cause);
        assert_eq!(system.master.interrupt(), pin);
    }
}

#[test]
fn reset_floats_the_outputs_before_any_edge_and_its_end_is_no_address_phase() {
    let enables =
        ["ad", "par", "devsel", "trdy", "stop", "inta"].map(|pad| format!("pci_{pad}_oe"));
    let mut system = System::enumerated();
    system.set("registers_interrupt", true);
    // A configuration read, held on the wires for ever.
    for (pin, level) in [("frame_n", 0_u8), ("idsel", 1), ("cbe_n", 0xa), ("ad_i", 0), ("par_i", 0)]
    {
        system.set(&format!("pci_{pin}"), level);
    }
    (0..4).for_each(|_| system.card.bench.tick());
    assert!(enables.iter().all(|enable| system.is_high(enable)));

    system.set("rst", true);
    system.card.bench.settle();
    assert!(!enables.iter().any(|enable| system.is_high(enable)));
    system.card.bench.rise();

    system.set("rst", false);
    for _ in 0..6 {
        system.card.bench.tick();
        assert!(!system.is_high("pci_devsel_oe"));
    }
}
