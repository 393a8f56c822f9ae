//! What each protocol's tap makes of a few transfers, clock by clock.

use hsc_regmap::{Metrics, Tap};
use hsc_sim::{Detail, Oscilloscope};

use super::build;
use super::rig::Rig;

/// Bytes, then latency and wait.
type Cost = (u64, Option<(u64, u64)>);

/// Drives each pin `mon_{prefix}{name}` with a hexadecimal digit a clock, and then with its last.
/// Gives the diagram, and each transfer's cost.
fn run(tap: Tap, prefix: &str, pins: &[(&str, &str)]) -> (String, Vec<Cost>) {
    let mut rig = Rig::enabled(build(tap, Metrics::Latency, false), 0);
    let names: Vec<_> = pins.iter().map(|(name, _)| format!("mon_{prefix}{name}")).collect();
    rig.quieten();
    let scope = Oscilloscope::start(&mut rig.bench, Detail::default());
    for clock in 0..20 {
        for (name, (_, digits)) in names.iter().zip(pins) {
            let digit = digits.chars().nth(clock.min(digits.len() - 1)).unwrap();
            rig.bench.set(rig.bench.pin(name), digit.to_digit(16).unwrap());
        }
        rig.step();
    }
    let lanes = ["lanes_first_valid", "lanes_second_valid"];
    let shown: Vec<_> = names.iter().map(String::as_str).chain(lanes).collect();
    let diagram = scope.diagram(&mut rig.bench, &shown, ..).unwrap();
    (diagram, rig.counted().iter().map(|it| (it.bytes, it.timing)).collect())
}

#[test]
fn an_ahb_write_waits_behind_a_long_read_and_busy_is_no_beat() {
    let pins = [
        ("sel", "1"),
        ("trans", "0222130"),
        ("addr", "0488cc0"),
        ("write", "0011110"),
        ("size", "0211110"),
        ("ready", "1101111"),
    ];
    let (diagram, costs) = run(Tap::Ahb, "ahb_h", &pins);
    assert_eq!(costs, [(4, Some((2, 0))), (2, Some((2, 1))), (2, Some((1, 0)))]);
    insta::assert_snapshot!(diagram);
}

#[test]
fn an_apb_read_has_the_width_and_a_write_its_strobes() {
    let pins = [
        ("sel", "0111110"),
        ("enable", "0010110"),
        ("ready", "1111010"),
        ("write", "0001110"),
        ("addr", "0448880"),
        ("strb", "0003330"),
    ];
    let (diagram, costs) = run(Tap::Apb, "apb_p", &pins);
    assert_eq!(costs, [(4, Some((1, 1))), (2, Some((2, 2)))]);
    insta::assert_snapshot!(diagram);
}

#[test]
fn an_avalon_burst_is_one_transfer_whatever_its_later_beats_show() {
    let pins = [
        ("read", "01100000"),
        ("write", "00011010"),
        ("waitrequest", "01010000"),
        ("address", "04488cc0"),
        ("burstcount", "03322770"),
        ("byteenable", "0ffff030"),
        ("readdatavalid", "000011010"),
        ("writeresponsevalid", "1"),
    ];
    let (diagram, costs) = run(Tap::Avalon, "avm_", &pins);
    assert_eq!(costs, [(12, Some((6, 1))), (6, Some((3, 1)))]);
    insta::assert_snapshot!(diagram);
}

#[test]
fn a_tilelink_put_of_two_beats_overtakes_a_get_and_a_hint_is_nothing() {
    let pins = [
        ("a_valid", "0111110"),
        ("a_ready", "0101110"),
        ("a_opcode", "0411150"),
        ("a_size", "0333320"),
        ("a_source", "0122230"),
        ("a_address", "0088800"),
        ("a_mask", "0f771f0"),
        ("d_valid", "000011110"),
        ("d_ready", "1"),
        ("d_opcode", "000002110"),
        ("d_size", "000032330"),
        ("d_source", "000023110"),
    ];
    let (diagram, costs) = run(Tap::TileLink, "tl_", &pins);
    assert_eq!(costs, [(8, Some((6, 0))), (4, Some((2, 1)))]);
    insta::assert_snapshot!(diagram);
}

#[test]
fn obi_answers_in_order_and_only_when_ready() {
    let pins = [
        ("req", "01110"),
        ("gnt", "00110"),
        ("addr", "04480"),
        ("we", "00010"),
        ("be", "0ff20"),
        ("rvalid", "0001110"),
        ("rready", "11101"),
    ];
    let (diagram, costs) = run(Tap::Obi, "obi_", &pins);
    assert_eq!(costs, [(4, Some((3, 1))), (1, Some((2, 0)))]);
    insta::assert_snapshot!(diagram);
}
