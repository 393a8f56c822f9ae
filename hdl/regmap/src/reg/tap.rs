//! The taps' registers.

pub(super) const TABLE: &[crate::Register] = &[];
