//! `hsc run` on a waveform.

mod sources;

use crate::shell::Shell;

const WAVES: &str = "$scope module tb $end $var wire 1 ! clk $end $var wire 1 c wb_cyc $end
$var wire 1 d done $end $var wire 16 a wb_adr [15:0] $end $upscope $end $enddefinitions $end
#0 0! 1c 1d b10000000000 a #5 1! #10 0! bx a #15 1!
";

#[test]
fn the_options_reach_the_bus_and_an_unknown_address_is_lost() {
    let shell = Shell::with_file("waves", WAVES);
    assert!(shell.refusal(1, "run waves").contains("--signal ack=PATH"));
    let report = shell.json("run waves --signal ack=tb.done --address-unit word");
    assert_eq!(report["ranges"][0]["address"], "0x1000");
    assert_eq!(["seen", "counted", "lost"].map(|key| report["totals"][key].clone()), [2, 1, 1]);
}

#[test]
fn bus_options_are_refused_where_they_mean_nothing() {
    let shell = Shell::with_file("trace.csv", "address,type\n0x10,read\n");
    assert!(shell.refusal(1, "run trace.csv --bus axi").contains("neither VCD nor FST"));
    assert!(shell.refusal(2, "run trace.csv --bus axi --format csv").contains("--format"));
    assert!(shell.refusal(2, "run trace.csv --signal akc=tb.done").contains("the roles are"));
}

/// The message for a file that is refused within 500 MB of address space.
fn refusal_under_a_cap(file: impl AsRef<[u8]>) -> String {
    let shell = Shell::with_file("waves", file);
    let script = r#"ulimit -v 500000; "$0" run waves 2>&1; test $? = 1"#;
    shell.tool("sh", &["-c", script, env!("CARGO_BIN_EXE_hsc")])
}

#[test]
fn a_vcd_beyond_the_limits_is_refused_in_little_memory() {
    let scope = |name: &str| format!("$scope module {name} $end\n");
    let long = scope(&"s".repeat(4000));
    let in_own_scope = |n| scope(&format!("g{n}")) + "$var wire 1 ! v $end $upscope $end\n";
    for (text, what) in [
        (long.repeat(2), "bytes in a path"),
        (scope("").repeat(5000), "scopes within each other"),
        (long.clone() + &"$var wire 1 ! v $end\n".repeat(600_000), "bytes in all paths"),
        (long + &(0..70_000).map(in_own_scope).collect::<String>(), "bytes of names"),
        ("$var wire 4000000000 ! v $end\n".to_owned(), "bits in a signal"),
        (format!("$comment {}", "x".repeat(17 << 20)), "bytes in a word"),
    ] {
        let message = refusal_under_a_cap(text);
        assert!(message.contains(what), "{what}: {message}");
    }
}

#[test]
fn an_fst_that_claims_a_huge_size_is_refused_in_little_memory() {
    let block = |kind: u8, body: &[u8]| {
        [&[kind][..], &(body.len() as u64 + 8).to_be_bytes(), body].concat()
    };
    let widths =
        |count: u64| block(3, &[&1_u64.to_be_bytes()[..], &count.to_be_bytes(), &[1]].concat());
    let names = block(6, &[&(1_u64 << 30).to_be_bytes()[..], &vec![0; 1 << 20]].concat());
    for (rest, what) in [
        ([widths(1), names.clone()].concat(), "bytes in an FST block"),
        ([widths(1 << 40), names].concat(), "10000000 signals"),
        ([&[1][..], &(1_u64 << 50).to_be_bytes()].concat(), "GiB in an FST file"),
    ] {
        let message = refusal_under_a_cap([block(0, &[0; 321]), rest].concat());
        assert!(message.contains(what), "{what}: {message}");
    }
}

#[test]
fn a_list_of_buses_is_short_and_has_no_control_characters() {
    let bus = |n| {
        format!(
            "$scope module g\x1b[2J{n} $end $var wire 1 c{n} cyc $end $var wire 1 k ack $end
             $var wire 8 a adr $end $upscope $end\n"
        )
    };
    let message =
        refusal_under_a_cap((0..2000).map(bus).collect::<String>() + "$enddefinitions $end");
    assert!(message.contains("found 2000 buses") && message.lines().count() < 50, "{message}");
    assert!(!message.contains('\x1b'));
}
