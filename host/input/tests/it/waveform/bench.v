// A pipelined Wishbone master that is stalled every third clock, with a word address.
// Request n goes to byte 0x1000 + 4 n, and every fourth one is a write.
module bench;
  reg clk = 0, rst = 1;
  reg [31:0] taken = 0, clocks = 0;
  real unrelated = 0.5;
  wire wb_cyc = taken < 5000, wb_stb = wb_cyc, wb_we = taken % 4 == 3;
  wire wb_stall = clocks % 3 == 0;
  wire [31:2] wb_adr = 30'h400 + taken[29:0];

  always #5 clk = !clk;
  always @(posedge clk) begin
    clocks <= clocks + 1;
    unrelated <= unrelated + 1;
    if (clocks == 4) rst <= 0;
    if (!rst && wb_stb && !wb_stall) taken <= taken + 1;
    if (!wb_cyc) $finish;
  end
  initial begin
    $dumpfile("waves.dump");
    $dumpvars;
  end
endmodule
