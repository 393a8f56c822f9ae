"""Writes the bench around the monitor of system.toml. cocotb drives both ends of each bus."""

import re

# A name alone is one bit.
SIGNALS = {
    "ahb": "hsel haddr:32 htrans:2 hsize:3 hburst:3 hwrite hwdata:32 hrdata:32 hready hresp",
    "apb": "clk psel penable pwrite paddr:32 pprot:3 pwdata:32 pstrb:4 pready prdata:32 pslverr",
    "avm": "clk address:32 read write writedata:32 byteenable:4 burstcount:4 waitrequest "
    "readdata:32 readdatavalid",
    "obi": "req gnt addr:32 we be:4 wdata:32 rvalid rready rdata:32 err",
    "tl": "clk a_valid a_ready a_opcode:3 a_size:3 a_source:3 a_address:32 a_mask:4 a_data:32 "
    "d_valid d_ready d_opcode:3 d_size:3 d_source:3 d_denied d_data:32",
    "wb": "cyc stb we adr:32 sel:4 dat_w:32 dat_r:32 ack err rty",
}
TIED = {
    "ahb_hmastlock": "1'b0",
    "ahb_hexcl": "1'b0",
    "avm_writeresponsevalid": "1'b1",
    "avm_rst": "rst",
    "tl_rst": "rst",
    "map_start": "1'b0",
    "map_stop": "1'b0",
}


def around(export: str) -> str:
    """The bench for this text of `hsc_monitor`."""
    header = export.split("module hsc_monitor (")[1].split("\n);")[0]
    ports = re.findall(r"(input|output) +(?:wire|reg) +(\[\d+:0\] *)?(\w+)", header)
    declared, wired = [], []
    for bus, signals in SIGNALS.items():
        for name, _, width in (signal.partition(":") for signal in signals.split()):
            declared.append(f"input wire [{int(width or 1) - 1}:0] {bus}_{name}")
    for direction, width, port in ports:
        # The taps are named after their buses, so `ahb_ahb_haddr` is `ahb_haddr`.
        wire = re.sub(r"^(\w+?)_\1_", r"\1_", port)
        if wire not in TIED and wire.split("_")[0] not in SIGNALS:
            declared.append(f"{direction} wire {width}{port}")
        wired.append(f".{port}({TIED.get(wire, wire)})")
    return f"""`default_nettype none
module bench ({", ".join(declared)});
  initial begin
    $dumpfile("bench.fst");
    $dumpvars(0, bench);
  end
  hsc_monitor monitor ({", ".join(wired)});
endmodule
"""
