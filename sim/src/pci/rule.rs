//! The ways in which a bus can break the protocol.

/// A broken rule, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("PCI protocol violation in clock {clock}: {rule}")]
pub struct Violation {
    /// Counted from the first clock that the checker saw, which is 0.
    pub clock: u64,
    pub rule: Rule,
}

/// What the checker looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rule {
    #[error("the target drives a wire during reset")]
    DrivenInReset,
    #[error("both agents drive AD or PAR")]
    Contention,
    #[error("AD changed hands with no clock between")]
    Turnaround,
    #[error("AD or C/BE# floats while it must be valid")]
    Floating,
    #[error("DEVSEL#, TRDY#, STOP# or PERR# floated without being driven high first")]
    NotDrivenHigh,
    #[error("DEVSEL#, TRDY# or STOP# is still driven after its turnaround clock")]
    NotReleased,
    #[error("PAR is not driven by exactly the agent that drove AD a clock before")]
    ParityOwner,
    #[error("PAR is wrong")]
    Parity,
    #[error("PERR# is low, but no bad write data moved two clocks before")]
    FalseParityError,
    #[error("SERR# is low, but no bad address came two clocks before")]
    FalseSystemError,
    #[error("IRDY# is low outside a data phase")]
    StrayIrdy,
    #[error("FRAME# rose without IRDY# low")]
    FrameWithoutIrdy,
    #[error("the master changed its signals or left before the data phase ended")]
    MasterUnstable,
    #[error("IRDY# took more than 8 clocks")]
    MasterLatency,
    #[error("the master kept FRAME# low with IRDY# after STOP#")]
    StopIgnored,
    #[error("the target drives the bus outside a transaction that it claimed")]
    StrayTarget,
    #[error("the target claimed a command or configuration address that is not for it")]
    WrongClaim,
    #[error("DEVSEL# fell later than edge 3")]
    LateClaim,
    #[error("DEVSEL# rose before the end, and not for a target abort")]
    DevselDropped,
    #[error("the target changed its signals before the data phase ended")]
    TargetUnstable,
    #[error("STOP# rose before FRAME#")]
    StopDropped,
    #[error("TRDY# is low after a phase that STOP# ended")]
    DataAfterStop,
    #[error("neither TRDY# nor STOP# came within 16 clocks of FRAME#")]
    InitialLatency,
    #[error("neither TRDY# nor STOP# came within 8 clocks of the last data phase")]
    SubsequentLatency,
}
