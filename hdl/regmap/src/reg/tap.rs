//! The taps' registers. Without a B-Link tap they read as zero.

crate::register::registers! {
    /// The node whose B-Link is watched. The RESET command leaves it alone.
    local_node[1] @ 0xc00, ReadWrite {
        /// A packet from this node is outgoing, and any other packet to it is incoming.
        NODE = 7:0,
    }

    /// The state of the B-Link tap.
    tap_status[1] @ 0xc04, ReadOnly {
        /// The tap has come out of reset and has taken `local_node`. Both need the link's clock.
        READY = 0:0,
    }
}
