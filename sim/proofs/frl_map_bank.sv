// Where one bank has the row's events. It stands in frl_map.sv once for each `BANK`.

`define WAYS `BANK.u_fine.u_ways
`define FINE `BANK.u_fine.u_ledger
`define QUEUE `BANK.u_spill.u_queue
`define LEVELS `BANK.u_coarse.u_levels
`define COARSE `BANK.u_coarse.u_ledger
`define SWEEPER `BANK.u_sweeper

    // ---- The fine entries ----

    wire [87:0] credits = {`BOTH(`WAYS.u_credits_3.u_store), `BOTH(`WAYS.u_credits_2.u_store),
        `BOTH(`WAYS.u_credits_1.u_store), `BOTH(`WAYS.u_credits_0.u_store)};
    wire [335:0] keys = {`BOTH(`WAYS.u_lookup_3), `BOTH(`WAYS.u_lookup_2), `BOTH(`WAYS.u_lookup_1),
        `BOTH(`WAYS.u_lookup_0)};
    wire [3:0] slots = {`WAYS.u_lookup_3.route_writing[0], `WAYS.u_lookup_2.route_writing[0],
        `WAYS.u_lookup_1.route_writing[0], `WAYS.u_lookup_0.route_writing[0]};
    wire [43:0] read_credits = {`WAYS.u_credits_3.credit, `WAYS.u_credits_2.credit,
        `WAYS.u_credits_1.credit, `WAYS.u_credits_0.credit};
    wire [2:0] deciding = {`WAYS.u_lookup_0.deciding_kind, `WAYS.u_lookup_0.deciding_src[0]};

    // The row's entries now, and in the five clocks before: the ledger is that much behind the keys.
    wire [7:0] used, members, sane;
    reg [39:0] earlier = 0;
    wire [8*K-1:0] shares;
    wire [3:0] looked_up;
    for (genvar n = 0; n < 8; n = n + 1) begin
        assign used[n] = credits[11*n+:11] != 0;
        assign sane[n] = !used[n] || credits[11*n+:11] >= 1023 && credits[11*n+:11] < 1796;
        assign members[n] = used[n] && {keys[42*n+30+:2], keys[42*n+32]} == row;
        assign shares[K*n+:K] = earlier[32+n] ? `FINE.u_count.u_store.ram[n][K-1:0] : 0;
    end
    for (genvar n = 0; n < 4; n = n + 1) begin
        wire [41:0] key = slots[n] ? keys[84*n+42+:42] : keys[84*n+:42];
        wire [10:0] credit = slots[n] ? credits[22*n+11+:11] : credits[22*n+:11];
        assign looked_up[n] = read_credits[11*n+:11] == credit && `WAYS.used[n] == (credit != 0)
            && (!`WAYS.hits[n] || credit != 0 && {key[31:30], key[32]} == deciding);
    end
    wire credits_are_sane = &sane;
    wire ways_see_their_slots = &looked_up && (!`WAYS.asking_late || `WAYS.present_late);

    // The row's tokens in the last nine clocks, and their number up to each of those.
    wire token_is_mine = `BANK.token_valid && {`BANK.token_key_kind, `BANK.token_key_src[0]} == row;
    reg [8:0] mine = 0;
    reg [10*K-1:0] entered = 0;
    wire [8:0] counted_in;
    for (genvar n = 0; n < 9; n = n + 1) begin
        wire [K-1:0] sum = entered[K*n+K+:K] + mine[n];
        assign counted_in[n] = entered[K*n+:K] == sum;
    end

    wire [7:0] chosen = 8'd1 << `WAYS.address[2:0];
    wire was_mine = (earlier[7:0] & chosen) != 0, is_mine = (members & chosen) != 0;
    wire leaves_mine = {`WAYS.leaving_kind, `WAYS.leaving_src[0]} == row;
    wire verdicts_are_true = ((members ^ earlier[7:0]) & ~(`WAYS.verdict_claimed ? chosen : 8'd0)) == 0
        && (`WAYS.verdict_claimed
            ? !`WAYS.verdict_passed && is_mine == mine[4] && (`WAYS.verdict_placed || !mine[4])
                && was_mine == (`WAYS.verdict_displaced && leaves_mine)
            : !`WAYS.verdict_displaced && (`WAYS.verdict_placed
                ? !`WAYS.verdict_passed && is_mine == mine[4] && leaves_mine == mine[4]
                : mine[4] == (`WAYS.verdict_passed && leaves_mine)));

    wire [2:0] at = `FINE.u_count.route_writing[2:0];
    wire [7:0] next_members = earlier[31:24];
    wire [K-1:0] next_share = next_members[at] ? `FINE.u_count.u_store.result[K-1:0] : 0;
    wire [K-1:0] change = next_share - shares[K*at+:K], in_fine;
    wire fine_adds_up;
    bag #(8) fine (clk, shares, at, change, in_fine, fine_adds_up);

    // What leaves them goes to the queue, or is refused and goes on.
    wire [K-1:0] left = `BANK.u_fine.leftover_reason != 0
        && {`BANK.u_fine.leftover_key_kind, `BANK.u_fine.leftover_key_src[0]} == row
        ? `BANK.u_fine.leftover_tally_count[K-1:0] : 0;
    reg [K-1:0] shed = 0, gone = 0, pushed = 0;
    wire [K-1:0] due = mine[8] - change;
    reg [K-1:0] was_due = 0;
    wire fine_keeps_or_sheds = left == was_due;

    // ---- The queue ----

    // `through` has `pushed` as it was after each record.
    reg [K-1:0] through [0:15];
    reg [K-1:0] popped = 0;
    wire [4:0] level = `QUEUE.held[4:0], head = `QUEUE.write_pointer[4:0] - level;
    wire [4:0] fetches = head + `QUEUE.front_valid + `QUEUE.fetched;
    wire [3:0] second = head + `QUEUE.front_valid, last = `QUEUE.write_pointer[3:0] - 4'd1;
    wire [221:0] at_head = `QUEUE.ram[head[3:0]], at_second = `QUEUE.ram[second];
    wire [15:0] queued_adds_up;
    for (genvar n = 0; n < 16; n = n + 1) begin
        wire [3:0] place = n - head[3:0];
        wire [221:0] word = `QUEUE.ram[n];
        wire [K-1:0] sum = (place == 0 ? popped : through[(n+15)%16])
            + ({word[13:12], word[2]} == row ? word[44+:K] : {K{1'b0}});
        assign queued_adds_up[n] = place >= level || word[1:0] != 0 && through[n] == sum;
    end
    wire queue_is_in_order = `QUEUE.held <= 16 && `QUEUE.write_pointer < 32 && `QUEUE.read_pointer == fetches
        && level >= {1'b0, `QUEUE.front_valid} + `QUEUE.fetched
        && (!`QUEUE.front_valid || `SUMMARY(at_head) == {`QUEUE.front_tally_count[K-1:0],
            `QUEUE.front_key_kind, `QUEUE.front_key_src[0], `QUEUE.front_reason})
        && (!`QUEUE.fetched || `SUMMARY(at_second) == {`QUEUE.ram_read_data_tally_count[K-1:0],
            `QUEUE.ram_read_data_key_kind, `QUEUE.ram_read_data_key_src[0], `QUEUE.ram_read_data_reason});
    wire queue_adds_up = &queued_adds_up && pushed == (level == 0 ? popped : through[last]);
    wire [K-1:0] popping = `BANK.taken[0] && {`BANK.spilled_key_kind, `BANK.spilled_key_src[0]} == row
        ? `BANK.spilled_tally_count[K-1:0] : 0;

    // ---- The coarse entries, and the row itself ----

    reg [10*K-1:0] passing = 0;
    reg [11*K-1:0] refused = 0;
    wire [K-1:0] refusing = `BANK.u_spill.refusing ? left : 0;
    wire [9:0] handed_on;
    for (genvar n = 0; n < 10; n = n + 1) begin
        wire [K-1:0] sum = refused[K*n+K+:K] + passing[K*n+:K];
        assign handed_on[n] = refused[K*n+:K] == sum;
    end

    wire [167:0] large_keys = {`BOTH(`LEVELS.u_lookup_1), `BOTH(`LEVELS.u_lookup_0)};
    wire [4:0] row_address = {2'd0, row[0], row[2:1]};
    wire [24:0] addresses = {row_address, 5'd17, 5'd16, 5'd9, 5'd8};
    wire [3:0] large_used;
    wire [4:0] large_members;
    reg [24:0] large_earlier = 0;
    wire [5*K-1:0] large_shares;
    wire [4:0] large_chosen, large_at;
    for (genvar n = 0; n < 4; n = n + 1) begin
        assign large_used[n] = large_keys[42*n];
        assign large_members[n] = large_used[n] && {large_keys[42*n+30+:2], large_keys[42*n+32]} == row;
    end
    assign large_members[4] = 1;
    wire [4:0] large_now = large_earlier[24:20] | 5'h10, large_next = large_earlier[19:15] | 5'h10;
    for (genvar n = 0; n < 5; n = n + 1) begin
        wire [47:0] count = `COARSE.u_count.u_store.ram[addresses[5*n+:5]];
        assign large_shares[K*n+:K] = large_now[n] ? count[K-1:0] : 0;
        assign large_chosen[n] = `LEVELS.address[4:0] == addresses[5*n+:5];
        assign large_at[n] = `COARSE.u_count.route_writing[4:0] == addresses[5*n+:5];
    end

    wire [9:0] age = `BANK.u_coarse.age;
    reg [9*K-1:0] amounts = 0;
    wire [K-1:0] amount = amounts[4*K+:K];
    wire amounts_arrive = amounts[8*K+:K] == `COARSE.amount_count[K-1:0];
    wire [4:0] large_before = large_earlier[4:0] | 5'h10;
    wire finds_mine = age[4] && `LEVELS.emptied != 0 && {`LEVELS.leaving_kind, `LEVELS.leaving_src[0]} == row;
    wire levels_are_true = ((large_members ^ large_before) & ~(`LEVELS.claimed ? large_chosen : 5'd0)) == 0
        && passing[5*K+:K] == ((large_members & large_chosen) != 0 ? amount : 0)
        && finds_mine == (`LEVELS.claimed && (large_before & large_chosen) != 0);

    wire [2:0] index = large_at[0] ? 0 : large_at[1] ? 1 : large_at[2] ? 2 : large_at[3] ? 3 : 4;
    wire [K-1:0] large_share = (large_next & large_at) != 0 ? `COARSE.u_count.u_store.result[K-1:0] : 0;
    wire [K-1:0] large_change = large_at != 0 ? large_share - large_shares[K*index+:K] : 0, in_coarse;
    wire coarse_adds_up;
    bag #(5) coarse (clk, large_shares, index, large_change, in_coarse, coarse_adds_up);

    wire held = `BANK.swept_reason != 0;
    wire [K-1:0] found = (held || age[9] && `BANK.swept_part != 0)
        && {`BANK.swept_key_kind, `BANK.swept_key_src[0]} == row ? `BANK.swept_tally_count[K-1:0] : 0;
    reg [K-1:0] was_found = 0, swept = 0, collected = 0;
    wire [K-1:0] finding = passing[9*K+:K] - large_change, collecting = `BANK.taken[1] ? found : 0;
    wire coarse_keeps_or_gives = was_found == (age[9] ? found : 0);

    // ---- The sums ----

    wire [K-1:0] fine_sum = in_fine + shed, shed_sum = gone + was_due, gone_sum = pushed + refused[0+:K];
    wire [K-1:0] coarse_sum = in_coarse + swept, swept_sum = collected + found;
    wire delays_add_up = &counted_in && &handed_on;
    wire fine_flows = entered[9*K+:K] == fine_sum && shed == shed_sum;
    wire leftovers_flow = gone == gone_sum;
    wire coarse_flows = refused[10*K+:K] == coarse_sum;
    wire findings_flow = swept == swept_sum;

    // ---- The sweep ----

    // `pending` has the slots that it has yet to probe, now and in the nine clocks before. `active`
    // has the clocks with a token or a fine probe. `dirty`: a token has come since it began.
    wire [2:0] phase = `SWEEPER.phase;
    wire [6:0] part = `SWEEPER.part;
    wire [2:0] slot = `SWEEPER.slot[2:0];
    wire [12:0] pending;
    for (genvar n = 0; n < 12; n = n + 1)
        assign pending[n] = part[n/2:0] != 0 && !(part[n/2] && slot > n % 2);
    assign pending[12] = part != 0 && !(part[6] && slot > row_address[2:0]);
    reg [9*13-1:0] pended = 0;
    reg [20:0] active = 0;
    reg dirty = 0;

    wire [15:0] fine_age = `SWEEPER.age;
    wire [11:0] probing = {age, `SWEEPER.probing_coarse, held};
    wire sweeper_is_sane = !`SWEEPER.is_wipe && phase <= OWING && (part & part - 7'd1) == 0
        && `SWEEPER.slot < (part[6] ? 8 : 2) && (probing & probing - 12'd1) == 0
        && (phase == FINE) == (part[3:0] != 0) && (phase == SETTLING || phase == COARSE) == (part[6:4] != 0)
        && (phase != SETTLING || part[4] && slot == 0)
        && `SWEEPER.at_last_slot == (part != 0 && slot == (part[6] ? 7 : 1))
        && (!`SWEEPER.probing_fine || phase == FINE) && (!`SWEEPER.probing_coarse || phase == COARSE)
        && (!`SWEEPER.wants || age[9:1] == 0 && !age[0] && !held && (phase == COARSE || phase == CLOSING))
        && (!`SWEEPER.probing_coarse || `BANK.u_spill.refused_reason == 0)
        && (phase != IDLE && phase != OWING || probing == 0);
    wire settles = dirty || phase == FINE || (phase == SETTLING
        ? (active[15:0] & ~fine_age & fine_age - 16'd1) == 0 : active[15:0] == 0);
    wire leftovers_follow_activity = (active[9] || `BANK.u_fine.leftover_reason == 0 && was_due == 0)
        && (mine & ~active[8:0]) == 0 && (active[14] || !`LEVELS.present_late)
        && (age[3] || `LEVELS.probing_late == 0);
    wire [9:0] passing_is_active;
    for (genvar n = 0; n < 10; n = n + 1) assign passing_is_active[n] = active[10+n] || passing[K*n+:K] == 0;
    wire passing_follows_activity = &passing_is_active && (active[10] || `BANK.u_spill.refused_reason == 0);
    wire fine_probes_empty = dirty || (used & ~pended[3*13+:8]) == 0;
    wire coarse_probes_empty = dirty || (large_used & ~pended[3*13+8+:4]) == 0;
    wire the_row_is_emptied = dirty || pended[8*13+12] || large_shares[4*K+:K] == 0;
    wire ends_empty = dirty || phase != IDLE && phase != OWING
        || active == 0 && pended == 0 && earlier == 0 && (large_earlier & ~25'h1084210) == 0;
    wire at_rest = !dirty && phase == IDLE && level == 0;
    wire [K-1:0] given = popped + collected;
    wire rest_means_given = !at_rest || entered[0+:K] == given;

    integer m;
    always @(posedge clk) begin
        earlier <= {earlier, members};
        large_earlier <= {large_earlier, large_members};
        mine <= {mine, token_is_mine};
        entered <= {entered, entered[0+:K] + token_is_mine};
        {was_due, shed, gone} <= {due, shed + due, gone + left};
        if (`QUEUE.pushing) pushed <= pushed + left;
        for (m = 0; m < 16; m = m + 1)
            if (`QUEUE.pushing && `QUEUE.write_pointer[3:0] == m) through[m] <= pushed + left;
        popped <= popped + popping;
        passing <= {passing, refusing};
        amounts <= {amounts, `BANK.u_spill.refused_reason != 0 ? `BANK.u_spill.refused_tally_count[K-1:0] : {K{1'b0}}};
        refused <= {refused, refused[0+:K] + refusing};
        {was_found, swept, collected} <= {finding, swept + finding, collected + collecting};
        pended <= `BANK.sweep ? ~117'd0 : {pended, pending};
        active <= {active, `BANK.token_valid || `SWEEPER.probing_fine};
        dirty <= !`BANK.sweep && (dirty || `BANK.token_valid);
    end

    wire overflows_to_a_coarse_entry = refusing != 0 && `BANK.u_fine.leftover_reason == 2;
    wire sweeps_under_an_event = `WAYS.verdict_probed && `WAYS.verdict_displaced && mine[4];
    wire gives_the_row = collecting == 9 && `BANK.swept_part[2];
