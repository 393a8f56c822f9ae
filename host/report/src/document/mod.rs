//! What the readers of configurations and memory maps share.

pub(crate) mod error;
pub(crate) mod section;
