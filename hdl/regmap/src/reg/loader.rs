//! The loader's registers.

pub(super) const TABLE: &[crate::Register] = &[];
