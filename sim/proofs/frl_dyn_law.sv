// The counting law from docs/reference/monitor.md, at the ports of FRL_dyn. It sees nothing else.
//
// One row of the histogram is watched, and which is left open. A row is a source, a destination, a
// kind and, where windows are always aligned, a base.

// A key is {base, kind, destination, source}.
`define KEY (2 * `I + 2 + `A)
`ifdef PIPELINE
`define ROW `KEY
`else
`define ROW (2 * `I + 2)
`endif

module law (
    input clk, rst, init, aligned, split, swap_all, idle, ev_valid, ev_ready, rec_valid, rec_ready,
    input counted, filtered,
    input [31:0] din,
    input [`I-1:0] ev_src, ev_dst,
    input [`A-1:0] ev_addr,
    input [8:0] ev_type,
    input [63:0] rec_data,
    input [`ROW-1:0] row,

    // Each event that the enabled block takes is counted or filtered, as the mask says.
    output events_are_reported,
    // After a flush, the row's records add up to the events that were offered, modulo 65536.
    output records_add_up,

    // The rest is for the induction, which relates it to the inside.
    output reg enabled, splits, unflushed,
    output reg [9:0] maxrange, offsets,
    output reg [8:0] mask,
    output reg [15:0] offered, recorded,
    output taken,
    output [`KEY-1:0] key,
    output [15:0] worth
);
    // The smallest 2^n - 1 that is not below `maxrange`.
    reg [9:0] rounded;
    integer n;
    always @* for (n = 0; n < 10; n = n + 1) rounded[n] = din[10:1] >> n != 0;
`ifdef PIPELINE
    wire aligns = 1;
`else
    wire aligns = aligned;
`endif
    always @(posedge clk) begin
        if (init && idle) begin
            {mask, maxrange, enabled} <= din[19:0];
            {splits, offsets} <= {split, aligns ? rounded : 10'd0};
        end
        if (rst) enabled <= 0;
    end

    localparam [8:0] READS = 'h101, WRITES = 'h082, LOCKS = 'h004;
    localparam [8:0] OPERATION = READS | WRITES | LOCKS, PHASE = 'h018, DIRECTION = 'h060;
    wire [8:0] common = mask & ev_type;
    wire passes = (!(mask & OPERATION) || common & OPERATION) && (!(mask & PHASE) || common & PHASE)
        && (!(mask & DIRECTION) || common & DIRECTION);
    wire [1:0] kind = !splits ? 0 : ev_type & READS ? 1 : ev_type & WRITES ? 2 : ev_type & LOCKS ? 3 : 0;
    wire [`A-1:0] base = ev_addr & ~offsets;
    assign key = {base, kind, ev_dst, ev_src};
    assign taken = ev_valid && ev_ready && enabled;

    wire [`KEY-1:0] record_key = {rec_data[32+:`A], rec_data[19:18], rec_data[29:25], rec_data[24:20]};
    assign worth = record_key[`ROW-1:0] == row ? rec_data[15:0] : 0;

    reg passed = 0, failed = 0;
    always @(posedge clk) begin
        {passed, failed} <= {taken && passes, taken && !passes};
        if (taken && passes && key[`ROW-1:0] == row) offered <= offered + 16'd1;
        if (rec_valid && rec_ready) recorded <= recorded + worth;
        if (swap_all && idle) unflushed <= 0;
        if (taken && passes) unflushed <= 1;
        if (rst) {passed, failed, offered, recorded, unflushed} <= 0;
    end

    assign events_are_reported = counted == passed && filtered == failed;
    assign records_add_up = unflushed || !idle || recorded == offered;
endmodule
