//! Replays in Icarus Verilog.

use std::fs;
use std::path::Path;
use std::process::Command;

use hsc_hdl::Port;

use super::replay::{CheckError, INPUTS, OUTPUTS, Replayer, TOP_NAME, run};

pub(super) struct Icarus;

impl Replayer for Icarus {
    fn name(&self) -> &'static str {
        "Icarus"
    }

    fn replay(&self, text: &str, ports: &[Port], directory: &Path) -> Result<(), CheckError> {
        fs::write(directory.join("design.v"), text)?;
        fs::write(directory.join("bench.v"), bench(ports))?;
        let compile = ["-g2005", "-s", "bench", "-o", "bench.vvp", "design.v", "bench.v"];
        run(Command::new("iverilog").args(compile).current_dir(directory), "iverilog")?;
        run(Command::new("vvp").args(["-n", "bench.vvp"]).current_dir(directory), "iverilog")
    }
}

/// Ports are connected by escaped names, which are right for keywords and other names alike.
fn bench(ports: &[Port]) -> String {
    let (mut nets, mut connections) = (String::new(), Vec::new());
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for Port { name, width, is_input, .. } in ports {
        let (kind, start, side) =
            if *is_input { ("reg", " = 0", &mut inputs) } else { ("wire", "", &mut outputs) };
        nets += &format!("    {kind} [{}:0] port_{name}{start};\n", width - 1);
        connections.push(format!(".\\{name} (port_{name})"));
        side.push(format!(", port_{name}"));
    }
    let arguments =
        |side: &[String]| format!("\"{}\"{}", vec!["%h"; side.len()].join(" "), side.concat());
    let (read, count, written) = (arguments(&inputs), inputs.len(), arguments(&outputs));
    let connections = connections.join(", ");
    format!(
        r#"module bench;
{nets}    integer inputs, outputs;
    {TOP_NAME} top ({connections});
    initial begin
        inputs = $fopen("{INPUTS}", "r");
        outputs = $fopen("{OUTPUTS}", "w");
        #1 while ($fscanf(inputs, {read}) == {count})
            #1 $fdisplay(outputs, {written});
        $fclose(outputs);
    end
endmodule
"#
    )
}
