//! Proofs on the exported Verilog. Each has covers, and fails on a planted bug.

mod probes;
mod prover;

use hsc_flow::{Language, export};
use hsc_hdl::{Design, PciIds};
use hsc_regmap::{Build, ControlPort, Core, Profile, Tap};

use self::prover::Prover;

const NONE: [&str; 0] = [];

/// The export, with `bug.0` replaced by `bug.1`.
fn verilog(design: Box<dyn Design>, bug: Option<(&str, &str)>) -> String {
    let text = export(&*design, "top", Language::Verilog).unwrap();
    bug.map_or(text.clone(), |(right, wrong)| {
        assert!(text.contains(right), "the export has no `{right}` to plant a bug in");
        text.replace(right, wrong)
    })
}

fn frl_dyn(profile: Profile, bug: Option<(&str, &str)>) -> Prover {
    let Profile { entries, id_bits, address_bits, .. } = profile;
    let core = if profile.core == Core::Pipeline { "PIPELINE" } else { "FIVE_STATE" };
    let defines = format!("-DN={entries} -DI={id_bits} -DA={address_bits} -D{core}");
    Prover::new("frl_dyn", &defines, &verilog(hsc_hdl::frl_dyn(profile), bug), "top")
}

fn frl_map(bug: Option<(&str, &str)>) -> Prover {
    let mut build = Build::new(Profile::SOC);
    (build.tap, build.bus.id_bits, build.bus.address_bits) = (Tap::Axi, 1, 14);
    (build.map_entries, build.map_count_bits) = (16, 3);
    Prover::new("frl_map", "-DK=4", &verilog(hsc_hdl::frl_map(build).unwrap(), bug), "top")
}

fn ring(depth: u32, bug: Option<(&str, &str)>) -> Prover {
    let mut build = Build::new(Profile::SOC);
    build.ring_depth = depth;
    let text = verilog(hsc_hdl::monitor(build, PciIds::default()).unwrap(), bug);
    Prover::new("ring", &format!("-DDEPTH={depth} -DI=5 -DA=30"), &text, "top_ring")
}

fn seen(bug: Option<(&str, &str)>) -> Prover {
    let mut build = Build::new(Profile::SOC);
    (build.port, build.fifo_depth, build.ring_depth) = (ControlPort::Registers, 4, 4);
    let text = verilog(hsc_hdl::monitor(build, PciIds::default()).unwrap(), bug);
    Prover::new("seen", "-DDEPTH=4", &text, "top")
}

fn pci_target(bug: Option<(&str, &str)>) -> Prover {
    Prover::new("pci_target", "", &verilog(hsc_hdl::pci_target(PciIds::default()), bug), "top")
}

fn assert_proved(prover: &Prover, clocks_to_cover: usize) {
    assert_eq!(prover.unproved(), NONE);
    assert_eq!(prover.uncovered(clocks_to_cover), NONE);
}

#[test]
fn the_five_state_core_neither_loses_nor_invents_a_count() {
    let slots = frl_dyn(Profile::CLASSIC, None);
    assert_proved(&slots, 8);
    assert_proved(&slots.consequences(), 0);
}

#[test]
fn the_pipeline_neither_loses_nor_invents_a_count() {
    let slots = frl_dyn(Profile::SOC, None);
    assert_proved(&slots, 6);
    assert_proved(&slots.consequences(), 0);
}

#[test]
fn a_record_that_is_packed_wrongly_breaks_the_proof_of_frl_dyn() {
    for bug in [
        ("record_key_src, 20'd0}", "record_key_dst, 20'd0}"),
        ("{112'd0, record_count}", "{113'd0, record_count[14:0]}"),
    ] {
        assert!(frl_dyn(Profile::SOC, Some(bug)).step_fails("holds_records_are_packed"), "{bug:?}");
    }
}

#[test]
fn an_event_that_is_taken_wrongly_breaks_the_proof_of_frl_dyn() {
    let crossed = frl_dyn(Profile::SOC, Some(("event_src(ev_src)", "event_src(ev_dst)")));
    assert!(crossed.refutes("holds_the_core_has_the_offered_event", 3));
    let deaf = frl_dyn(Profile::CLASSIC, Some(("(ev_valid)", "(ev_valid && ev_addr != 77)")));
    assert!(deaf.refutes("holds_events_are_reported", 3));
}

#[test]
fn frl_map_neither_loses_nor_invents_a_count() {
    assert_proved(&frl_map(None), 6);
}

#[test]
fn a_stale_word_a_silent_drop_or_a_short_sweep_breaks_the_proof_of_frl_map() {
    for (fact, right, wrong) in [
        ("holds_fine_keeps_or_sheds", "if (route_meets[0]) arriving = result;", ""),
        ("holds_verdicts_are_true", "if (which[7])", "if (1'b0)"),
        ("holds_leftovers_flow", "joins = !queue_full && ", "joins = "),
        ("holds_sweeper_is_sane", "at_last_slot && part[6]", "slot[1] && part[6]"),
    ] {
        assert!(frl_map(Some((right, wrong))).step_fails(fact), "{right}");
    }
}

#[test]
fn seen_is_what_the_event_ports_offered() {
    assert_proved(&seen(None), 6);
}

#[test]
fn a_silent_loss_or_an_overtaking_command_breaks_the_proof_of_seen() {
    for bug in
        [("(!tap_fits || fifo_full)", "!tap_fits"), ("ahead <= fifo_level;", "ahead <= 16'd1;")]
    {
        assert!(seen(Some(bug)).step_fails("holds_nothing_vanishes"), "{bug:?}");
    }
}

#[test]
fn a_missing_bypass_or_an_early_overflow_breaks_the_proof_of_frl_dyn() {
    let stale = frl_dyn(Profile::SOC, Some(("previous = latest;", "previous = earlier;")));
    assert!(stale.refutes("holds_counts_are_stored", 11));
    let early = frl_dyn(Profile::SOC, Some(("16'hfff6", "16'hffee")));
    assert!(early.step_fails("holds_warning"));
}

#[test]
fn the_ring_never_overwrites_an_unread_record() {
    for depth in [4, 32] {
        assert_proved(&ring(depth, None), 6);
    }
}

#[test]
fn a_late_full_flag_breaks_the_proof_of_the_ring() {
    let late = ring(4, Some(("assign room = !full;", "assign room = !(full && over_threshold);")));
    assert!(late.refutes("holds_unread_records_stay", 8));
}

#[test]
fn pci_target_drives_the_bus_only_in_turn_and_keeps_the_latency_limits() {
    assert_proved(&pci_target(None), 20);
}

#[test]
fn holding_the_bus_or_answering_late_breaks_the_proof_of_pci_target() {
    let holding =
        pci_target(Some(("driving_data <= 1'b0;", "driving_data <= driving_data && !reset;")));
    assert!(holding.refutes("holds_data_in_turn", 10));
    let late = pci_target(Some(("KNOWN_READ_WAIT = 3'd2", "KNOWN_READ_WAIT = 3'd7")));
    assert!(late.refutes("holds_latency", 26));
}
