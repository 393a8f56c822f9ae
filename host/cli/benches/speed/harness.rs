//! A test bench that puts a register on every port of a block, and needs three pins.

use hsc_hdl::{Design, Port};

pub const TOP: &str = "harness";

fn ports(design: &dyn Design) -> Vec<Port> {
    let mut ports = Vec::new();
    design.describe("", &mut ports);
    ports
}

/// The Verilog around the module `name`, which has the ports of `design`.
///
/// Inputs come from one shift register and outputs go into another, so that synthesis can take
/// none for constant, equal to another, or unused.
pub fn around(design: &dyn Design, name: &str) -> String {
    let (mut inputs, mut outputs) = (0, 0);
    let mut connections = vec![".clk(clk)".to_owned()];
    for port in ports(design).iter().filter(|port| port.name != "clk") {
        let (bus, used) =
            if port.is_input { ("inputs", &mut inputs) } else { ("outputs", &mut outputs) };
        connections.push(format!(".{}({bus}[{used} +: {}])", port.name, port.width));
        *used += port.width;
    }
    let connections = connections.join(", ");
    format!(
        "module {TOP} (input wire clk, input wire uart_rx, output wire uart_tx);
    reg [{inputs}-1:0] chain, inputs;
    wire [{outputs}-1:0] outputs;
    reg [{outputs}-1:0] sampled, signature;
    always @(posedge clk) begin
        chain <= {{chain, uart_rx}};
        // Without the gate, synthesis would merge these with the chain and with the block's own.
        inputs <= chain ^ {{{inputs}{{uart_rx}}}};
        sampled <= outputs;
        signature <= (signature << 1) ^ sampled;
    end
    assign uart_tx = signature[{outputs}-1];
    {name} block ({connections});
endmodule
"
    )
}
