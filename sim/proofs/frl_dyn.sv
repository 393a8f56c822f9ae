// FRL_dyn neither loses nor invents a count.
//
// The claims are those of frl_dyn_law.sv, on the ports. Every input is free in every clock.
//
// This file follows an event from `ev_*` to its slot, and a record from there to `rec_data`, and
// frl_dyn_sums.sv adds them up. One slot is watched, and which is left open, so what holds for it
// holds for all. The watcher keeps that slot's key and count by the rules alone.
//
// Defines: N entries, I id bits, A address bits, and PIPELINE or FIVE_STATE.

`include "frl_dyn_law.sv"

`ifdef PIPELINE
`define CORE dut.u_frl_dyn.u_pipeline
`define TABLE dut.u_frl_dyn.u_pipeline.u_table
`define IN_CORE (6'd0 + counted + unplaced)
`else
`define CORE dut.u_frl_dyn.u_five_state
`define TABLE dut.u_frl_dyn.u_five_state.u_table
`define IN_CORE 6'd0
`endif
`define SLOTS dut.u_frl_dyn.u_entries.u_slots
`define COUNTS dut.u_frl_dyn.u_entries.u_counts
`define QUEUE dut.u_frl_dyn.u_entries.u_counts.u_queue

module proof (
    input clk, rst, init, aligned, split, swap_all, ev_valid, rec_ready,
    input [31:0] din,
    input [`I-1:0] ev_src, ev_dst,
    input [`A-1:0] ev_addr,
    input [8:0] ev_type,
    input [$clog2(`N)-1:0] any_slot, any_other, any_third,
    input [`ROW-1:0] any_row,
    // Picks one record, to be followed through the queue.
    input follow
);
    localparam N = `N, KEY = `KEY, ROW = `ROW;
    wire idle, ev_ready, rec_valid, counted, filtered;
    wire [63:0] rec_data;
    top dut (.*);
    `include "probes.vh"

    reg [ROW-1:0] row = 0;
    wire events_are_reported, records_add_up, enabled, splits, unflushed, event_taken;
    wire [9:0] maxrange, offsets;
    wire [8:0] mask;
    wire [15:0] offered, recorded, worth;
    wire [KEY-1:0] key;
    law law (.*, .taken(event_taken));

    function automatic at_most_one(input [N-1:0] bits);
        reg seen;
        integer i;
        begin
            seen = 0;
            at_most_one = 1;
            for (i = 0; i < N; i = i + 1) begin
                if (seen && bits[i]) at_most_one = 0;
                seen = seen || bits[i];
            end
        end
    endfunction

    // ---- The watcher ----

    // `other` and `third` serve the facts about pairs and triples of slots.
    reg started = 0;
    reg [1:0] age = 0;
    reg [$clog2(N)-1:0] slot = 0, other = 0, third = 0;
    always @(posedge clk) begin
        started <= 1;
        if (age != 3) age <= age + 2'd1;
        if (!started) {slot, other, third, row} <= {any_slot, any_other, any_third, any_row};
    end

    wire [N-1:0] valid = `SLOTS.occupied, matched = `SLOTS.matched;
    wire place = `SLOTS.place;
    wire hit = `SLOTS.hit[slot], fresh = `SLOTS.fresh[slot], swept = `SLOTS.swept[slot];

    // The event as the ports showed it: while it is reported as counted, and until it is placed.
    reg [KEY-1:0] counted_key = 0, placed_key = 0;
    reg [`A-1:0] counted_addr = 0, placed_addr = 0;
    always @(posedge clk) begin
        if (event_taken) {counted_key, counted_addr} <= {key, ev_addr};
        if (counted) {placed_key, placed_addr} <= {counted_key, counted_addr};
    end

    // The slot's count and key now (0) and in the clocks before, while the store catches up.
    reg [15:0] count0 = 0, count1 = 0, count2 = 0, count3 = 0, count4 = 0, count5 = 0;
    reg [KEY-1:0] key0 = 0, key1 = 0, key2 = 0, key3 = 0;
    // The record that the slot owes, if its count is not zero, on its way to the queue.
    reg [15:0] owed0 = 0, owed1 = 0, owed2 = 0;
    always @(posedge clk) begin
        owed0 <= 0;
        if (fresh) {owed0, count0, key0} <= {count0, 16'd1, placed_key};
        else if (hit && count0 == 65534) {owed0, count0} <= {16'd65535, 16'd0};
        else if (hit) count0 <= count0 + 16'd1;
        else if (swept) {owed0, count0} <= {count0, 16'd0};
        {count1, count2, count3, count4, count5} <= {count0, count1, count2, count3, count4};
        {key1, key2, key3} <= {key0, key1, key2};
        {owed1, owed2} <= {owed0, owed1};
        if (rst) {count0, count1, count2, count3, count4, count5, owed0, owed1, owed2} <= 0;
    end

    reg [KEY-1:0] other_key = 0;
    always @(posedge clk) if (`SLOTS.fresh[other]) other_key <= placed_key;

    // An event has been reported as counted, and has no slot yet.
    reg unplaced = 0;
    always @(posedge clk) unplaced <= !rst && (counted || unplaced && !place);

    // The records in the queue, and how many are ahead of the one that is followed.
    wire [KEY-1:0] pushed_key = {`QUEUE.tail_key_base, `QUEUE.tail_key_kind, `QUEUE.tail_key_dst,
        `QUEUE.tail_key_src};
    wire [KEY+18:0] tail = {pushed_key, `QUEUE.tail_is_static, `QUEUE.tail_reason, `QUEUE.tail_count};
    wire [KEY+18:0] head = {`QUEUE.head_key_base, `QUEUE.head_key_kind, `QUEUE.head_key_dst,
        `QUEUE.head_key_src, `QUEUE.head_is_static, `QUEUE.head_reason, `QUEUE.head_count};
    wire taken = rec_valid && rec_ready;
    reg [4:0] queued = 0, ahead = 0;
    reg following = 0;
    reg [KEY+18:0] followed = 0;
    always @(posedge clk) begin
        queued <= queued + `QUEUE.push - taken;
        if (following && taken) {following, ahead} <= {ahead != 0, ahead - 5'd1};
        if (!following && follow && `QUEUE.push) {following, ahead, followed} <= {1'b1, queued - taken, tail};
        if (rst) {queued, following} <= 0;
    end

    // ---- What the induction needs ----

    wire decided = `SLOTS.decided_evict || `SLOTS.decided_overflow || `SLOTS.decided_flush;
    wire read = `COUNTS.reading_action_evict || `COUNTS.reading_action_overflow
        || `COUNTS.reading_action_flush;
    wire empty = valid == 0 && !enabled && !counted && !place && `SLOTS.broom == 0 && !unplaced
        && !following && queued == 0 && !decided;
    wire holds_start = started == (age != 0) && (started || empty) && (age >= 2 || !read)
        && (age == 3 || !`QUEUE.push);
    wire holds_settings = {enabled, splits, maxrange, offsets, mask} == {`CORE.u_filter.enable,
        `CORE.u_filter.split, `CORE.u_filter.maxrange, `CORE.u_filter.offset_mask,
        `CORE.u_filter.transact_type};
    wire holds_sweep = at_most_one(`SLOTS.broom) && `SLOTS.in_sweep == (|`SLOTS.broom)
        && (!`SLOTS.in_sweep || !counted && !unplaced);

    // The slots are in one order of age, so exactly one is the oldest.
    wire [N-1:0] newer[0:N-1];
    reg ordered, triangular;
    integer a, b, c;
    always @* begin
        {ordered, triangular} = 2'b11;
        for (a = 0; a < N; a = a + 1) begin
            if (newer[a] >> a != 0) triangular = 0;
            for (b = 0; b < a; b = b + 1)
                for (c = 0; c < b; c = c + 1)
                    if (newer[a][b] == newer[b][c] && newer[a][c] != newer[a][b]) ordered = 0;
        end
    end
    wire holds_half_a_matrix = triangular;
    wire holds_order_of_age = ordered;
    wire goal_order_of_age = !(slot > other && other > third)
        || newer[slot][other] != newer[other][third] || newer[slot][third] == newer[slot][other];
    wire holds_one_touch = at_most_one(`SLOTS.chosen);
    wire holds_a_victim = |`SLOTS.recency_victim == (place && matched == 0);
    wire holds_one_victim = at_most_one(`SLOTS.recency_victim);

    wire [KEY-1:0] entry[0:N-1];
    genvar i;
    for (i = 0; i < N; i = i + 1) begin
        assign newer[i] = `SLOTS.u_recency.newer_than[i];
        assign entry[i] = {`TABLE.entries_base[i], `TABLE.entries_kind[i], `TABLE.entries_dst[i],
            `TABLE.entries_src[i]};
    end
    wire [KEY-1:0] loading = {`TABLE.key_base, `TABLE.key_kind, `TABLE.key_dst, `TABLE.key_src};
    wire holds_table = !valid[slot] || key0 == (`TABLE.load[slot] ? loading : entry[slot]);

    wire waiting, in_range;
`ifdef PIPELINE
    assign waiting = `CORE.placing;
    wire holds_the_core_has_the_offered_event = (!counted || counted_key == {`CORE.compared_key_base,
        `CORE.compared_key_kind, `CORE.compared_key_dst, `CORE.compared_key_src})
        && (!unplaced || placed_key == {`CORE.placed_key_base, `CORE.placed_key_kind,
        `CORE.placed_key_dst, `CORE.placed_key_src});
    assign in_range = placed_key == key0;

    // The comparisons that stand in for the table's are right, so no key gets a second slot.
    wire holds_other_table = !valid[other] || other_key == (`TABLE.load[other] ? loading : entry[other]);
    wire holds_returns = !counted || `CORE.returns == (counted_key == loading);
    (* depth = 2 *) wire holds_match = !unplaced || matched[slot] == (valid[slot] && in_range);
    (* depth = 2 *) wire holds_other_match = !unplaced || matched[other] == (valid[other] && placed_key == other_key);
    wire holds_distinct_keys = slot == other || !valid[slot] || !valid[other] || key0 != other_key;
`else
    localparam IDLE = 0, FORWARD = 1, BUSY = 2, SWAP = 3, SWAP_ALL = 4;
    assign waiting = `CORE.state == BUSY || `CORE.state == SWAP;
    wire holds_the_core_has_the_offered_event =
        (!counted || {counted_key, counted_addr} == {loading, `CORE.current_addr})
        && (!unplaced || {placed_key, placed_addr} == {loading, `CORE.current_addr});
    wire [`A-1:0] base = key0[KEY-1-:`A];
    assign in_range = placed_key[KEY-`A-1:0] == key0[KEY-`A-1:0] && placed_addr >= base
        && placed_addr - base <= (maxrange | offsets);

    wire holds_states = `CORE.state <= SWAP_ALL && (!`SLOTS.in_sweep || `CORE.state == SWAP_ALL)
        && (`CORE.state == IDLE || started);
    wire holds_match = !waiting || (`CORE.matching & ~valid) == 0 && (!`CORE.matching[slot] || in_range);
`endif
    wire holds_one_match = !unplaced || at_most_one(matched) && (matched & ~valid) == 0;
    wire goal_one_match = !unplaced || (matched & ~valid) == 0
        && (slot == other || !matched[slot] || !matched[other]);

    wire holds_valid_means_counted = valid[slot] == (count0 != 0) && count0 != 65535;
    (* depth = 5 *) wire holds_counts_are_stored = count4 == 0 || `COUNTS.u_store.counts[slot] == count4;
    (* depth = 4 *) wire holds_keys_are_stored = count3 == 0 || `COUNTS.u_store.keys[slot] == key3;

    wire renewed = `SLOTS.taken[slot], warned = `SLOTS.u_brink.warned[slot] && !renewed;
    wire [2:0] low_bits = renewed ? 3'd1
        : {`SLOTS.u_brink.fours[slot], `SLOTS.u_brink.twos[slot], `SLOTS.u_brink.ones[slot]};
    wire holds_brink = count0 == 0
        || low_bits == count0[2:0] && `SLOTS.brink_last[slot] == (count0 == 65534);
    (* depth = 6 *) wire holds_warning = count0 == 0
        || (warned ? count0 >= 65526 : count0 < 65526 || count5 < 65526 && count0 < 65532);

    wire [4:0] in_ram = `QUEUE.write_pointer - `QUEUE.read_pointer;
    wire [4:0] in_front = `QUEUE.front_valid + `QUEUE.fetched;
    wire [KEY+18:0] fetched = {`QUEUE.ram_read_data_key_base, `QUEUE.ram_read_data_key_kind,
        `QUEUE.ram_read_data_key_dst, `QUEUE.ram_read_data_key_src, `QUEUE.ram_read_data_is_static,
        `QUEUE.ram_read_data_reason, `QUEUE.ram_read_data_count};
    wire [3:0] followed_at = `QUEUE.read_pointer + ahead - in_front;
    wire holds_queue_level = `QUEUE.held == queued && queued == {1'b0, in_ram} + in_front
        && `QUEUE.write_pointer < 32 && `QUEUE.read_pointer < 32;
    wire holds_queue_contents = !following || ahead < queued && followed == (
        ahead >= in_front ? `QUEUE.ram[followed_at] : ahead == 0 && rec_valid ? head : fetched);
    wire [5:0] on_the_way = `IN_CORE + decided + read + `QUEUE.push;
    (* depth = 2 *) wire holds_queue_credit = queued + on_the_way <= 15;

    // Each counted event is placed once, in exactly one slot.
    wire [N-1:0] touched = `SLOTS.hit | `SLOTS.fresh, acting = touched | `SLOTS.swept;
    wire holds_each_event_is_placed_once = waiting == unplaced && (!place || unplaced)
        && (!counted || !unplaced || place);
    wire holds_one_slot_an_event = at_most_one(acting) && (|touched) == place
        && !(place && |`SLOTS.swept) && !(`SLOTS.hit && `SLOTS.fresh) && (started || acting == 0);

    // Only a slot that holds the event's range counts it as a hit.
    wire holds_hits_are_in_range = !hit || count0 != 0 && in_range;

    // A slot makes a record exactly when it owes one, with that count and its key.
    wire pushed = `QUEUE.push && `COUNTS.counting_slot == slot;
    (* depth = 3 *) wire holds_records_are_owed = pushed == (owed2 != 0)
        && (!`QUEUE.push || `COUNTS.counting_slot < N);
    (* depth = 5 *) wire holds_records_have_the_count = !pushed || `QUEUE.tail_count == owed2;
    (* depth = 4 *) wire holds_records_have_the_key = !pushed || pushed_key == key3;

    // The queue always has room, and gives out what went in, in order.
    wire holds_no_record_is_dropped = !(`QUEUE.push && `QUEUE.full);
    wire followed_leaves = rec_valid && following && ahead == 0;
    wire holds_records_leave_as_they_came = (!rec_valid || queued != 0)
        && (!followed_leaves || head == followed);

    // The record at the port has FRL_dyn's tag, a reason, and each field in its place.
    wire [KEY-1:0] followed_key = followed[KEY+18:19];
    wire holds_records_are_packed = (!following || !followed[18] && followed[17:16] != 0)
        && (!followed_leaves || rec_data == {followed_key[KEY-1:12], 2'd0, followed_key[9:0],
        followed_key[11:10], followed[17:0]});

    (* depth = 4 *) wire holds_idle_means_idle = !idle || !counted && !unplaced && queued == 0
        && owed0 == 0 && owed1 == 0 && owed2 == 0;

    // A flush has emptied the slots below its broom.
    wire [N-1:0] unswept = -`SLOTS.broom;
    wire holds_flush = (unflushed || !counted && !unplaced && (valid & ~unswept) == 0)
        && (!idle || `SLOTS.broom == 0);

    // ---- The claims ----

    wire holds_events_are_reported = events_are_reported;
`ifdef CONSEQUENCES
    `include "frl_dyn_sums.sv"
`endif

    // ---- Covers ----

    wire reaches_a_repeat = hit && count0 == 1;
    (* depth = 3 *) wire meets_an_eviction = pushed && `COUNTS.counting_action_evict && owed2 == 1000;
    (* depth = 3 *) wire meets_an_overflow = pushed && owed2 == 65535;
    (* depth = 3 *) wire meets_a_flush = pushed && `COUNTS.counting_action_flush;
    wire meets_a_crowded_queue = taken && following && ahead == 0 && queued > 8;
endmodule
