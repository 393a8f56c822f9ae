// FRL_map neither loses nor invents a count. frl_map_law.sv has the claim, and the rest helps the
// induction.
//
// The table has 16 entries, two sources, and counts that move on at 4. Events, sweeps, options and
// the ring's pace are free. There is no reset, and no register is written.
//
// Defines: K bits of each sum.

`include "frl_map_law.sv"

// Both words of a RAM, and what matters of a word in the queue.
`define BOTH(block) block.ram[1], block.ram[0]
`define SUMMARY(word) {word[44+:K], word[13:12], word[2], word[1:0]}
`define MAP dut.u_frl_map

module proof (
    input clk, init, split, sweep, rec_ready, map_start, map_stop,
    input [31:0] din,
    input first_valid, second_valid, first_event_src, second_event_src,
    input [29:0] first_event_addr, second_event_addr,
    input [8:0] first_event_type, second_event_type,
    input [2:0] row
);
    localparam K = `K, IDLE = 0, FINE = 1, SETTLING = 2, COARSE = 3, CLOSING = 4, OWING = 5;
    wire idle, rec_valid, rec_last;
    wire [31:0] rec_word;
    wire [1:0] counted, filtered;
    top dut (
        .*, .rst(1'b0), .room(), .wiping(), .sweeping(), .registers_read_data(), .registers_interrupt(),
        .registers_request_read(1'b0), .registers_request_write(1'b0), .registers_request_address(15'd0),
        .registers_request_write_data(32'd0), .registers_request_byte_enable(4'd0),
        .first_event_src({4'd0, first_event_src}), .first_event_dst(5'd0), .first_cost_bytes(16'd0),
        .first_cost_timed(1'b0), .first_cost_latency(16'd0), .first_cost_waited(16'd0),
        .second_event_src({4'd0, second_event_src}), .second_event_dst(5'd0), .second_cost_bytes(16'd0),
        .second_cost_timed(1'b0), .second_cost_latency(16'd0), .second_cost_waited(16'd0)
    );
    `include "probes.vh"

    wire events_are_reported, records_add_up, enabled, splits, unflushed, inside_record;
    wire [8:0] mask;
    wire [K-1:0] offered_first, offered_second, recorded;
    wire [2:0] mine_first, mine_second;
    law law (.*);

    reg started = 0;
    reg [2:0] last_row = 0;
    always @(posedge clk) {started, last_row} <= {1'b1, row};
    wire assumes_one_row = !started || row == last_row;

    if (1) begin : first
`define BANK `MAP.u_bank_0
`include "frl_map_bank.sv"
    end
    if (1) begin : second
`define BANK `MAP.u_bank_1
`include "frl_map_bank.sv"
    end

    // ---- Each bank ----

    wire holds_sweeper_is_sane = first.sweeper_is_sane && second.sweeper_is_sane;
    (* depth = 4 *) wire holds_ways_see_their_slots = first.ways_see_their_slots && second.ways_see_their_slots;
    wire holds_credits_are_sane = first.credits_are_sane && second.credits_are_sane;
    (* depth = 5 *) wire holds_verdicts_are_true = first.verdicts_are_true && second.verdicts_are_true;
    (* depth = 5 *) wire holds_fine_adds_up = first.fine_adds_up && second.fine_adds_up;
    (* depth = 6 *) wire holds_fine_keeps_or_sheds = first.fine_keeps_or_sheds && second.fine_keeps_or_sheds;
    wire holds_delays_add_up = first.delays_add_up && second.delays_add_up;
    wire holds_fine_flows = first.fine_flows && second.fine_flows;
    wire holds_leftovers_flow = first.leftovers_flow && second.leftovers_flow;
    wire holds_queue_is_in_order = first.queue_is_in_order && second.queue_is_in_order;
    wire holds_queue_adds_up = first.queue_adds_up && second.queue_adds_up;
    (* depth = 9 *) wire holds_amounts_arrive = first.amounts_arrive && second.amounts_arrive;
    (* depth = 7 *) wire holds_levels_are_true = first.levels_are_true && second.levels_are_true;
    (* depth = 5 *) wire holds_coarse_adds_up = first.coarse_adds_up && second.coarse_adds_up;
    (* depth = 6 *) wire holds_coarse_keeps_or_gives = first.coarse_keeps_or_gives && second.coarse_keeps_or_gives;
    wire holds_coarse_flows = first.coarse_flows && second.coarse_flows;
    wire holds_findings_flow = first.findings_flow && second.findings_flow;
    wire holds_settles = first.settles && second.settles;
    (* depth = 10 *) wire holds_leftovers_follow_activity = first.leftovers_follow_activity && second.leftovers_follow_activity;
    wire holds_passing_follows_activity = first.passing_follows_activity && second.passing_follows_activity;
    (* depth = 6 *) wire holds_fine_probes_empty = first.fine_probes_empty && second.fine_probes_empty;
    (* depth = 6 *) wire holds_coarse_probes_empty = first.coarse_probes_empty && second.coarse_probes_empty;
    (* depth = 10 *) wire holds_the_row_is_emptied = first.the_row_is_emptied && second.the_row_is_emptied;
    (* depth = 11 *) wire holds_ends_empty = first.ends_empty && second.ends_empty;
    wire holds_rest_means_given = first.rest_means_given && second.rest_means_given;

    // ---- From the ports to the banks ----

    wire holds_options = {enabled, splits, mask} == {`MAP.u_options.enabled, `MAP.u_options.split, `MAP.u_options.types}
        && `MAP.u_options.applied == 0 && `MAP.u_options.u_staged.held == 0 && !`MAP.u_page.taken_write
        && `MAP.u_watch.u_word_8.held == 0;
    (* depth = 3 *) wire holds_running = !enabled || `MAP.u_cues.going || `MAP.u_cues.age != 0;
    (* depth = 5 *) wire holds_events_are_reported = events_are_reported;
    (* depth = 3 *) wire holds_tokens_are_the_events =
        {first.token_is_mine, second.token_is_mine} == {mine_first[2], mine_second[2]};
    wire [K-1:0] first_sum = first.entered[0+:K] + mine_first[0] + mine_first[1] + mine_first[2];
    wire [K-1:0] second_sum = second.entered[0+:K] + mine_second[0] + mine_second[1] + mine_second[2];
    wire holds_events_enter = offered_first == first_sum && offered_second == second_sum;
    reg [2:0] was_unflushed = 0;
    always @(posedge clk) was_unflushed <= {was_unflushed, unflushed};
    (* depth = 4 *) wire holds_dirt_is_known = was_unflushed[2] == (first.dirty || second.dirty);

    // ---- From the banks to the ports ----

    wire [K-1:0] picked = rec_valid && !inside_record
        && {`MAP.u_outlet.picked_key_kind, `MAP.u_outlet.picked_key_src[0]} == row
        ? `MAP.u_outlet.picked_tally_count[K-1:0] : 0;
    reg [K-1:0] taken = 0;
    always @(posedge clk) taken <= taken + (first.popping | first.collecting | second.popping | second.collecting);
    wire [K-1:0] given = first.given + second.given, out = recorded + picked;
    wire holds_words = `MAP.u_outlet.index < 4 && inside_record == (`MAP.u_outlet.index != 0)
        && (rec_valid || !inside_record);
    wire holds_findings_are_taken = taken == given;
    wire holds_findings_are_recorded = taken == out;

    // ---- The claim ----

    (* depth = 4 *) wire holds_idle_means_at_rest = unflushed || !idle
        || first.at_rest && second.at_rest && !rec_valid && {mine_first, mine_second} == 0;
    wire holds_records_add_up = records_add_up;

    // ---- Covers ----

    wire reaches_two_events_in_one_clock = counted == 2;
    wire meets_an_overflow_that_moves_on = first.overflows_to_a_coarse_entry;
    wire meets_a_sweep_under_an_event = second.sweeps_under_an_event;
    wire meets_a_record_of_the_row = first.gives_the_row;
    wire meets_a_balanced_row = !unflushed && idle && recorded == 11;
endmodule
