//! What each agent puts on the bus in one clock. `None` is a float, which a pull-up makes high.

/// The master's outputs. Control lines are true when asserted, that is low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MasterDrive {
    pub frame: bool,
    pub irdy: bool,
    pub idsel: bool,
    pub ad: Option<u32>,
    pub cbe_n: Option<u8>,
    pub par: Option<bool>,
    /// `par` is wrong on purpose.
    pub par_spoiled: bool,
}

/// The target's outputs. Control lines are true when asserted, and `Some(false)` when driven high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TargetDrive {
    pub devsel: Option<bool>,
    pub trdy: Option<bool>,
    pub stop: Option<bool>,
    pub perr: Option<bool>,
    pub serr: bool,
    pub inta: bool,
    pub ad: Option<u32>,
    pub par: Option<bool>,
}

/// The bus at one rising edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wires {
    pub reset: bool,
    pub master: MasterDrive,
    pub target: TargetDrive,
}

impl Wires {
    /// The level of AD.
    pub fn ad(&self) -> u32 {
        self.master.ad.or(self.target.ad).unwrap_or(u32::MAX)
    }

    /// The level of C/BE#.
    pub fn cbe_n(&self) -> u8 {
        self.master.cbe_n.unwrap_or(0xf)
    }

    /// The level of PAR.
    pub fn par(&self) -> bool {
        self.master.par.or(self.target.par).unwrap_or(true)
    }

    /// Whether DEVSEL# is low.
    pub fn devsel(&self) -> bool {
        self.target.devsel == Some(true)
    }

    /// Whether TRDY# is low.
    pub fn trdy(&self) -> bool {
        self.target.trdy == Some(true)
    }

    /// Whether STOP# is low.
    pub fn stop(&self) -> bool {
        self.target.stop == Some(true)
    }

    /// Whether PERR# is low.
    pub fn perr(&self) -> bool {
        self.target.perr == Some(true)
    }

    /// Whether a word moves at this edge.
    pub fn moves_data(&self) -> bool {
        self.master.irdy && self.trdy()
    }

    /// Whether a data phase ends at this edge.
    pub fn ends_phase(&self) -> bool {
        self.master.irdy && (self.trdy() || self.stop())
    }

    /// What PAR must be in the next clock.
    pub fn parity(&self) -> bool {
        (self.ad() ^ u32::from(self.cbe_n())).count_ones() % 2 == 1
    }
}
