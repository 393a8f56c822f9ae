// An input straight onto a global network.
module SB_GB_IO #(parameter PIN_TYPE = 0) (input PACKAGE_PIN, output GLOBAL_BUFFER_OUTPUT);
    assign GLOBAL_BUFFER_OUTPUT = PACKAGE_PIN;
endmodule

// Reads the card's ids. There are no pull-ups, so that a floating wire shows as z.
module slot;
    reg clk = 0, rst_n = 0, frame_n = 1, irdy_n = 1, idsel = 0, watching = 0;
    reg [3:0] cbe_n = 4'hf;
    reg [31:0] master_ad = 32'bz;
    reg master_par = 1'bz;
    wire [31:0] ad = master_ad;
    wire par = master_par;
    wire devsel_n, trdy_n, stop_n, perr_n, serr_n, inta_n;

    pci_card card (
        .pci_clk(clk), .pci_rst_n(rst_n), .pci_frame_n(frame_n), .pci_irdy_n(irdy_n),
        .pci_idsel(idsel), .pci_cbe_n(cbe_n), .pci_ad(ad), .pci_par(par),
        .pci_devsel_n(devsel_n), .pci_trdy_n(trdy_n), .pci_stop_n(stop_n),
        .pci_perr_n(perr_n), .pci_serr_n(serr_n), .pci_inta_n(inta_n),
        .link_clk(clk), .link_valid(1'b0), .link_first(1'b0), .link_data(64'b0)
    );

    always #15 clk = !clk;
    initial #3000 $finish;

    always @(posedge clk)
        if (watching)
            $display("ad %h par %b devsel %b trdy %b stop %b perr %b serr %b inta %b",
                     ad, par, devsel_n, trdy_n, stop_n, perr_n, serr_n, inta_n);

    initial begin
        repeat (4) @(negedge clk);
        rst_n = 1;
        repeat (4) @(negedge clk);
        {watching, frame_n, idsel, cbe_n, master_ad} = {3'b101, 4'ha, 32'h0};
        @(negedge clk);
        {frame_n, irdy_n, idsel, cbe_n, master_ad, master_par} = {3'b100, 4'h0, 32'bz, 1'b0};
        @(negedge clk);
        master_par = 1'bz;
        while (trdy_n !== 0) @(negedge clk);
        @(negedge clk);
        irdy_n = 1;
        repeat (2) @(negedge clk);
        $finish;
    end
endmodule
