//! The table of bus protocols. A new one is a file that fills in a [`Protocol`], and a row here.

mod ahb;
mod apb;
mod avalon;
mod axi;
mod costs;
mod follower;
mod obi;
mod rules;
mod tilelink;
mod wishbone;

pub use costs::{Answer, Gauges, Moves, Size};
pub use follower::{Follower, Offer, Span};
pub use rules::{Channel, Protocol, Rules, Unclear, Units};

use super::options::BusProtocol;
use super::role::SignalRole as Role;
use crate::table::table;

table! {
    impl BusProtocol: Protocol {
        Axi => axi::AXI,
        Wishbone => wishbone::CLASSIC,
        WishbonePipelined => wishbone::PIPELINED,
        Ahb => ahb::AHB,
        Apb => apb::APB,
        Avalon => avalon::AVALON,
        TileLink => tilelink::TILELINK,
        Obi => obi::OBI,
    }
}

/// The signals that mark a bus of any protocol.
pub fn marks() -> impl Iterator<Item = Role> {
    families().flat_map(|protocol| protocol.row().marks).copied()
}

/// The family whose buses a signal marks, if it marks any.
pub fn marked_by(role: Role) -> Option<BusProtocol> {
    families().find(|family| family.row().marks.contains(&role))
}

/// Of the protocols that have the same signals, the plain one.
pub fn families() -> impl Iterator<Item = BusProtocol> {
    BusProtocol::ALL.iter().copied().filter(|protocol| protocol.row().sign.is_none())
}
