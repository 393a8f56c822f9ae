// PicoRV32 and 16 KiB of RAM on AXI4-Lite, with the monitor listening.
`timescale 1ns / 1ns

module soc (
    input clk, rst,
    output trap, irq,

    // The monitor's control port.
    input s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready,
    output s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid,
    input [16:0] s_axil_awaddr, s_axil_araddr,
    input [31:0] s_axil_wdata,
    input [3:0] s_axil_wstrb,
    output [31:0] s_axil_rdata,
    output [1:0] s_axil_bresp, s_axil_rresp,

    // Holds the CPU in reset while low, so that the host can start the monitor first.
    input run
);
  wire bus_awvalid, bus_awready, bus_wvalid, bus_bready, bus_arvalid, bus_arready, bus_rready;
  wire [31:0] bus_awaddr, bus_araddr, bus_wdata;
  wire [3:0] bus_wstrb;
  wire [2:0] bus_arprot;
  reg bus_bvalid, bus_rvalid;
  reg [31:0] bus_rdata;

  picorv32_axi #(.BARREL_SHIFTER(1)) cpu (
      .clk(clk), .resetn(run && !rst), .trap(trap),
      .mem_axi_awvalid(bus_awvalid), .mem_axi_awready(bus_awready), .mem_axi_awaddr(bus_awaddr),
      .mem_axi_wvalid(bus_wvalid), .mem_axi_wready(bus_awready),
      .mem_axi_wdata(bus_wdata), .mem_axi_wstrb(bus_wstrb),
      .mem_axi_bvalid(bus_bvalid), .mem_axi_bready(bus_bready),
      .mem_axi_arvalid(bus_arvalid), .mem_axi_arready(bus_arready),
      .mem_axi_araddr(bus_araddr), .mem_axi_arprot(bus_arprot),
      .mem_axi_rvalid(bus_rvalid), .mem_axi_rready(bus_rready), .mem_axi_rdata(bus_rdata),
      .pcpi_wr(1'b0), .pcpi_rd(32'b0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), .irq(32'b0)
  );

  // ARPROT[2] marks an instruction fetch. Connect bus_arvalid itself to count the code as well.
  wire load_valid = bus_arvalid && !bus_arprot[2];

  hsc_monitor monitor (
      .clk(clk), .rst(rst), .irq(irq),
      .mon_axi_awvalid(bus_awvalid), .mon_axi_awready(bus_awready), .mon_axi_awaddr(bus_awaddr),
      .mon_axi_arvalid(load_valid), .mon_axi_arready(bus_arready), .mon_axi_araddr(bus_araddr),
      .mon_tag(4'b0),
      .s_axil_awvalid(s_axil_awvalid), .s_axil_awready(s_axil_awready), .s_axil_awaddr(s_axil_awaddr),
      .s_axil_wvalid(s_axil_wvalid), .s_axil_wready(s_axil_wready),
      .s_axil_wdata(s_axil_wdata), .s_axil_wstrb(s_axil_wstrb),
      .s_axil_bvalid(s_axil_bvalid), .s_axil_bready(s_axil_bready), .s_axil_bresp(s_axil_bresp),
      .s_axil_arvalid(s_axil_arvalid), .s_axil_arready(s_axil_arready), .s_axil_araddr(s_axil_araddr),
      .s_axil_rvalid(s_axil_rvalid), .s_axil_rready(s_axil_rready),
      .s_axil_rdata(s_axil_rdata), .s_axil_rresp(s_axil_rresp)
  );

  reg [7:0] ram[0:16383];
  initial $readmemh("program.hex", ram);

  assign bus_awready = bus_awvalid && bus_wvalid && !bus_bvalid;
  assign bus_arready = !bus_rvalid;

  integer lane;
  always @(posedge clk) begin
    if (bus_bready) bus_bvalid <= 0;
    if (bus_rready) bus_rvalid <= 0;
    if (bus_awvalid && bus_awready) begin
      bus_bvalid <= 1;
      for (lane = 0; lane < 4; lane = lane + 1)
        if (bus_wstrb[lane]) ram[{bus_awaddr[13:2], lane[1:0]}] <= bus_wdata[8*lane+:8];
    end
    if (bus_arvalid && bus_arready) begin
      bus_rvalid <= 1;
      for (lane = 0; lane < 4; lane = lane + 1)
        bus_rdata[8*lane+:8] <= ram[{bus_araddr[13:2], lane[1:0]}];
    end
    if (rst) {bus_bvalid, bus_rvalid} <= 0;
  end
endmodule
