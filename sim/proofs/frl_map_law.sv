// The law from docs/reference/map.md, at the ports of FRL_map. It sees nothing else.
//
// One source and one kind are watched, and which is left open.

module law (
    input clk, init, split, sweep, idle, rec_valid, rec_ready, rec_last,
    input [31:0] din, rec_word,
    input [1:0] counted, filtered,
    input first_valid, second_valid, first_event_src, second_event_src,
    input [8:0] first_event_type, second_event_type,
    // A kind, then a source.
    input [2:0] row,

    // Each event that comes while the block is enabled is counted or filtered, as the mask says.
    output events_are_reported,
    // After a sweep, the row's records add up to the events that were offered, modulo 2^K.
    output records_add_up,

    // The rest is for the induction, which relates it to the inside.
    output reg enabled, splits, unflushed, inside_record,
    output reg [8:0] mask,
    output reg [`K-1:0] offered_first, offered_second, recorded,
    // Each lane's events of the row in the last three clocks, the latest lowest.
    output reg [2:0] mine_first, mine_second
);
    localparam [8:0] READS = 'h101, WRITES = 'h082, LOCKS = 'h004;
    localparam [8:0] OPERATION = READS | WRITES | LOCKS, PHASE = 'h018, DIRECTION = 'h060;
    function passes(input [8:0] mask, input [8:0] kind);
        passes = (!(mask & OPERATION) || mask & kind & OPERATION)
            && (!(mask & PHASE) || mask & kind & PHASE)
            && (!(mask & DIRECTION) || mask & kind & DIRECTION);
    endfunction
    function [1:0] kind_of(input splits, input [8:0] kind);
        kind_of = !splits ? 0 : kind & READS ? 1 : kind & WRITES ? 2 : kind & LOCKS ? 3 : 0;
    endfunction

    wire [1:0] seen = enabled ? {second_valid, first_valid} : 0;
    wire [1:0] passed = seen & {passes(mask, second_event_type), passes(mask, first_event_type)};
    wire first_is_mine = passed[0] && {kind_of(splits, first_event_type), first_event_src} == row;
    wire second_is_mine = passed[1] && {kind_of(splits, second_event_type), second_event_src} == row;
    // A record's first word has its tag, source, kind and the low bits of its count.
    wire record_is_mine = rec_word[31:30] == 2 && rec_word[24:20] == row[0] && rec_word[19:18] == row[2:1];

    reg [5:0] passes_due = 0, failures_due = 0;
    always @(posedge clk) begin
        if (init) {mask, enabled, splits} <= {din[19:11], din[0], split};
        passes_due <= {passes_due, passed};
        failures_due <= {failures_due, seen & ~passed};
        mine_first <= {mine_first, first_is_mine};
        mine_second <= {mine_second, second_is_mine};
        offered_first <= offered_first + first_is_mine;
        offered_second <= offered_second + second_is_mine;
        if (rec_valid && rec_ready) begin
            inside_record <= !rec_last;
            if (!inside_record && record_is_mine) recorded <= recorded + rec_word[`K-1:0];
        end
        unflushed <= !sweep && (unflushed || passed != 0);
    end

    wire [`K-1:0] offered = offered_first + offered_second;
    assign events_are_reported = counted == {1'b0, passes_due[5]} + passes_due[4]
        && filtered == {1'b0, failures_due[5]} + failures_due[4];
    assign records_add_up = unflushed || !idle || recorded == offered;
endmodule

// Keeps the sum of N shares, of which one changes in a clock. The solver cannot add them all at
// once, so `below` has each partial sum.
module bag #(parameter N = 1) (
    input clk,
    input [`K*N-1:0] shares,
    input [2:0] at,
    input [`K-1:0] change,
    output [`K-1:0] total,
    output reg adds_up
);
    localparam K = `K;
    reg [K*N-1:0] sums = 0;
    wire [K*N+K-1:0] below = {sums, {K{1'b0}}};
    assign total = below[K*N+:K];
    integer m, n;
    always @(posedge clk) for (m = 0; m < N; m = m + 1) if (at <= m) sums[K*m+:K] <= sums[K*m+:K] + change;
    always @* begin
        adds_up = 1;
        for (n = 0; n < N; n = n + 1) if (sums[K*n+:K] != below[K*n+:K] + shares[K*n+:K]) adds_up = 0;
    end
endmodule
