//! Why a design cannot be exported.

use thiserror::Error;

/// Why a design cannot be exported.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportError {
    /// The name is not legal in every language, or is taken.
    #[error(
        "`{0}` cannot name the top module: start with a letter, go on with letters, digits and \
         single inner underscores, and avoid HDL keywords, VHDL's standard names and the names \
         of the design's ports"
    )]
    TopName(String),
    /// A block has no faithful translation.
    #[error("cannot export block `{block}`: {fault}")]
    Block {
        /// The top's name and the fields that lead to the block, joined by dots.
        block: String,
        /// What is wrong with it.
        fault: Fault,
    },
    /// Nothing could bring the design up without initial values.
    #[error("without initial values a design needs an input `rst` or `reset`, and this has none")]
    NoReset,
}

/// What is wrong with a block.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A name that the syntax tree gives no value, such as a Rust `const`.
    #[error("`{0}` is not a signal, state or loop variable; hold a Rust value in a `Constant`")]
    UndefinedName(String),
    /// A signal that is assigned on some paths only.
    #[error("`{0}` is not assigned on every path, which makes a latch; assign a default first")]
    Latch(String),
    /// An output, or a child's input, that is never assigned.
    #[error("nothing drives `{0}`; assign it")]
    Undriven(String),
    /// A local signal or an output that is read above its first assignment.
    #[error("`{0}` is read before it is written; move its assignment up")]
    ReadBeforeWrite(String),
    /// A read of a child's input, such as a register's `d`.
    #[error("`{0}` is a child's input and cannot be read; keep the value in a local signal")]
    ReadOfChildInput(String),
    /// An assignment to an input, a constant or a child's output.
    #[error("`{0}` has a driver elsewhere and cannot be assigned")]
    NotAssignable(String),
    /// A clock that is computed, chosen or taken from a child.
    #[error("the clock `{0}` is not a plain copy of an input; only pass clocks down")]
    DerivedClock(String),
    /// A port that the top's signals and its list of ports disagree on.
    #[error("port `{0}` must stand exactly once among both the block's signals and its `ports!`")]
    PortMismatch(String),
    /// A construct that the exporter does not translate.
    #[error("{0} is not supported")]
    Unsupported(String),
}
