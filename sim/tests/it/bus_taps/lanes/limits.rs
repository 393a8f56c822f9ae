//! Transfers that take longer than a cost can say.

use hsc_regmap::{Metrics, Tap};
use hsc_sim::bench::Bench;

use super::build;

/// Holds each set of Wishbone's pins high for so many clocks. Gives each sample's latency.
fn latencies(tap: Tap, script: &[(&[&str], u32)]) -> Vec<Option<u128>> {
    let mut bench = Bench::new(hsc_hdl::bus_lanes(&build(tap, Metrics::Latency, false)), "clk");
    for name in ["lanes_order_counts_ahead", "lanes_order_counts_behind", "mon_wb_cyc"] {
        bench.set(bench.pin(name), true);
    }
    let [valid, timed, latency] = ["valid", "cost_timed", "cost_latency"]
        .map(|name| bench.pin(&format!("lanes_first_{name}")));
    let mut samples = Vec::new();
    for (high, clocks) in script {
        for name in ["stb", "ack"] {
            bench.set(bench.pin(&format!("mon_wb_{name}")), high.contains(&name));
        }
        for _ in 0..*clocks {
            bench.tick();
            if bench.is_high(valid) {
                samples.push(bench.is_high(timed).then(|| bench.get(latency)));
            }
        }
    }
    samples
}

#[test]
fn slow_a_latency_never_wraps_and_a_hung_transfer_is_counted() {
    let both: &[&str] = &["stb", "ack"];
    let classic = [(&["stb"][..], 65_535), (both, 1), (&["stb"], 65_536), (both, 2), (&[], 9)];
    assert_eq!(latencies(Tap::Wishbone, &classic), [Some(65_535), None, Some(0)]);

    let pipelined = [
        (&["stb"][..], 3),
        (&[], 65_532),
        (&["ack"], 1),
        (&[], 1),
        (&["ack"], 1),
        // The third is given up meanwhile, and its answer is not taken for the fourth's.
        (&[], 200_000),
        (&["stb"], 1),
        (&["ack"], 2),
        (&[], 9),
    ];
    let expected = [Some(65_535), None, None, Some(2)];
    assert_eq!(latencies(Tap::WishbonePipelined, &pipelined), expected);
}
