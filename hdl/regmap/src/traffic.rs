//! The traffic generator's pattern.
//!
//! Each event is drawn from one 32-bit state. The first state is [`SEED`], and each next one comes
//! from Marsaglia's xorshift with [`SHIFTS`]. Four sources work on node 0's memory: each reads and
//! writes a page of its own and reads a shared one. Now and then one reads a cold page of node 1.

use crate::Field;

/// The state of the first event.
pub const SEED: u32 = 2_463_534_242;
/// The state is XORed with itself shifted left, right and left by these.
pub const SHIFTS: [u32; 3] = [13, 17, 5];

/// ANDed with [`SOURCE_MASK`], the source. Source 0 is thus nine times as busy as source 3.
pub const SOURCE: Field = Field::new("SOURCE", 1, 0, "");
/// See [`SOURCE`].
pub const SOURCE_MASK: Field = Field::new("SOURCE_MASK", 3, 2, "");
/// Zero for a cold page, below [`FIRST_OWN_CLASS`] for the shared page, otherwise the source's own.
pub const CLASS: Field = Field::new("CLASS", 8, 4, "");
/// Zero makes an access to the source's own page a write.
pub const OPERATION: Field = Field::new("OPERATION", 10, 9, "");
/// Which of the cold pages.
pub const COLD_PAGE: Field = Field::new("COLD_PAGE", 13, 11, "");
/// The word in the page.
pub const WORD: Field = Field::new("WORD", 25, 16, "");

/// See [`CLASS`].
pub const FIRST_OWN_CLASS: u32 = 8;
/// The number of node 0's shared 4 KiB page.
pub const SHARED_PAGE: u32 = 0x3;
/// The number of source 0's own page in node 0. The others' follow it.
pub const OWN_PAGES: u32 = 0x10;
/// The number of the first cold page.
pub const COLD_PAGES: u32 = 0x100;
/// The node that holds the cold pages.
pub const COLD_NODE: u32 = 1;
