//! Replays in GHDL. A warning fails the replay, whether from analysis or from `numeric_std`.

use std::fs;
use std::path::Path;
use std::process::Command;

use hsc_hdl::Port;

use super::replay::{CheckError, INPUTS, OUTPUTS, Replayer, TOP_NAME, run};

pub(super) struct Ghdl {
    /// What becomes of `numeric_std`'s warnings.
    warnings: &'static str,
}

impl Ghdl {
    pub(super) const STRICT: Self = Self { warnings: "--assert-level=warning" };
    /// For a design that starts from `'U'`.
    pub(super) const LENIENT: Self = Self { warnings: "--ieee-asserts=disable" };
}

impl Replayer for Ghdl {
    fn name(&self) -> &'static str {
        "GHDL"
    }

    fn replay(&self, text: &str, ports: &[Port], directory: &Path) -> Result<(), CheckError> {
        fs::write(directory.join("design.vhd"), text)?;
        fs::write(directory.join("bench.vhd"), bench(ports))?;
        let ghdl = |arguments: &str| {
            run(Command::new("ghdl").args(arguments.split(' ')).current_dir(directory), "ghdl")
        };
        ghdl("-a --std=08 --warn-error design.vhd bench.vhd")?;
        ghdl(&format!("--elab-run --std=08 bench {} --max-stack-alloc=0", self.warnings))
    }
}

/// Ports are connected by position, which is right for keywords and other names alike.
fn bench(ports: &[Port]) -> String {
    let [mut signals, mut variables, mut reads, mut writes] = [const { String::new() }; 4];
    let mut connections = Vec::new();
    for (id, Port { width, is_input, .. }) in ports.iter().enumerate() {
        let vector = format!("std_logic_vector({} downto 0)", width - 1);
        signals += &format!("    signal port_{id} : {vector} := (others => '0');\n");
        connections.push(format!("port_{id}{}", if *width == 1 { "(0)" } else { "" }));
        if *is_input {
            variables += &format!("        variable next_{id} : {vector};\n");
            reads += &format!("            hread(step, next_{id}); port_{id} <= next_{id};\n");
        } else {
            writes += &format!("            write(answer, to_hstring(port_{id}) & ' ');\n");
        }
    }
    let connections = connections.join(", ");
    format!(
        r#"library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;

entity bench is
end entity;

architecture replay of bench is
{signals}begin
    top : entity work.{TOP_NAME} port map ({connections});
    process
        file inputs : text open read_mode is "{INPUTS}";
        file outputs : text open write_mode is "{OUTPUTS}";
        variable step, answer : line;
{variables}    begin
        wait for 1 ns;
        while not endfile(inputs) loop
            readline(inputs, step);
{reads}            wait for 1 ns;
{writes}            writeline(outputs, answer);
        end loop;
        file_close(outputs);
        wait;
    end process;
end architecture;
"#
    )
}
