// Plays the host: starts the monitor, runs the CPU, and copies the ring's records to ring.hex.
// The offsets and fields are those of docs/reference/registers.md.
`timescale 1ns / 1ns

module bench;
  parameter GRANULARITY = 64;

  localparam IDENTITY = 'h00, GEOMETRY = 'h0c, STATUS = 'h10, COMMAND = 'h14, INIT = 'h18, MODE = 'h1c;
  localparam RING_WRITE = 'h20, RING_READ = 'h24, RING_THRESHOLD = 'h28, INTERRUPT_ENABLE = 'h2c;
  localparam SNAPSHOT = 'h3c, SEEN = 'h40, COUNTED = 'h48, LOST = 'h58, RING = 'h10000;
  localparam [7:0] KEY = 'hc5, APPLY_INIT = 2, SWAP_ALL = 3;

  reg clk = 0, rst = 1, run = 0;
  wire trap, irq;
  reg s_axil_awvalid = 0, s_axil_wvalid = 0, s_axil_arvalid = 0;
  reg [16:0] s_axil_awaddr = 0, s_axil_araddr = 0;
  reg [31:0] s_axil_wdata = 0;
  wire s_axil_bready = 1, s_axil_rready = 1;
  wire [3:0] s_axil_wstrb = 'hf;
  wire s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire [31:0] s_axil_rdata;
  wire [1:0] s_axil_bresp, s_axil_rresp;

  soc soc (
      .clk(clk), .rst(rst), .run(run), .trap(trap), .irq(irq),
      .s_axil_awvalid(s_axil_awvalid), .s_axil_awready(s_axil_awready), .s_axil_awaddr(s_axil_awaddr),
      .s_axil_wvalid(s_axil_wvalid), .s_axil_wready(s_axil_wready),
      .s_axil_wdata(s_axil_wdata), .s_axil_wstrb(s_axil_wstrb),
      .s_axil_bvalid(s_axil_bvalid), .s_axil_bready(s_axil_bready), .s_axil_bresp(s_axil_bresp),
      .s_axil_arvalid(s_axil_arvalid), .s_axil_arready(s_axil_arready), .s_axil_araddr(s_axil_araddr),
      .s_axil_rvalid(s_axil_rvalid), .s_axil_rready(s_axil_rready),
      .s_axil_rdata(s_axil_rdata), .s_axil_rresp(s_axil_rresp)
  );
  always #5 clk = !clk;

  task write(input [16:0] offset, input [31:0] value);
    begin
      {s_axil_awvalid, s_axil_wvalid, s_axil_awaddr, s_axil_wdata} <= {2'b11, offset, value};
      @(posedge clk);
      while (!s_axil_bvalid) begin
        if (s_axil_awready) s_axil_awvalid <= 0;
        if (s_axil_wready) s_axil_wvalid <= 0;
        @(posedge clk);
      end
    end
  endtask

  task read(input [16:0] offset, output [31:0] value);
    begin
      {s_axil_arvalid, s_axil_araddr} <= {1'b1, offset};
      @(posedge clk);
      while (!s_axil_rvalid) begin
        if (s_axil_arready) s_axil_arvalid <= 0;
        @(posedge clk);
      end
      value = s_axil_rdata;
    end
  endtask

  integer dump, ring_depth;
  reg [15:0] records = 0;
  reg [31:0] word, written, low, high, seen, counted, lost;

  task drain;
    begin
      read(RING_WRITE, written);
      while (records != written[31:16]) begin
        read(RING + 8 * (records % ring_depth), low);
        read(RING + 8 * (records % ring_depth) + 4, high);
        $fdisplay(dump, "0x%h 0x%h", low, high);
        records = records + 1;
      end
      write(RING_READ, written);
    end
  endtask

  // Drains while it waits, because a flush cannot finish while the ring is full.
  task command(input [7:0] opcode);
    begin
      read(COMMAND, word);
      write(COMMAND, {8'b0, word[23:16] + 8'd1, opcode, KEY});
      read(STATUS, word);
      while (word[1]) begin
        drain;
        read(STATUS, word);
      end
      drain;
    end
  endtask

  initial begin
    $dumpfile("soc.vcd");
    $dumpvars(1, soc);
    dump = $fopen("ring.hex", "w");
    repeat (4) @(posedge clk);
    rst <= 0;
    @(posedge clk);

    read(IDENTITY, word);
    if (word !== "HSCM") $fatal(1, "no monitor: the identity register reads %h", word);
    read(GEOMETRY, word);
    ring_depth = 1 << word[4:0];
    write(INIT, (GRANULARITY / 4 - 1) << 1 | 1);
    write(MODE, 'b11);  // aligned and split
    write(RING_THRESHOLD, ring_depth / 2);
    write(INTERRUPT_ENABLE, 1);
    command(APPLY_INIT);

    run <= 1;
    while (trap !== 1) begin
      @(posedge clk);
      if (irq) drain;
    end
    command(SWAP_ALL);
    $fclose(dump);

    write(SNAPSHOT, {16'd1, 8'b0, KEY});
    read(SEEN, seen);
    read(COUNTED, counted);
    read(LOST, lost);
    $display("the monitor saw %0d, counted %0d and lost %0d, in %0d records", seen, counted, lost, records);
    // A dump holds no totals, so a loss would go unnoticed later.
    if (counted !== seen) $fatal(1, "events went uncounted: use a larger --fifo-depth or --ring-depth");
    $finish;
  end

  initial begin
    #10_000_000;
    $fatal(1, "the run has not ended after a million clocks");
  end
endmodule
