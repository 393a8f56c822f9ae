// Written by scripts/release_api.py.
const _: () = { fn f(a: &hsc_boards::Family) { match a { hsc_boards::Family::Ice40 {  } => { } hsc_boards::Family::Ecp5 {  } => { } } } };
const _: () = { fn f() where hsc_boards::Family: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {  } };
const _: () = { fn f(a: &hsc_boards::Wiring) { match a { hsc_boards::Wiring::Development {  } => { } hsc_boards::Wiring::PciCard {  } => { } } } };
const _: () = { fn f() where hsc_boards::Wiring: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {  } };
const _: () = { fn f(a: &hsc_boards::Clock) { match a { hsc_boards::Clock { name: a0, hz: a1 } => { let _: *const &'static str = a0; let _: *const u32 = a1; } } } };
const _: () = { fn f() where hsc_boards::Clock: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {  } };
const _: () = { fn f(a: &hsc_boards::Board) { match a { hsc_boards::Board { name: a0, family: a1, part: a2, constraints: a3, clocks: a4, wiring: a5, profile: a6, images: a7, .. } => { let _: *const &'static str = a0; let _: *const hsc_boards::Family = a1; let _: *const &'static [&'static str] = a2; let _: *const &'static str = a3; let _: *const &'static [hsc_boards::Clock] = a4; let _: *const hsc_boards::Wiring = a5; let _: *const hsc_regmap::Profile = a6; let _: *const &'static [hsc_regmap::Monitors] = a7; } } } };
const _: &'_ [hsc_boards::Board] = <hsc_boards::Board>::ALL;
const _: hsc_boards::Board = <hsc_boards::Board>::HX8K_BREAKOUT;
const _: hsc_boards::Board = <hsc_boards::Board>::ULX3S_25F;
const _: hsc_boards::Board = <hsc_boards::Board>::PCI_HX8K;
const _: () = { fn f() where hsc_boards::Board: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {  } };
const _: &'_ str = hsc_boards::PCI_CARD;
