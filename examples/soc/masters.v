// Two masters and the memory that they share. They stand for a design of your own, and move no data.

// Reads three words of a table and writes one, with a pause after each such round.
module cpu #(parameter ACCESSES = 2000) (
    input clk, input run, output done,
    output [1:0] htrans, output [31:0] haddr, output hwrite, output [2:0] hsize, input hready
);
  reg [15:0] issued = 0;
  reg [1:0] pause = 0;
  reg in_data_phase = 0;
  wire asks = run && pause == 0 && issued != ACCESSES;
  assign htrans = {asks, 1'b0};
  assign hwrite = issued[1:0] == 3;
  assign haddr = hwrite ? 32'h2000 : 32'h1000 + {20'b0, issued[9:0] * 10'd37, 2'b0};
  assign hsize = 2;
  assign done = issued == ACCESSES && !in_data_phase;

  always @(posedge clk) begin
    if (hready) in_data_phase <= asks;
    if (asks && hready) issued <= issued + 1;
    if (asks && hready && hwrite) pause <= 3;
    else if (pause != 0 && hready) pause <= pause - 1;
  end
endmodule

// Copies a buffer of 8 KiB again and again, in bursts of `len` + 1 words, until `stop`.
module dma (
    input clk, input run, input stop, input [7:0] len, output done,
    output arvalid, input arready, output [31:0] araddr, input rvalid, input rlast,
    output awvalid, input awready, output [31:0] awaddr, input bvalid
);
  localparam [2:0] IDLE = 0, ASK_READ = 1, READ = 2, ASK_WRITE = 3, WRITE = 4;
  reg [2:0] state = IDLE;
  reg [12:0] offset = 0;
  assign arvalid = state == ASK_READ;
  assign awvalid = state == ASK_WRITE;
  assign araddr = {19'h8, offset};
  assign awaddr = {19'h10, offset};
  assign done = state == IDLE;

  always @(posedge clk)
    case (state)
      IDLE: if (run && !stop) state <= ASK_READ;
      ASK_READ: if (arready) state <= READ;
      READ: if (rvalid && rlast) state <= ASK_WRITE;
      ASK_WRITE: if (awready) state <= WRITE;
      default:
      if (bvalid) begin
        offset <= offset + 4 * ({5'b0, len} + 1);
        state  <= IDLE;
      end
    endcase
endmodule

// Moves a word a clock on the DMA engine's clock. The CPU gets one word between two bursts.
module memory (
    input cpu_clk, input [1:0] htrans, output hready,
    input clk, input [7:0] len,
    input arvalid, output arready, output rvalid, output rlast,
    input awvalid, output awready, output bvalid
);
  // The CPU's request and its answer cross as toggles.
  reg asked = 0, served = 0;
  reg [1:0] asked_here = 0, served_there = 0;
  assign hready = asked == served_there[1];
  always @(posedge cpu_clk) begin
    served_there <= {served_there[0], served};
    if (hready && htrans[1]) asked <= !asked;
  end

  reg busy = 0, writing = 0;
  reg [7:0] left = 0;
  wire cpu_waits = asked_here[1] != served;
  assign arready = !busy && !cpu_waits;
  assign awready = arready;
  assign rvalid = busy && !writing;
  assign rlast = left == 0;
  assign bvalid = busy && writing && left == 0;
  always @(posedge clk) begin
    asked_here <= {asked_here[0], asked};
    left <= left - 1;
    if (busy) busy <= left != 0;
    else if (cpu_waits) served <= !served;
    else {busy, writing, left} <= {arvalid || awvalid, awvalid, len};
  end
endmodule
