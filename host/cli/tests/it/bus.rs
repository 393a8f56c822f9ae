//! `hsc run` on a waveform.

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
