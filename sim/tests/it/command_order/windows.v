// Measurements under traffic that never rests, on a monitor with the `registers` port.
//
// A transfer's page says when it happened: OUTSIDE or INSIDE the measurement, or, where the tap
// promises no one edge, while the enable or the disable was pending (EITHER).
//
// Defines: one of AXI, AXI_LITE, WISHBONE, PIPELINED, BLINK and EVENTS; OWN_CLOCK; LAG, the edges
// after a command's write that are still ahead of it. Arguments: +half=PS of the bus's clock.
`timescale 1ps / 1ps
module tb;
    localparam OUTSIDE = 0, INSIDE = 1, EITHER = 2;
    localparam RESET = 1, INIT = 2, SWAP_ALL = 3;
    integer seed = 1, bus_seed = 2, half = 5000, rounds = 16;

    reg clk = 0, rst = 1, own_clock = 0, stopped = 0;
    // The second word of a packet comes next. The clock stops only between packets.
    reg second = 0;
    always #5000 clk = !clk;
    initial begin
        if ($value$plusargs("half=%d", half));
        #137 forever #(half) own_clock = !own_clock && (!stopped || second);
    end
`ifdef OWN_CLOCK
    wire bus_clock = own_clock;
`else
    wire bus_clock = clk;
`endif

    // ---- The bus ----

    integer busy = 0, spoiling = 0, carried[0:2], counted[0:2];
    reg [1:0] page = OUTSIDE;
    // Unknown at first, as a design's outputs are before its reset.
    reg reads, writes, too_wide;
    wire [5:0] source = {too_wide, 5'd0};
    wire [31:0] address = {page, 12'd0};
`ifdef AXI
    `define TWO_AT_ONCE
`elsif AXI_LITE
    `define TWO_AT_ONCE
`endif
`ifdef TWO_AT_ONCE
    wire [1:0] transfers = reads + writes;
`elsif BLINK
    wire [1:0] transfers = second;
    always @(posedge bus_clock) second <= reads === 1 && !second;
`else
    wire [1:0] transfers = reads || writes;
`endif
    always @(posedge bus_clock) begin
        if (transfers) carried[page] = carried[page] + transfers;
        reads <= {$random(bus_seed)} % 100 < busy;
        writes <= {$random(bus_seed)} % 100 < busy;
        too_wide <= {$random(bus_seed)} % 100 < spoiling;
    end

    reg read = 0, write = 0;
    reg [14:0] register = 0;
    reg [31:0] written = 0;
    wire [31:0] read_data;
    hsc_monitor monitor (
        .clk(clk), .rst(rst),
`ifdef BLINK
        .blink_clk(bus_clock), .blink_valid(reads === 1 || second), .blink_first(!second),
        .blink_data(second ? {16'd0, address, 16'd0} : {32'h4, 10'd0, source, 16'd0}),
`elsif EVENTS
        .ev_valid(reads || writes), .ev_src({2'd0, source}), .ev_dst(8'd0),
        .ev_addr({32'd0, address[31:2]}), .ev_type(9'h29), .ev_room(),
`else
    `ifdef OWN_CLOCK
        .mon_clk(bus_clock),
    `endif
    `ifdef TWO_AT_ONCE
        .mon_axi_arvalid(reads), .mon_axi_arready(1'b1), .mon_axi_araddr(address),
        .mon_axi_awvalid(writes), .mon_axi_awready(1'b1), .mon_axi_awaddr(address),
    `else
        .mon_wb_cyc(1'b1), .mon_wb_stb(reads || writes), .mon_wb_we(writes), .mon_wb_adr(address),
    `endif
    `ifdef WISHBONE
        .mon_wb_ack(1'b1),
    `elsif PIPELINED
        .mon_wb_stall(1'b0),
    `endif
    `ifdef AXI
        .mon_axi_arid(source), .mon_axi_arlock(1'b0), .mon_axi_awid(source), .mon_axi_awlock(1'b0),
    `else
        .mon_tag(source),
    `endif
`endif
        .registers_request_read(read), .registers_request_write(write),
        .registers_request_address(register), .registers_request_write_data(written),
        .registers_request_byte_enable(4'hf), .registers_read_data(read_data),
        .registers_interrupt()
    );

    // ---- The host ----

    function integer below(input integer limit);
        below = {$random(seed)} % limit;
    endfunction

    task put(input [16:0] offset, input [31:0] value);
        begin
            @(negedge clk) {write, register, written} = {1'b1, offset[16:2], value};
            @(posedge clk) write <= 0;
        end
    endtask

    task get(input [16:0] offset, output [31:0] value);
        begin
            @(negedge clk) {read, register} = {1'b1, offset[16:2]};
            @(negedge clk) read = 0;
            repeat (2) @(negedge clk);
            value = read_data;
        end
    endtask

    reg [31:0] word, low, high, seen, lost;
    task issue(input [7:0] opcode);
        begin
            get('h14, word);
            put('h14, {8'd0, word[23:16] + 8'd1, opcode, 8'hc5});
        end
    endtask

    // Gives a command, after which transfers belong to the page `next`.
    task command(input [7:0] opcode, input [1:0] next);
        integer polls;
        begin
            issue(opcode);
            repeat (`LAG) @(posedge clk);
`ifdef BLINK
            if (next != page) page <= EITHER;
`else
            page <= next;
`endif
            word = 2;
            for (polls = 0; word[1] !== 0; polls = polls + 1) begin
                if (polls == 400) $fatal(1, "command %0d does not finish", opcode);
                get('h10, word);
            end
            page = next;
        end
    endtask

    // Lets some clocks pass, and may stop or start the bus's clock then.
    reg stopping = 0;
    task pause(input integer most);
        begin
            repeat (below(most)) @(negedge clk);
            stopped = stopping && below(2);
        end
    endtask

    task leave_reset;
        begin
            @(negedge clk) rst = 0;
`ifdef BLINK
            {stopped, word} = 0;
            while (!word[0]) get('hc04, word);
`endif
        end
    endtask

    integer round, i, exact = 0, lossy = 0;
    initial begin
        repeat (3) @(negedge clk);
        leave_reset;
        for (round = 0; round < rounds; round = round + 1) begin
            for (i = 0; i < 3; i = i + 1) {carried[i], counted[i]} = 0;
`ifdef OWN_CLOCK
            stopping = round % 4 >= 2;
`endif
            // What comes before a measurement is as much as the tap can hold, and partly lost.
            busy = 100;
            spoiling = 10;
            pause(60);
            if (round % 3 == 1) issue(SWAP_ALL);
            if (round % 7 == 6) begin
                @(negedge clk) rst = 1;
                leave_reset;
            end else command(RESET, OUTSIDE);

            busy = round % 2 ? 100 : half < 5000 ? 5 : 20;
            spoiling = round % 8 == 1 || round % 8 == 3 ? 30 : 0;
            if (round % 4 == 0) repeat (100) @(negedge clk);
            put('h18, 'h7ff);
            put('h1c, 1);
            command(INIT, INSIDE);
            pause(60);
            command(SWAP_ALL, INSIDE);
            pause(60);
            put('h18, 0);
            command(INIT, OUTSIDE);
            pause(10);
            command(SWAP_ALL, OUTSIDE);

            get('h20, word);
            for (i = 0; i < word[31:16]; i = i + 1) begin
                get('h10000 + 8 * i, low);
                get('h10004 + 8 * i, high);
                counted[high[11:10]] = counted[high[11:10]] + low[15:0];
            end
            put('h3c, 'h1_00c5);
            get('h40, seen);
            get('h58, lost);
            if ((counted[OUTSIDE] == 0 && counted[INSIDE] <= carried[INSIDE]
                && counted[INSIDE] + lost >= carried[INSIDE]
                && seen == counted[INSIDE] + counted[EITHER] + lost
                && seen <= carried[INSIDE] + carried[EITHER]) !== 1)
                $fatal(1, "round %0d: the bus carried %0d and perhaps %0d more; seen %0d, lost %0d, %0d from outside",
                    round, carried[INSIDE], carried[EITHER], seen, lost, counted[OUTSIDE]);
            if (lost != 0) lossy = lossy + 1;
            else if (seen != 0) exact = exact + 1;
        end
        if (exact < 3 || lossy == 0) $fatal(1, "%0d exact rounds and %0d with losses", exact, lossy);
        $display("every measurement is right");
        $finish;
    end
endmodule
