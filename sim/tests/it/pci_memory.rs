//! Memory cycles. The protocol checker watches every clock of these too.

use hsc_sim::pci::command::*;
use hsc_sim::pci::{Cycle, Data, Ending, Phase};

use crate::pci_card::{BASE, SIZE, System, merge, pattern};

const WORDS: usize = SIZE as usize / 4;

#[test]
fn a_write_burst_takes_a_clock_a_word() {
    let mut system = System::enumerated();
    for (command, words) in [(MEMORY_WRITE, [1, 2, 3, 4]), (WRITE_AND_INVALIDATE, [5, 6, 7, 8])] {
        let outcome = system.write(Cycle::new(command, BASE + 8), &words);
        assert_eq!((outcome.claimed_at, outcome.ended_at), (Some(2), 5));
        assert_eq!(system.card.memory[2..6], words);
    }
    assert_eq!(system.card.writes, 8);
}

#[test]
fn a_read_burst_takes_five_clocks_a_word_and_reads_nothing_ahead() {
    let mut system = System::enumerated();
    for command in [MEMORY_READ, READ_LINE, READ_MULTIPLE] {
        let (outcome, words) = system.read(Cycle::new(command, BASE + 8), 3);
        assert_eq!((outcome.claimed_at, outcome.ended_at), (Some(2), 16));
        assert_eq!(words, [2, 3, 4].map(pattern));
    }
    assert_eq!(system.card.reads, 9);
}

#[test]
fn other_commands_other_addresses_and_disabled_memory_get_no_answer() {
    let mut system = System::enumerated();
    for command in [0, 2, 4, 8] {
        assert_eq!(system.read(Cycle::new(command, BASE), 1).0.ending, Ending::MasterAbort);
    }
    for command in [1, 3, 5, 9, 0xd] {
        assert_eq!(system.write(Cycle::new(command, BASE), &[0]).ending, Ending::MasterAbort);
    }
    for bit in 17..32 {
        assert_eq!(system.read(Cycle::new(MEMORY_READ, BASE ^ 1 << bit), 2).1, [u32::MAX; 2]);
    }
    system.set_header(4, 0);
    assert_eq!(system.read(Cycle::new(MEMORY_READ, BASE), 1).1, [u32::MAX]);
    assert_eq!((system.card.reads, system.card.writes), (0, 0));
}

#[test]
fn only_enabled_bytes_are_written_and_an_empty_phase_makes_no_request() {
    let mut system = System::enumerated();
    system.card.memory[..3].fill(0);
    let cycle = Cycle { byte_enables: &[0b0101, 0, 0b1000], ..Cycle::new(MEMORY_WRITE, BASE) };
    system.write(cycle, &[0x1122_3344; 3]);
    assert_eq!(system.card.memory[..3], [0x0022_0044, 0, 0x1100_0000]);
    assert_eq!(system.card.writes, 2);
}

#[test]
fn a_burst_is_disconnected_with_the_last_word_of_the_bar() {
    for seed in 0..8 {
        let mut system = System::enumerated();
        if seed > 0 {
            system = system.with_waits(seed);
        }
        for left in 1..5 {
            let address = BASE + SIZE - 4 * left as u32;
            let words = [1, 2, 3, 4, 5, 6];
            let outcome = system.write(Cycle::new(MEMORY_WRITE, address), &words);
            assert_eq!((outcome.ending, outcome.moved), (Ending::Disconnect, left));
            assert_eq!(system.card.memory[0], pattern(0));
            let (outcome, read) = system.read(Cycle::new(MEMORY_READ, address), 6);
            assert_eq!((outcome.ending, outcome.moved), (Ending::Disconnect, left));
            assert_eq!(read[..left], words[..left]);
        }
    }
}

