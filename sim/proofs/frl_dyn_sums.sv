// From the facts of frl_dyn.sv, inside whose module this stands, to the sums of frl_dyn_law.sv.

    wire assumes_what_is_proved = holds_start && holds_valid_means_counted && holds_queue_contents
        && holds_queue_credit && holds_each_event_is_placed_once && holds_one_slot_an_event
        && holds_hits_are_in_range && holds_records_are_owed && holds_records_have_the_count
        && holds_records_have_the_key && holds_records_leave_as_they_came && holds_records_are_packed
        && holds_idle_means_idle && holds_flush && holds_events_are_reported;

    // ---- Where the row's events are ----

    // `shares` has each slot's part of the row, and `below` the sum over the slots below each.
    // What a slot gives up is `due`, and `left` is the sum of that, now and in the clocks before.
    reg [16*N-1:0] shares = 0;
    reg [16*N+15:0] below = 0;
    reg [15:0] below_slot = 0, up_to_slot = 0, entered = 0, due0 = 0, due1 = 0, due2 = 0;
    reg [15:0] left0 = 0, left1 = 0, left2 = 0, left3 = 0;
    reg [$clog2(N)-1:0] at, at0 = 0, at1 = 0, at2 = 0;
    integer j, k;
    always @* begin
        at = 0;
        for (j = 0; j < N; j = j + 1) if (acting[j]) at = j;
    end
    wire gain = place && placed_key[ROW-1:0] == row;
    wire [15:0] share = shares[{at, 4'd0}+:16], slot_share = shares[{slot, 4'd0}+:16];
    wire [15:0] due = `SLOTS.fresh || `SLOTS.swept ? share : gain && share == 65534 ? 65535 : 0;
    wire [15:0] change = gain - due, new_share = share + change;

    // `through` has `left3` as it was after each record in the queue.
    reg [16*16-1:0] through = 0;
    reg [3:0] first = 0;
    reg [15:0] before_followed = 0;
    wire [3:0] next_place = first + queued, last_place = next_place - 4'd1;
    wire [3:0] followed_place = first + ahead, place_ahead = followed_place - 4'd1;

    always @(posedge clk) begin
        for (k = 0; k < N; k = k + 1) begin
            if (at == k) shares[16*k+:16] <= new_share;
            if (at <= k) below[16*(k+1)+:16] <= below[16*(k+1)+:16] + change;
        end
        if (at < slot) below_slot <= below_slot + change;
        if (at <= slot) up_to_slot <= up_to_slot + change;
        entered <= entered + gain;
        {due0, due1, due2, at0, at1, at2} <= {due, due0, due1, at, at0, at1};
        {left0, left1, left2, left3} <= {left0 + due, left0, left1, left2};
        for (k = 0; k < 16; k = k + 1) if (`QUEUE.push && next_place == k) through[16*k+:16] <= left2;
        if (taken) first <= first + 4'd1;
        if (!following) before_followed <= left3;
        if (rst) begin
            {shares, below, below_slot, up_to_slot, entered} <= 0;
            {due0, due1, due2, left0, left1, left2, left3} <= 0;
        end
    end

    // ---- What the induction needs ----

    wire holds_empty_start = started || {below, shares, below_slot, up_to_slot, offered, entered} == 0;

    // The row's events go from the port to the slots,
    wire holds_offered_events_enter = offered == entered
        + {15'd0, counted && counted_key[ROW-1:0] == row} + {15'd0, unplaced && placed_key[ROW-1:0] == row};
    wire holds_share = slot_share == (key0[ROW-1:0] == row ? count0 : 0);
    reg free_slots_have_none, sums_are_right;
    integer m;
    always @* begin
        {free_slots_have_none, sums_are_right} = 2'b11;
        for (m = 0; m < N; m = m + 1) begin
            if (!valid[m] && shares[16*m+:16] != 0) free_slots_have_none = 0;
            if (below[16*(m+1)+:16] != below[16*m+:16] + shares[16*m+:16]) sums_are_right = 0;
        end
    end
    wire holds_free_slots_have_none = free_slots_have_none;
    wire goal_free_slots_have_none = valid[slot] || slot_share == 0;
    wire [31:0] around_slot = below >> {slot, 4'd0};
    wire holds_copies_of_sums = below[15:0] == 0 && around_slot == {up_to_slot, below_slot};
    wire holds_sums = sums_are_right;
    wire goal_sums = up_to_slot == below_slot + slot_share;
    wire holds_entered_events_stay_or_leave = entered == below[16*N+:16] + left0;

    // from the slots to the queue,
    wire holds_what_has_left = left0 == left1 + due0 && left1 == left2 + due1 && left2 == left3 + due2;
    wire [15:0] pushed_worth = `QUEUE.push && pushed_key[ROW-1:0] == row ? `QUEUE.tail_count : 0;
    (* depth = 3 *) wire holds_dues_are_pushed = pushed_worth == due2;
    wire goal_dues_are_pushed = pushed ? pushed_worth == due2 : at2 != slot || due2 == 0;
    (* depth = 3 *) wire holds_idle_owes_nothing = !idle || {due0, due1, due2} == 0;
    wire goal_idle_owes_nothing = !idle || (at0 != slot || due0 == 0) && (at1 != slot || due1 == 0)
        && (at2 != slot || due2 == 0);

    // and from the queue to the port. Any record may be the one that is followed.
    wire [15:0] followed_worth = followed_key[ROW-1:0] == row ? followed[15:0] : 0;
    wire holds_queue_end = left3 == (queued == 0 ? recorded : through[{last_place, 4'd0}+:16]);
    wire holds_followed_sums = !following
        || through[{followed_place, 4'd0}+:16] == before_followed + followed_worth
        && before_followed == (ahead == 0 ? recorded : through[{place_ahead, 4'd0}+:16]);
    wire head_adds_up = through[{first, 4'd0}+:16] == recorded + worth;
    wire holds_queue_head = !rec_valid || head_adds_up;
    wire goal_queue_head = !followed_leaves || head_adds_up;

    // ---- The claim ----

    wire holds_records_add_up = records_add_up;

    // ---- Covers ----

    wire meets_a_balanced_row = !unflushed && idle && offered == 1000;
    (* depth = 3 *) wire meets_a_record_of_the_row = taken && worth == 1000 && due2 == 65535;
