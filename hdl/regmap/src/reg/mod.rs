//! The register map. Offsets that it does not name read as zero and ignore writes.

mod control;
mod generator;
mod loader;
mod map;
mod named_taps;
mod stat;
mod tap;

pub use control::*;
pub use generator::*;
pub use loader::*;
pub use map::*;
pub use named_taps::*;
pub use stat::*;
pub use tap::*;

use crate::Register;

/// The size of the whole map in bytes.
pub const SPAN: u32 = 0x2_0000;

/// The words that each slot takes in [`live`], whatever the record size.
pub const LIVE_STRIDE: u32 = 4;

/// Every register, grouped by the part that holds it.
pub fn all() -> impl Iterator<Item = &'static Register> {
    [
        control::TABLE,
        stat::TABLE,
        tap::TABLE,
        loader::TABLE,
        generator::TABLE,
        map::TABLE,
        named_taps::TABLE,
    ]
    .into_iter()
    .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_do_not_overlap_and_fit_the_span() {
        for register in all() {
            let owners = all().filter(|other| other.index_of(register.offset).is_some());
            assert_eq!(owners.count(), 1, "{} lies in another register", register.name);
            // The gateware selects an array by its high address bits alone.
            assert_eq!(register.offset % (4 * register.words), 0, "{}", register.name);
            assert!(register.offset + 4 * register.words <= SPAN, "{}", register.name);
        }
    }

    #[test]
    fn fields_rise_without_overlap_and_fit_a_word() {
        for register in all() {
            let mut end = 0;
            for field in register.fields {
                assert!(field.lsb >= end, "{}.{}", register.name, field.name);
                end = field.lsb + field.width;
            }
            assert!(end <= 32, "{}", register.name);
        }
    }
}
