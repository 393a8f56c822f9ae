// The pads of a PCI card on an iCE40, around `hsc gen monitor --tap blink`.
// The slot has the pull-ups.
module pci_card (
    input  wire        pci_clk,
    input  wire        pci_rst_n,
    input  wire        pci_frame_n,
    input  wire        pci_irdy_n,
    input  wire        pci_idsel,
    input  wire [3:0]  pci_cbe_n,
    inout  wire [31:0] pci_ad,
    inout  wire        pci_par,
    output wire        pci_devsel_n,
    output wire        pci_trdy_n,
    output wire        pci_stop_n,
    output wire        pci_perr_n,
    output wire        pci_serr_n,
    output wire        pci_inta_n,
    input  wire        link_clk,
    input  wire        link_valid,
    input  wire        link_first,
    input  wire [63:0] link_data
);
    // These reach the global networks without the fabric, and only from a global pin.
    wire clk, blink_clk;
    SB_GB_IO #(.PIN_TYPE(6'b000001)) pci_clk_pad (
        .PACKAGE_PIN(pci_clk),
        .GLOBAL_BUFFER_OUTPUT(clk)
    );
    SB_GB_IO #(.PIN_TYPE(6'b000001)) link_clk_pad (
        .PACKAGE_PIN(link_clk),
        .GLOBAL_BUFFER_OUTPUT(blink_clk)
    );

    wire [31:0] ad;
    wire par, devsel_n, trdy_n, stop_n, perr_n;
    wire ad_oe, par_oe, devsel_oe, trdy_oe, stop_oe, perr_oe, serr_oe, inta_oe;

    assign pci_ad       = ad_oe     ? ad       : 32'bz;
    assign pci_par      = par_oe    ? par      : 1'bz;
    assign pci_devsel_n = devsel_oe ? devsel_n : 1'bz;
    assign pci_trdy_n   = trdy_oe   ? trdy_n   : 1'bz;
    assign pci_stop_n   = stop_oe   ? stop_n   : 1'bz;
    assign pci_perr_n   = perr_oe   ? perr_n   : 1'bz;
    assign pci_serr_n   = serr_oe   ? 1'b0     : 1'bz;
    assign pci_inta_n   = inta_oe   ? 1'b0     : 1'bz;

    hsc_monitor monitor (
        .clk(clk),
        .rst(!pci_rst_n),
        .blink_clk(blink_clk),
        .blink_valid(link_valid),
        .blink_first(link_first),
        .blink_data(link_data),
        .pci_frame_n(pci_frame_n),
        .pci_irdy_n(pci_irdy_n),
        .pci_idsel(pci_idsel),
        .pci_cbe_n(pci_cbe_n),
        .pci_ad_i(pci_ad),
        .pci_ad_o(ad),
        .pci_ad_oe(ad_oe),
        .pci_par_i(pci_par),
        .pci_par_o(par),
        .pci_par_oe(par_oe),
        .pci_devsel_n(devsel_n),
        .pci_devsel_oe(devsel_oe),
        .pci_trdy_n(trdy_n),
        .pci_trdy_oe(trdy_oe),
        .pci_stop_n(stop_n),
        .pci_stop_oe(stop_oe),
        .pci_perr_n(perr_n),
        .pci_perr_oe(perr_oe),
        .pci_serr_oe(serr_oe),
        .pci_inta_oe(inta_oe)
    );
endmodule
