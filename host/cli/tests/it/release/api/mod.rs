//! A program that uses every documented item of the release. It passes by compiling.

#![allow(warnings, clippy::all)]

mod hsc_analysis_items { include!("hsc_analysis.rs"); }
mod hsc_host_items { include!("hsc_host.rs"); }
mod hsc_regmap_items { include!("hsc_regmap.rs"); }

#[cfg(feature = "gateware")]
mod gateware {
    include!("hsc_boards.rs");
    include!("hsc_flow.rs");
    include!("hsc_hdl.rs");
    include!("hsc_hdl_derive.rs");
    include!("hsc_sim.rs");
}
