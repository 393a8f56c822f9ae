//! The loader, on a board with two FPGAs.

mod failures;
mod port_model;
mod registers;
pub mod switching;

use std::time::Duration;

use hsc_hdl::ImageRam;
use hsc_host::Bus;
use hsc_host::loader::{Image, Loader, Mode, Port};
use hsc_regmap::{Build, Monitors, Profile};
use hsc_sim::board::Board;

const SETTLE: Duration = Duration::from_micros(2);

/// Two pages.
fn ram() -> ImageRam {
    ImageRam::new(0x1_0000).unwrap()
}

fn quick(mode: Mode) -> Port {
    let mut port = Port::new(mode);
    (port.settle, port.timeout) = (SETTLE, Duration::from_micros(20));
    port
}

fn image(seed: u64, bytes: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..bytes).map(|_| random.u8(..)).collect()
}

fn build(monitors: Monitors) -> Build {
    let mut build = Build::new(Profile::CLASSIC);
    (build.monitors, build.ring_depth) = (monitors, 8);
    build
}

/// The board with a dynamic monitor's image of `bytes` in slot 0, and a static one's in slot 1.
fn stock(mut board: Board, bytes: usize) -> Loader<Board> {
    let (dynamic, fixed) = (image(1, bytes), image(2, bytes + 3));
    board.port().set_settle(SETTLE);
    board.accept(&dynamic, build(Monitors::Dynamic)).unwrap();
    board.accept(&fixed, build(Monitors::Static)).unwrap();
    let mut loader = Loader::probe(board).unwrap();
    loader.store([Some(Image::new("dyn", &dynamic)), Some(Image::new("stat", &fixed))]).unwrap();
    loader
}

fn stocked(mode: Mode, bytes: usize) -> Loader<Board> {
    stock(Board::new(mode, ram()).unwrap(), bytes)
}

fn word(bus: &mut impl Bus, offset: u32) -> u32 {
    let mut word = [0];
    bus.read(offset, &mut word).unwrap();
    word[0]
}
