//! The `hsc` command.

fn main() {}
