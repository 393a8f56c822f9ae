// PicoRV32 with RAM, a console and the monitor's registers on one bus. The tap sees every load and
// store, the driver's too.
`timescale 1ns / 1ns

module soc;
  reg clk = 0, rst = 1;
  always #5 clk = !clk;
  initial #42 rst = 0;

  wire valid, fetches, trap;
  wire [31:0] address, written, answer;
  wire [3:0] strobes;
  wire monitor_ready;
  wire at_monitor = address[31:28] == 4, at_console = address[31:28] == 1;
  reg ram_ready = 0;
  reg [31:0] word;
  wire ready = at_monitor ? monitor_ready : ram_ready;

  picorv32 #(.BARREL_SHIFTER(1)) cpu (
      .clk(clk), .resetn(!rst), .trap(trap), .mem_valid(valid), .mem_instr(fetches),
      .mem_ready(ready), .mem_addr(address), .mem_wdata(written), .mem_wstrb(strobes),
      .mem_rdata(at_monitor ? answer : word)
  );

  hsc_monitor monitor (
      .clk(clk), .rst(rst), .map_start(1'b0), .map_stop(1'b0),
      .cpu_wb_cyc(valid && !fetches), .cpu_wb_stb(valid), .cpu_wb_we(|strobes),
      .cpu_wb_adr(address), .cpu_wb_ack(ready),
      .s_wb_cyc(valid && at_monitor), .s_wb_stb(valid && at_monitor), .s_wb_we(|strobes),
      .s_wb_adr(address[16:2]), .s_wb_dat_w(written), .s_wb_sel(strobes),
      .s_wb_ack(monitor_ready), .s_wb_dat_r(answer)
  );

  reg [7:0] ram[0:32767];
  initial $readmemh("program.hex", ram);
  always @(posedge clk) begin
    ram_ready <= valid && !at_monitor && !ram_ready;
    for (int lane = 0; lane < 4; lane++) begin
      word[8*lane+:8] <= ram[{address[14:2], lane[1:0]}];
      if (valid && ram_ready && strobes[lane] && !at_console)
        ram[{address[14:2], lane[1:0]}] = written[8*lane+:8];
    end
    if (valid && ram_ready && at_console) $write("%c", written[7:0]);
    if (trap || $time > 200_000_000) $finish;
  end
endmodule
