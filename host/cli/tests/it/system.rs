//! `hsc gen monitor --system` and `--source-bits`.

use crate::shell::Shell;

const GEN: &str = "gen monitor --profile soc --port axi-lite --system soc.toml";
const CPU: &str = "[[tap]]\nname = 'cpu'\nprotocol = 'ahb'\n";

fn inputs(verilog: &str) -> Vec<&str> {
    let top = verilog.split("module hsc_monitor (").nth(1).unwrap();
    let ports = top.split("\n);").next().unwrap().lines().filter(|line| line.contains("input "));
    ports.map(|line| line.split_whitespace().last().unwrap().trim_end_matches(',')).collect()
}

#[test]
fn the_manual_s_system_has_each_tap_s_ports_under_its_name() {
    let manual = include_str!("../../../../docs/reference/systems.md");
    let file = manual.split("```").nth(1).unwrap().trim_start_matches("toml");
    let shell = Shell::with_file("soc.toml", file);
    let verilog = shell.hsc(GEN);
    let inputs = inputs(&verilog);
    for port in ["cpu_ahb_haddr", "xbar_clk", "xbar_axi_araddr", "xbar_axi_arid"] {
        assert!(inputs.contains(&port), "{inputs:?}");
    }
    assert!(!inputs.iter().any(|it| it.starts_with("mon_") || *it == "cpu_ahb_hmaster"));

    // As Windows saves it, and with a protocol in capitals.
    let typed = format!("\u{feff}{}", file.replace('\n', "\r\n").replace("ahb", "AHB"));
    assert_eq!(Shell::with_file("soc.toml", typed).hsc(GEN), verilog);
}

#[test]
fn a_fault_in_a_system_file_is_shown_at_its_line() {
    let faults = [
        ("adress_width = 32", 7, "unknown field `adress_width`, expected one of `name`"),
        ("source = 0", 7, "source 0 already belongs to `cpu`: use 1 or more"),
        ("source = 32", 7, "needs sources up to 32, and profile soc has 0 to 31"),
        ("id_width = 8\nsource_bits = '7:3'", 8, "needs sources up to 32"),
        ("source_bits = '9:8'", 7, "bits 9:8 are not in an id of 4 bits"),
        ("source_bits = '8:9'", 7, "the higher bit first"),
        ("source_names = ['CPU']", 7, "the name `CPU` is already taken"),
        ("source_bits = '1:0'\nsource_names = ['a',\n'a']", 9, "the name `a` is already taken"),
        ("source_names = ['a', 'b']", 7, "more names than sources"),
        ("source_names = ['größe']", 7, "printable ASCII"),
        ("data_width = 24", 7, "a data bus of 24 bits"),
        ("address_width = -1", 7, "invalid value"),
        ("id_width = 33", 7, "an id of 33 bits"),
        ("burst_width = 4", 7, "only Avalon and TileLink"),
        ("queue_depth = 3", 7, "a queue depth of 3"),
        ("address_unit = 'bit'", 7, "must be one of byte, word"),
        ("[[tap]]\nname = 'Cpu'\nprotocol = 'obi'", 8, "the name `Cpu` is already taken"),
        ("[[tap]]\nname = 'my dma'\nprotocol = 'obi'", 8, "cannot start the names of ports"),
        ("[[tap]]\nname = 'io'\nprotocol = 'spi'", 9, "must be one of axi, axi-lite"),
        ("[[tap]]\nname = 'io'", 7, "missing field `protocol`"),
        ("[monitor]", 7, "unknown field `monitor`"),
        ("own_clock = yes", 7, "line 7"),
    ];
    for (fault, line, words) in faults {
        let file = format!("{CPU}[[tap]]\nname = 'dma'\nprotocol = 'axi'\n{fault}\n");
        let message = Shell::with_file("soc.toml", file).refusal(1, GEN);
        assert!(message.contains(&format!("soc.toml: line {line}: ")), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn too_many_taps_or_none_are_refused() {
    let many: String = (0..17).map(|tap| CPU.replace("cpu", &format!("cpu{tap}"))).collect();
    for (file, words) in [
        (many, "line 49: a monitor has at most 16 taps"),
        (String::new(), "there is no [[tap]]"),
        ("#".repeat(70_000), "larger than 64 KiB"),
    ] {
        let message = Shell::with_file("soc.toml", file).refusal(1, GEN);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_bus_s_options_belong_in_the_file() {
    let shell = Shell::with_file("soc.toml", CPU);
    assert!(shell.refusal(2, &format!("{GEN} --id-width 8")).contains("put it in the file"));
    assert!(shell.refusal(2, &format!("{GEN} --tap axi")).contains("--tap"));
    assert!(shell.refusal(2, "gen frl-dyn --system soc.toml").contains("hsc gen monitor"));
}

#[test]
fn ids_too_wide_for_the_profile_draw_a_warning_that_names_source_bits() {
    let shell = Shell::new();
    let warning = |options: &str| {
        let command = format!("gen monitor --profile soc --tap axi -o out.v {options}");
        let output = shell.command(&command).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(warning("--id-width 10").contains("--source-bits, such as 9:8"));
    assert!(warning("--id-width 10 --source-bits 9:4").contains("source 32 and up will be lost"));
    assert_eq!(warning("--id-width 10 --source-bits 9:8"), "");
    assert_eq!(warning("--id-width 5"), "");
    let message = shell.refusal(2, "gen monitor --tap axi --source-bits 9:8");
    assert!(message.contains("--source-bits: bits 9:8 are not in an id of 4"), "{message}");
}