#[test]
fn a_burst_that_is_not_linear_moves_one_word() {
    let mut system = System::enumerated();
    for order in 1..4 {
        let outcome = system.write(Cycle::new(MEMORY_WRITE, BASE + order), &[order, 9]);
        assert_eq!((outcome.ending, outcome.moved), (Ending::Disconnect, 1));
        let (outcome, words) = system.read(Cycle::new(MEMORY_READ, BASE + order), 2);
        assert_eq!((outcome.ending, words), (Ending::Disconnect, vec![order, 0]));
    }
    assert_eq!(system.card.memory[1], pattern(1));
}

#[test]
fn an_address_may_follow_a_write_with_no_idle_clock() {
    let mut system = System::enumerated();
    let hasty = |command, address| Cycle { back_to_back: true, ..Cycle::new(command, address) };
    let start = system.master.observed().clocks;
    system.write(hasty(CONFIGURATION_WRITE, 0x10), &[0x4000_0000]);
    system.write(hasty(MEMORY_WRITE, 0x4000_0000), &[1]);
    system.write(hasty(MEMORY_WRITE, 0x4000_0004), &[2]);
    assert_eq!(system.master.observed().clocks - start, 9);
    assert_eq!(system.read(Cycle::new(MEMORY_READ, 0x4000_0000), 2).1, [1, 2]);
}

#[test]
fn data_for_another_target_is_never_taken_for_an_address() {
    let mut system = System::enumerated();
    for (command, word) in [(MEMORY_WRITE, BASE), (MEMORY_READ, BASE), (CONFIGURATION_READ, 0)] {
        let cycle = Cycle { idsel: true, byte_enables: &[!command], ..Cycle::new(MEMORY_WRITE, 0) };
        assert_eq!(system.write(cycle, &[word; 4]).ending, Ending::MasterAbort);
    }
    assert_eq!((system.card.reads, system.card.writes), (0, 0));
}

/// Transfers of every kind around both ends of the BAR, checked against a copy of the memory.
pub fn random_traffic(system: &mut System, seed: u64, transfers: usize) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut expected = system.card.memory.clone();
    for _ in 0..transfers {
        let first = if rng.bool() { rng.usize(..16) } else { WORDS + 1 - rng.usize(..16) };
        let order = if rng.u8(..4) == 0 { rng.u32(1..4) } else { 0 };
        let address = BASE + 4 * first as u32 + order;
        let mut words: Vec<u32> = (0..rng.usize(1..9)).map(|_| rng.u32(..)).collect();
        let enables: Vec<u8> = words.iter().map(|_| rng.u8(..16)).collect();
        let commands = [MEMORY_READ, READ_LINE, READ_MULTIPLE, MEMORY_WRITE, WRITE_AND_INVALIDATE];
        let cycle = Cycle {
            idsel: rng.bool(),
            byte_enables: &enables,
            back_to_back: rng.bool(),
            bad_parity: (rng.u8(..8) == 0).then_some(Phase::Data(0)),
            ..Cycle::new(rng.choice(commands).unwrap(), address)
        };
        if cycle.command & 1 == 1 {
            system.master.transfer(&mut system.card, cycle, Data::Write(&words)).unwrap();
            for (n, word) in expected.iter_mut().skip(first).take(words.len()).enumerate() {
                *word = merge(*word, words[n], enables[n]);
            }
        } else {
            system.master.transfer(&mut system.card, cycle, Data::Read(&mut words)).unwrap();
            for (n, word) in words.iter().enumerate() {
                assert_eq!(word, expected.get(first + n).unwrap_or(&u32::MAX), "seed {seed}");
            }
        }
        system.set("registers_interrupt", rng.bool());
        match rng.u8(..8) {
            0 => assert_eq!(system.header(0x10), BASE),
            1 => system.set_header(4, rng.u32(..) | 2),
            2 => _ = system.idle(rng.u64(1..4)),
            _ => {}
        }
    }
    system.idle(1);
    assert!(system.card.memory == expected, "seed {seed}");
}

#[test]
fn random_traffic_agrees_with_a_plain_memory() {
    random_traffic(&mut System::enumerated(), 0, 300);
    for seed in 1..4 {
        random_traffic(&mut System::enumerated().with_waits(seed), seed, 300);
    }
}
