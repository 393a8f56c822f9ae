// The `seen` register is the number of events that the ports offered while the monitor was enabled.
//
// The gateware adds `seen` up from the other totals, so their sum proves nothing. The watcher counts
// `ev_valid` by itself, modulo 256, and follows the host's writes to know when. From the inside it
// takes only what `status` shows. Every input is free in every clock.
//
// Defines: DEPTH events in the FIFO of a `soc` monitor.

`define MONITOR dut.u_monitor
`define COMMANDS dut.u_monitor.u_commands
`define QUEUED dut.u_monitor.u_queued
`define INTAKE dut.u_monitor.u_queued.u_intake
`define FIFO dut.u_monitor.u_queued.u_intake.u_fifo
`define CORE dut.u_monitor.u_queued.u_counter.u_frl_dyn.u_pipeline
`define SLOTS dut.u_monitor.u_queued.u_counter.u_frl_dyn.u_entries.u_slots
`define QUEUE dut.u_monitor.u_queued.u_counter.u_frl_dyn.u_entries.u_counts.u_queue
`define SEEN dut.u_monitor.u_totals.u_total_0

module proof (
    input clk, rst, ev_valid, registers_request_read, registers_request_write,
    input [7:0] ev_src, ev_dst,
    input [61:0] ev_addr,
    input [8:0] ev_type,
    input [14:0] registers_request_address,
    input [31:0] registers_request_write_data,
    input [3:0] registers_request_byte_enable
);
    localparam DEPTH = `DEPTH;
    localparam COMMAND = 'h14 / 4, INIT_WORD = 'h18 / 4, SNAPSHOT = 'h3c / 4, SEEN = 'h40 / 4;
    localparam RESET = 1, INIT = 2;
    wire [31:0] registers_read_data;
    top dut (.*, .ev_room(), .registers_interrupt());
    `include "probes.vh"

    // ---- The watcher ----

    wire pending = `COMMANDS.pending;
    wire busy = pending || `QUEUED.intake_busy || `QUEUED.counter_monitor_busy;

    // The last clock's access.
    reg read = 0, write = 0;
    reg [14:0] address = 0;
    reg [31:0] data = 0;
    reg [3:0] lanes = 0;
    always @(posedge clk) {read, write, address, data, lanes} <= {registers_request_read,
        registers_request_write, registers_request_address, registers_request_write_data,
        registers_request_byte_enable};
    wire keyed = write && &lanes && data[7:0] == 8'hc5;
    wire [7:0] opcode = data[15:8], number = data[23:16];

    reg [7:0] commands = 0, snapshots = 0, offered = 0, copy = 0, answer1 = 0, answer2 = 0;
    reg clearing = 0, staged = 0, enabling = 0, enabled = 0, copied_at_rest = 0;
    reg [1:0] answering = 0;
    // The clocks before this one in which the monitor was idle and was offered nothing.
    reg [2:0] rested = 0;
    wire commanded = keyed && address == COMMAND && number == commands + 8'd1
        && (opcode == RESET || !pending);
    always @(posedge clk) begin
        if (write && address == INIT_WORD && lanes[0]) staged <= data[0];
        if (commanded) commands <= number;
        if (commanded && opcode == INIT) enabling <= staged;
        enabled <= enabling;
        offered <= offered + (ev_valid && enabled);
        rested <= {rested, !busy && !ev_valid};
        if (keyed && address == SNAPSHOT && number != snapshots)
            {snapshots, copy, copied_at_rest} <= {number, offered, &rested};
        answering <= {answering, read && address == SEEN && copied_at_rest};
        {answer1, answer2} <= {copy, answer1};
        clearing <= rst || commanded && opcode == RESET;
        if (clearing) {staged, enabling, enabled, offered, snapshots, copied_at_rest} <= 0;
        if (rst) commands <= 0;
    end

    // ---- What the induction needs ----

    localparam READY = 0, TAKEN = 1, WAITING = 2, ISSUING = 3, FINISHING = 4;
    localparam FLOWING = 0, MARKING = 1, DRAINING = 2, HOLDING = 3;
    wire [2:0] progress = `COMMANDS.progress;
    wire [1:0] gate = `INTAKE.gate;
    wire [15:0] level = `FIFO.held, ahead = `INTAKE.ahead;
    wire core_enabled = `CORE.u_filter.enable, initialising = `COMMANDS.operation == INIT;

    wire same_registers = clearing == `COMMANDS.clearing
        && commands == `COMMANDS.last[23:16] && staged == `COMMANDS.staged_init_word[0]
        && enabling == `COMMANDS.enabling && enabled == `INTAKE.counting
        && snapshots == `MONITOR.u_totals.sequence_s;
    wire [$clog2(DEPTH):0] in_ram = `FIFO.write_pointer - `FIFO.read_pointer;
    wire sound_fifo = level <= DEPTH && level == {1'b0, in_ram} + `FIFO.fetched + `FIFO.front_valid
        && `FIFO.write_pointer < 2 * DEPTH && `FIFO.read_pointer < 2 * DEPTH;
    wire [4:0] records_in_ram = `QUEUE.write_pointer - `QUEUE.read_pointer;
    wire sound_core = `SLOTS.in_sweep == (|`SLOTS.broom) && !(`CORE.comparing && `CORE.rejected)
        && `QUEUE.held == {1'b0, records_in_ram} + `QUEUE.fetched + `QUEUE.front_valid
        && `QUEUE.held <= 16 && `QUEUE.write_pointer < 32 && `QUEUE.read_pointer < 32;
    wire sound_gate = `INTAKE.closed == (gate == MARKING || gate == HOLDING)
        && (gate != DRAINING || ahead != 0 && ahead <= level);
    wire sound_progress = clearing || progress <= FINISHING
        && (progress == TAKEN ? gate == FLOWING : progress == READY ? gate == FLOWING || gate == HOLDING
            : progress == WAITING ? gate != FLOWING : gate == HOLDING)
        && `COMMANDS.issue_init == (progress == ISSUING && initialising)
        && (!`COMMANDS.issue_swap_all || progress == ISSUING);
    (* depth = 2 *) wire holds_states = same_registers && sound_fifo && sound_core && sound_gate
        && sound_progress && `INTAKE.losses <= 1 && `SEEN.step <= 2;
    (* depth = 5 *) wire holds_commands_find_the_core_idle = clearing || progress != ISSUING
        || !`QUEUED.counter_monitor_busy;
    wire changing = initialising && progress >= TAKEN && progress <= ISSUING;
    wire holds_enables = clearing || (changing || core_enabled == enabling)
        && (progress == TAKEN ? core_enabled == enabled : enabled == enabling)
        && enabling == (progress == TAKEN && initialising ? staged : `COMMANDS.applied[0]);

    // The core ignores the events ahead of an enable, and those behind a disable.
    wire [7:0] before_command = gate == MARKING ? level : gate == DRAINING ? ahead : 0;
    wire [7:0] in_fifo = (core_enabled ? before_command : 0) + (enabled ? level - before_command : 0);
    wire [7:0] on_the_way = in_fifo + `CORE.comparing + `CORE.rejected + `INTAKE.losses + `SEEN.step;
    wire holds_nothing_vanishes = clearing || offered == `SEEN.low[7:0] + on_the_way;
    (* depth = 3 *) wire holds_rest = !(&rested) || on_the_way == 0;
    (* depth = 2 *) wire holds_copy = !copied_at_rest || copy == `SEEN.copied_low[7:0];

    // ---- The claim ----

    // A read of `seen`, after a snapshot at rest.
    (* depth = 4 *) wire holds_seen_is_what_was_offered = !answering[1]
        || registers_read_data[7:0] == answer2;

    // ---- Covers ----

    wire reaches_an_offered_event = offered == 1;
    (* depth = 4 *) wire meets_an_answer = answering[1] && answer2 == 100;
    wire meets_a_loss_behind_a_disable = !clearing && gate == DRAINING && core_enabled && !enabled
        && level == DEPTH && ev_valid;
endmodule
