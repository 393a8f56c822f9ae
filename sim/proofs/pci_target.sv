// PCI_Target never drives the bus out of turn, and keeps the latency limits.
//
// The master, the other targets and the monitor behind the register bus are free, but for the
// rules under "What the others must keep to". Edge 0 is a transaction's address phase.

`define SEQUENCER dut.u_target.u_sequencer
`define TRANSACTION dut.u_target.u_transaction
`define HEADER dut.u_target.u_configuration

module proof (
    input clk, rst, pci_frame_n, pci_irdy_n, pci_idsel, pci_par_i, registers_interrupt,
    input [3:0] pci_cbe_n,
    input [31:0] pci_ad_i, registers_read_data,
    // Another target has TRDY# or STOP# low.
    input other_answers
);
    wire pci_ad_oe, pci_par_o, pci_par_oe, pci_perr_n, pci_perr_oe, pci_serr_oe, pci_inta_oe;
    wire pci_devsel_n, pci_devsel_oe, pci_trdy_n, pci_trdy_oe, pci_stop_n, pci_stop_oe;
    wire [31:0] pci_ad_o;
    top dut (
        .*, .registers_request_read(), .registers_request_write(), .registers_request_address(),
        .registers_request_write_data(), .registers_request_byte_enable()
    );
    `include "probes.vh"

    // ---- The watcher ----

    wire frame = !pci_frame_n, irdy = !pci_irdy_n;
    wire devsel = pci_devsel_oe && !pci_devsel_n;
    wire trdy = pci_trdy_oe && !pci_trdy_n, stop = pci_stop_oe && !pci_stop_n;

    // `busy` runs from edge 1 to the edge at which the last data phase ends.
    reg started = 0, busy = 0, first = 0, claimed = 0, was_meant = 0, idsel = 0;
    reg [3:0] command = 0;
    reg [31:0] address = 0;
    // Edges since the address phase, and since it or the last finished data phase.
    reg [4:0] age = 0, waited = 0;

    wire is_memory = command == 6 || command == 7 || command == 12 || command == 14 || command == 15;
    wire decodes = is_memory && `HEADER.command[1] && address[31:17] == `HEADER.base[31:17]
        || (command == 10 || command == 11) && idsel && address[1:0] == 0 && address[10:8] == 0;
    wire meant = busy && (age == 1 ? decodes : was_meant);
    wire bad_address = ^{address, command, pci_par_i} && `HEADER.command[6];
    wire reading = !command[0];

    wire answered = meant ? trdy || stop : other_answers;
    wire aborted = !claimed && age >= 5;
    wire phase_ends = busy && irdy && (answered || aborted);
    wire ends = phase_ends && !frame;

    reg just_ended = 0, past_frame = 0, past_irdy = 0, past_ad_oe = 0, past_parity = 0;
    reg pending = 0, past_low = 0, past_perr = 0, past_stop = 0;
    reg [2:0] past_control = 0, wrote = 0;
    reg [31:0] past_data = 0;
    always @(posedge clk) begin
        started <= 1;
        if (age != 31) age <= age + 5'd1;
        if (waited != 31) waited <= waited + 5'd1;
        if (phase_ends) {first, waited} <= {1'b0, 5'd1};
        if (busy && age == 1) {was_meant, claimed} <= {decodes, decodes && !bad_address};
        if (ends) {busy, claimed} <= 0;
        if (!busy && frame) begin
            {busy, first, age, waited} <= {2'b11, 5'd1, 5'd1};
            {command, address, idsel} <= {pci_cbe_n, pci_ad_i, pci_idsel};
        end
        just_ended <= ends && claimed;
        {past_frame, past_irdy} <= {frame, irdy && !phase_ends};
        {past_ad_oe, past_parity} <= {pci_ad_oe, ^{pci_ad_o, pci_cbe_n}};
        pending <= (trdy || stop) && !irdy;
        {past_control, past_data, past_stop} <= {devsel, trdy, stop, pci_ad_o, stop && frame};
        {past_low, past_perr} <= {devsel || trdy || stop, pci_perr_oe && !pci_perr_n};
        wrote <= {wrote[1:0], irdy && trdy && !reading};
        if (rst) {busy, claimed, just_ended, wrote} <= 0;
    end

    // ---- What the others must keep to ----

    wire assumes_a_reset_first = started || rst;
    wire assumes_an_idle_bus_in_reset = !rst || !frame && !irdy;
    wire assumes_frame_rises_only_with_irdy = rst || !busy || frame || irdy;
    wire assumes_frame_stays_high = rst || !busy || past_frame || !frame;
    wire assumes_a_ready_master_waits = rst || !busy || !past_irdy || age == 1 || aborted
        || irdy && frame == past_frame;

    // ---- What the induction needs ----

    localparam IDLE = 0, FETCH = 1, WAIT = 2, DATA = 3, STOPPING = 4;
    wire [2:0] state = `SEQUENCER.state;
    wire [2:0] levels = {`SEQUENCER.devsel_level, `SEQUENCER.trdy_level, `SEQUENCER.stop_level};
    wire decoding = busy && age == 1;
    wire holds_watcher = (!busy || started && age != 0 && waited != 0 && (age != 1 || first)
            && (!first || waited == age))
        && (!claimed || busy && was_meant && age >= 2) && !(busy && just_ended && age != 1);
    wire holds_sample = !started || dut.u_target.sample_address_phase == decoding
        && dut.u_target.sample_frame_n == !past_frame && (busy || !past_frame)
        && (!decoding || {dut.u_target.sample_ad, dut.u_target.sample_cbe_n,
            dut.u_target.sample_idsel} == {address, command, idsel})
        && `HEADER.base[16:0] == 0;
    wire holds_state = state <= STOPPING && (state != IDLE) == claimed
        && `SEQUENCER.driving == (claimed || just_ended) && !(claimed && just_ended)
        && `SEQUENCER.driving_data == (claimed && reading) && `SEQUENCER.took == wrote[0]
        && (!claimed || `TRANSACTION.writing == !reading) && (!just_ended || levels == 3'b111)
        && (state != FETCH || levels == 3'b011 && reading && waited <= 2)
        && (state != WAIT || levels == 3'b011 && reading && waited + `TRANSACTION.countdown <= 5)
        && (state != DATA || levels[2:1] == 0) && (state != STOPPING || levels == 3'b010)
        && (started || `HEADER.base == 0);

    // ---- The claims ----

    wire holds_reset_floats_everything = !rst || {pci_ad_oe, pci_par_oe, pci_perr_oe, pci_serr_oe,
        pci_inta_oe, pci_devsel_oe, pci_trdy_oe, pci_stop_oe} == 0;

    // The control lines are driven from edge 2 of a transaction that is meant for this target,
    // and then high for one clock.
    wire holds_control_in_turn = rst || {pci_devsel_oe, pci_trdy_oe, pci_stop_oe}
        == {3{claimed || just_ended}} && devsel == claimed && (!trdy && !stop || devsel);
    wire holds_control_is_released_high = rst || !past_low || pci_devsel_oe;

    // AD is driven only in its reads, after the turnaround; PAR follows a clock later.
    wire holds_data_in_turn = rst || pci_ad_oe == (claimed && reading);
    wire holds_parity_in_turn = rst || pci_par_oe == past_ad_oe && (!pci_par_oe || pci_par_o == past_parity);
    wire holds_perr_in_turn = rst || (pci_perr_oe && !pci_perr_n ? wrote[1] : pci_perr_oe == past_perr);

    wire holds_answers_are_stable = rst || (!pending || {devsel, trdy, stop} == past_control
        && (!reading || pci_ad_o == past_data)) && (!past_stop || stop);

    // PCI allows 16 clocks for the first data phase and 8 for each later one.
    wire holds_latency = rst || !claimed || trdy || stop || waited < (first ? 15 : 7);

    // ---- Covers ----

    wire reaches_a_header_read = trdy && irdy && pci_ad_oe;
    wire reaches_a_burst_read = trdy && irdy && reading && is_memory && !first;
    wire reaches_a_disconnect = state == STOPPING;
    wire reaches_a_parity_error = past_perr;
    wire reaches_back_to_back = just_ended && frame;
endmodule
