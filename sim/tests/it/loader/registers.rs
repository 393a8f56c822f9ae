//! The gateware, through literal register words.

use hsc_host::Bus;
use hsc_host::loader::Mode;
use hsc_regmap::Monitors;
use hsc_sim::board::Board;
use hsc_sim::{Detail, Oscilloscope};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{SETTLE, build, image, ram, word};
use crate::export_gates::{assert_faithful, shaken};

const STATUS: u32 = 0x1008;
const COMMAND: u32 = 0x100c;

/// A board with `image` at `start` in its RAM, and every register set but the command.
fn prepared(mode: Mode, image: &[u8], start: u32, divider: u32) -> Board {
    let mut board = Board::new(mode, ram()).unwrap();
    board.port().set_settle(SETTLE);
    board.accept(image, build(Monitors::Dynamic)).unwrap();
    for (at, &byte) in (start as usize..).zip(image) {
        let mut bytes = board.ram()[at / 4].to_le_bytes();
        bytes[at % 4] = byte;
        board.ram()[at / 4] = u32::from_le_bytes(bytes);
    }
    board.write(0x1014, &[start, image.len() as u32, divider, 17, 67, 500]).unwrap();
    board
}

fn start(board: &mut Board, mode: Mode) {
    let code = 1 + Mode::ALL.iter().position(|&known| known == mode).unwrap() as u32;
    board.write(COMMAND, &[0x0001_00c5 | code << 8]).unwrap();
}

fn outcome(board: &mut Board) -> u32 {
    (0..100_000).map(|_| word(board, STATUS)).find(|status| status & 1 == 0).expect("an end")
}

#[test]
fn a_blank_fpga_is_kept_off_the_bus_while_the_loader_answers() {
    let mut board = Board::new(Mode::Serial, ram()).unwrap();
    let mut words = [0; 4];
    board.read(0x1000, &mut words).unwrap();
    assert_eq!(words, [0x4853_434c, 16, 0x4, 0xc5]);
    assert_eq!((word(&mut board, 0), board.interrupt()), (0, false));
}

#[test]
fn the_window_pages_through_the_ram_and_ends_with_it() {
    let mut board = Board::new(Mode::Serial, ram()).unwrap();
    for page in 0..3 {
        board.write(0x1010, &[page]).unwrap();
        board.write(0xfff8, &[page + 10, page + 20]).unwrap();
        assert_eq!(word(&mut board, 0xfffc), if page < 2 { page + 20 } else { 0 });
    }
    assert_eq!([0x1ffe, 0x1fff, 0x3ffe, 0x3fff].map(|at| board.ram()[at]), [10, 20, 11, 21]);
}

#[test]
fn a_start_needs_the_key_and_the_next_sequence_number() {
    let mut board = prepared(Mode::Serial, b"image", 0, 1);
    for (command, pulses) in
        [(0x0001_01c4, 0), (0x0002_01c5, 0), (0x0001_01c5, 1), (0x0001_01c5, 1)]
    {
        board.write(COMMAND, &[command]).unwrap();
        outcome(&mut board);
        assert_eq!(board.port().pulses(), pulses, "{command:#x}");
    }
    assert_eq!([0, COMMAND].map(|offset| word(&mut board, offset)), [0x4853_434d, 0x0001_01c5]);
}

#[test]
fn a_bad_mode_or_range_is_refused_and_the_monitor_runs_on() {
    let mut board = prepared(Mode::Serial, b"image", 0, 1);
    start(&mut board, Mode::Serial);
    outcome(&mut board);
    let jobs = [(0, 0, 5), (4, 0, 5), (1, 0, 0), (1, 0xfffc, 5), (1, 0xff_ffff, 2)];
    for (sequence, (mode, first, length)) in (2..).zip(jobs) {
        board.write(0x1014, &[first, length]).unwrap();
        board.write(COMMAND, &[sequence << 16 | mode << 8 | 0xc5]).unwrap();
        assert_eq!((outcome(&mut board), board.port().pulses()), (0x10e, 1));
    }
}

#[test]
fn nothing_that_the_host_writes_disturbs_a_load() {
    let mut board = prepared(Mode::Byte, &image(1, 200), 0, 1);
    let before = board.ram().to_vec();
    start(&mut board, Mode::Byte);
    for _ in 0..8 {
        board.write(0x8000, &[0; 50]).unwrap();
        board.write(COMMAND, &[0x0002_01c5, 1, 9, 9, 9, 0, 0, 0]).unwrap();
        assert_eq!([0x8000, 0].map(|offset| word(&mut board, offset)), [0, 0]);
    }
    assert_eq!(word(&mut board, STATUS) & 3, 1);
    assert_eq!(outcome(&mut board), 0xe);
    assert!(board.ram() == before);
}

#[test]
fn a_pci_reset_ends_a_load_and_spares_a_configured_fpga() {
    for (clocks, status) in [(300, 0x4), (5000, 0xe)] {
        let mut board = prepared(Mode::Serial, &image(1, 100), 0, 1);
        start(&mut board, Mode::Serial);
        board.idle(clocks).unwrap();
        board.reset().unwrap();
        assert_eq!((word(&mut board, STATUS), board.port().pulses()), (status, 1));
    }
}

#[test]
fn byte_wide_reaches_64_mbit_a_second() {
    let mut board = prepared(Mode::Byte, &image(1, 8192), 0, 1);
    let began = board.bench().time();
    start(&mut board, Mode::Byte);
    assert_eq!(outcome(&mut board), 0xe);
    let microseconds = (board.bench().time() - began) as f64 / 1e6;
    let rate = 8.0 * 8192.0 / microseconds;
    println!("{rate:.1} Mbit/s");
    // The bench's clock is 33.33 MHz. The rate must hold at 33.00 too.
    assert!(rate * 0.99 >= 64.0, "{rate} Mbit/s");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_image_arrives_from_any_offset_at_any_rate(
        mode in prop::sample::select(Mode::ALL),
        image in prop::collection::vec(any::<u8>(), 1..40),
        offset in prop_oneof![0..8_u32, 0x7fe0..0x8000_u32, 0..0x1_0000_u32, Just(0xffff)],
        divider in prop_oneof![0..2_u32, 0..16_u32],
    ) {
        let first = offset.min(0x1_0000 - image.len() as u32);
        let mut board = prepared(mode, &image, first, divider.max((mode == Mode::Serial).into()));
        start(&mut board, mode);
        prop_assert_eq!(outcome(&mut board), 0xe);
        prop_assert_eq!(board.port().configured(), Some(0));
    }
}

#[test]
fn waveforms() {
    for &mode in Mode::ALL {
        let mut board = prepared(mode, &[0xa6, 0x01], 0, (mode != Mode::Spi).into());
        board.port().set_settle(std::time::Duration::ZERO);
        board.write(0x1024, &[2]).unwrap();
        start(&mut board, mode);
        let scope = Oscilloscope::start(board.bench(), Detail::default());
        board.idle(if mode == Mode::Spi { 72 } else { 140 }).unwrap();
        let signals = [
            "cfg_program_n",
            "cfg_init_n",
            "cfg_select_n",
            "cfg_clock",
            "cfg_data",
            "cfg_done",
            "monitor_rst",
            "step",
        ];
        insta::assert_snapshot!(mode.name(), scope.diagram(board.bench(), &signals, ..).unwrap());
    }
}

#[test]
fn the_export_is_faithful_under_random_inputs() {
    let design = hsc_hdl::pci_target_with_loader(Default::default(), Default::default());
    assert_faithful(&shaken(design, "clk", 300));
}
