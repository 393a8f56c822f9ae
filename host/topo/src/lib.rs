//! The Tofu interconnect, a 6D mesh/torus: routes, rank layouts, link loads and placement.
//!
//! ```
//! use hsc_topo::{Block, Fold, Load, Machine, Network, Traffic, View};
//!
//! let network = Network::from(Machine::FUGAKU).with_faulty_nodes(["1,1,1,0,0,0".parse()?])?;
//! let shape = "8x8x8".parse()?;
//! let layout = Fold::new(shape, &network, Block::default())?.layout;
//!
//! let world = layout.world();
//! assert_eq!(world.coordinates(9, View::Logical, 3)?, [1, 1, 0]);
//! assert_eq!(world.ranks(View::Logical, &[1, 1, 0], 4)?, [9]);
//!
//! // Every message of a halo exchange takes one hop.
//! let load = Load::route(&layout, &Traffic::stencil(shape, 1000))?;
//! assert_eq!(load.hop_weighted(), 512 * 6 * 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fold;
mod layout;
mod load;
mod machine;
mod network;
mod node;
mod place;
mod query;
mod read;
mod shape;
mod span;
mod time;
mod traffic;
mod value;
mod write;

pub use fold::{Block, Fold, Origin, Shortfall};
pub use layout::{Layout, LayoutError};
pub use load::{LinkLoad, Load, LoadError};
pub use machine::{Groups, Machine, OutsideMachine, Wrap};
pub use network::{FaultError, Network, Route, RouteError};
pub use node::{Hop, Link, Node, Port};
pub use place::{Placement, Score, Search};
pub use query::{Communicator, CommunicatorFault, Coordinates, Launch, QueryError, RankList, View};
pub use read::{ReadError, ReadFault, TrafficReader};
pub use shape::Shape;
pub use time::{LinkRate, Rates, TimeBound};
pub use traffic::{Traffic, TrafficError, Unit};
pub use value::ValueError;
pub use write::FjmpiFile;

/// A process's number in its communicator.
pub type Rank = u32;

/// More than Fugaku has cores. It bounds the memory that a wrong number can claim.
const MAX_RANKS: u32 = 1 << 23;
