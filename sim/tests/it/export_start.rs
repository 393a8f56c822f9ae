//! The first clocks of an export, in a user's own test bench.

use hsc_flow::{Language, export};
use hsc_regmap::Profile;

use crate::export_gates::tool;

/// Most inputs get their value in a declaration and never change, and there is no reset.
const BENCH: &str = "module bench;
    reg clk = 0, init = 1, swap_all = 0, ev_valid = 1;
    reg [31:0] din = 32'h7ff;
    reg [29:0] ev_addr = 5000;
    wire rec_valid;
    wire [63:0] rec_data;
    frl_dyn monitor (
        .clk(clk), .rst(1'b0), .init(init), .din(din), .aligned(1'b1), .split(1'b1),
        .swap_all(swap_all), .ev_valid(ev_valid), .ev_src(5'd1), .ev_dst(5'd2), .ev_addr(ev_addr),
        .ev_type(9'd1), .rec_ready(1'b1), .rec_valid(rec_valid), .rec_data(rec_data)
    );
    always #5 clk = !clk;
    always @(posedge clk) if (rec_valid !== 0) $display(\"%h\", rec_data);
    initial begin
        #10 init = 0;
        #30 ev_valid = 0;
        #200 swap_all = 1;
        #10 swap_all = 0;
        #300 $finish(0);
    end
endmodule
";

#[test]
fn nothing_is_unknown_as_verilog_or_as_systemverilog() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    let design = export(&*hsc_hdl::frl_dyn(Profile::SOC), "frl_dyn", Language::Verilog).unwrap();
    std::fs::write(directory.join("all.v"), design + BENCH).unwrap();
    for standard in ["-g2005", "-g2012"] {
        tool(directory, "iverilog", "iverilog", &[standard, "-o", "bench.vvp", "all.v"]);
        let records = tool(directory, "iverilog", "vvp", &["bench.vvp"]);
        assert_eq!(records, "0000100004170003\n", "{standard}");
    }
}
