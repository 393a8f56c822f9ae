//! HDL export.
