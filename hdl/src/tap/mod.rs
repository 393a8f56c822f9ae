//! Taps: passive blocks that turn a bus's traffic into events.
//!
//! To add one, write a block with `clock`, `reset`, its pins and `monitor:` [`TapOutput`], and list
//! the pins in `plug!`. Give it a variant of [`Tap`] and a row in [`chosen`]. The tap of a memory
//! bus only turns its pins into transfers for a [`bus::BusTap`], as `obi.rs` does.

mod ahb;
mod apb;
mod avalon;
mod axi;
mod blink;
mod bus;
mod crossing;
mod events;
mod generator;
mod generator_pattern;
mod interface;
mod lanes_alone;
mod obi;
mod order;
mod tilelink;
mod wishbone;

use hsc_regmap::{Build, Tap};

pub use self::blink::blink_tap;
pub use self::events::EventPins;
pub use self::generator::Generator;
pub use self::interface::{Books, LaneInput, LaneOutput, TapInput, TapOutput};
pub use self::lanes_alone::bus_lanes;
pub use self::order::Order;
use crate::socket::Socket;

/// The tap that `build` names.
pub fn chosen<const I: usize, const A: usize>(build: &Build) -> Socket<TapOutput<I, A>> {
    match build.tap {
        Tap::Events => Box::new(events::EventTap::new(build)),
        Tap::BLink => Box::new(blink::BLinkPlug::new()),
        Tap::Generator => Box::new(Generator::new()),
        Tap::Axi | Tap::AxiLite => Box::new(axi::AxiTap::new(build)),
        Tap::Wishbone | Tap::WishbonePipelined => Box::new(wishbone::WishboneTap::new(build)),
        Tap::Ahb => Box::new(ahb::AhbTap::new(build)),
        Tap::Apb => Box::new(apb::ApbTap::new(build)),
        Tap::Avalon => Box::new(avalon::AvalonTap::new(build)),
        Tap::TileLink => Box::new(tilelink::TileLinkTap::new(build)),
        Tap::Obi => Box::new(obi::ObiTap::new(build)),
        other => unreachable!("the tap {other:?} has no row"),
    }
}
