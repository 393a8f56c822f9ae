// A CPU on AHB at 50 MHz and a DMA engine on AXI at 100 MHz, with the monitor of system.toml.
module soc (
    input cpu_clk,
    input dma_clk,
    input rst,
    input run,
    input [7:0] burst_less_one,
    output done,
    input uart_rx,
    output uart_tx
);
  wire [1:0] cpu_htrans;
  wire [2:0] cpu_hsize;
  wire [31:0] cpu_haddr;
  wire cpu_hwrite, cpu_hready;

  wire [31:0] dma_araddr, dma_awaddr;
  wire [7:0] dma_arlen = burst_less_one, dma_awlen = burst_less_one;
  wire [2:0] dma_arsize = 2, dma_awsize = 2;
  wire dma_arvalid, dma_arready, dma_rvalid, dma_rlast, dma_awvalid, dma_awready, dma_bvalid;
  wire dma_rready = 1, dma_bready = 1;

  wire program_ended, copy_ended;
  reg [1:0] stop = 0;
  always @(posedge dma_clk) stop <= {stop[0], program_ended};
  assign done = stop[1] && copy_ended;

  cpu cpu (
      .clk(cpu_clk), .run(run), .done(program_ended), .htrans(cpu_htrans), .haddr(cpu_haddr),
      .hwrite(cpu_hwrite), .hsize(cpu_hsize), .hready(cpu_hready)
  );
  dma dma (
      .clk(dma_clk), .run(run), .stop(stop[1]), .len(burst_less_one), .done(copy_ended),
      .arvalid(dma_arvalid), .arready(dma_arready), .araddr(dma_araddr),
      .rvalid(dma_rvalid), .rlast(dma_rlast),
      .awvalid(dma_awvalid), .awready(dma_awready), .awaddr(dma_awaddr), .bvalid(dma_bvalid)
  );
  memory memory (
      .cpu_clk(cpu_clk), .htrans(cpu_htrans), .hready(cpu_hready),
      .clk(dma_clk), .len(burst_less_one),
      .arvalid(dma_arvalid), .arready(dma_arready), .rvalid(dma_rvalid), .rlast(dma_rlast),
      .awvalid(dma_awvalid), .awready(dma_awready), .bvalid(dma_bvalid)
  );

  /* verilator tracing_off */
  hsc_monitor monitor (
      .clk(cpu_clk), .rst(rst), .uart_rx(uart_rx), .uart_tx(uart_tx),
      .map_start(1'b0), .map_stop(1'b0),

      .cpu_ahb_hsel(1'b1), .cpu_ahb_haddr(cpu_haddr), .cpu_ahb_htrans(cpu_htrans),
      .cpu_ahb_hwrite(cpu_hwrite), .cpu_ahb_hsize(cpu_hsize), .cpu_ahb_hready(cpu_hready),
      .cpu_ahb_hmastlock(1'b0), .cpu_ahb_hexcl(1'b0),

      .dma_clk(dma_clk), .dma_rst(rst),
      .dma_axi_arvalid(dma_arvalid), .dma_axi_arready(dma_arready), .dma_axi_araddr(dma_araddr),
      .dma_axi_arlen(dma_arlen), .dma_axi_arsize(dma_arsize),
      .dma_axi_rvalid(dma_rvalid), .dma_axi_rready(dma_rready), .dma_axi_rlast(dma_rlast),
      .dma_axi_awvalid(dma_awvalid), .dma_axi_awready(dma_awready), .dma_axi_awaddr(dma_awaddr),
      .dma_axi_awlen(dma_awlen), .dma_axi_awsize(dma_awsize),
      .dma_axi_bvalid(dma_bvalid), .dma_axi_bready(dma_bready),
      .dma_axi_arid(1'b0), .dma_axi_rid(1'b0), .dma_axi_arlock(1'b0),
      .dma_axi_awid(1'b0), .dma_axi_bid(1'b0), .dma_axi_awlock(1'b0)
  );
endmodule
