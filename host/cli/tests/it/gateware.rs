use std::fs;

use crate::shell::Shell;
use crate::valgrind;

#[test]
fn gen_writes_each_block_as_verilog_that_icarus_takes() {
    let shell = Shell::new();
    for block in
        ["frl-dyn", "frl-stat", "pci-target", "blink-tap", "monitor", "monitor --tap blink"]
    {
        assert_eq!(shell.hsc(&format!("gen {block} --name mine -o out.v")), "");
        shell.tool("iverilog", &["-s", "mine", "-o", "out.vvp", "out.v"]);
        let printed = shell.hsc(&format!("gen {block} --name mine"));
        assert_eq!(printed, fs::read_to_string(shell.path("out.v")).unwrap());
    }
}

#[test]
fn a_files_extension_chooses_the_language_unless_lang_does() {
    let shell = Shell::new();
    for (options, file, first) in [
        ("", "a.vhd", "-- Top"),
        ("", "b.VHDL", "-- Top"),
        ("", "c.txt", "// Top"),
        (" --lang vhdl", "d.txt", "-- Top"),
        (" --lang verilog", "e.vhd", "// Top"),
    ] {
        shell.hsc(&format!("gen blink-tap -o {file}{options}"));
        assert!(fs::read_to_string(shell.path(file)).unwrap().starts_with(first), "{file}");
    }
    shell.tool("ghdl", &["-a", "--std=08", "--warn-error", "a.vhd"]);
    let marked = |more| shell.hsc(&format!("gen blink-tap {more}")).contains("X_INTERFACE_INFO");
    assert_eq!(
        ["", "--lang vhdl", "--lang vhdl --port-attributes"].map(marked),
        [true, false, true]
    );
}

#[test]
fn the_command_in_a_header_makes_the_same_file_again() {
    let shell = Shell::new();
    let output = shell.path("first.vhd");
    shell.hsc(&format!(
        "gen --no-initial-values --output={} --name=mine monitor --monitors stat,dyn --tap axi \
         --tap-clock --constraints xdc --fusesoc",
        output.display()
    ));
    let command = |file| {
        let text = fs::read_to_string(shell.path(file)).unwrap();
        let line = text.lines().find_map(|line| line.split_once("$ hsc ")).unwrap().1.to_owned();
        (text, line)
    };
    let (text, line) = command("first.vhd");
    assert_eq!(
        line,
        "gen monitor --monitors stat,dyn --tap axi --tap-clock --name mine --no-initial-values \
         --lang vhdl"
    );
    assert!(shell.hsc(&line) == text);
    let (constraints, line) = command("first.xdc");
    shell.hsc(&line.replace("FILE", "second.vhd"));
    assert_eq!(command("second.xdc").0, constraints);
    assert!(constraints.contains("set_max_delay"));
}

#[test]
fn a_file_beside_the_export_needs_a_name_to_follow() {
    let shell = Shell::new();
    for options in ["--constraints sdc", "--constraints sdc -o a.sdc", "--fusesoc"] {
        let message = shell.refusal(2, &format!("gen blink-tap {options}"));
        assert!(message.contains("name the export's file with -o"), "{message}");
    }
    assert!(shell.refusal(2, "gen blink-tap --constraints ucf -o a.v").contains("xdc, sdc"));
    assert_eq!(fs::read_dir(shell.path(".")).unwrap().count(), 0);
}

/// Each process seeds its hash tables anew.
#[test]
fn every_run_of_gen_gives_the_same_bytes() {
    let shell = Shell::new();
    for language in ["verilog", "vhdl"] {
        let command = format!("gen monitor --monitors both --tap blink --lang {language}");
        assert!(shell.hsc(&command) == shell.hsc(&command), "{language} differs");
    }
}

#[test]
fn only_a_whole_monitor_takes_a_blink_tap() {
    let shell = Shell::new();
    assert!(shell.hsc("gen monitor --tap blink").contains("blink_data"));
    assert!(!shell.hsc("gen monitor --tap events").contains("blink_data"));
    assert!(shell.refusal(2, "gen frl-dyn --tap blink").contains("hsc gen monitor"));
}

#[test]
fn a_word_address_is_scaled_by_the_width_of_the_data_bus() {
    let shell = Shell::new();
    let words = "gen monitor --tap wishbone --address-unit word";
    let body =
        |more| shell.hsc(&format!("{words} {more}")).split_once("\n\n").unwrap().1.to_owned();
    assert!(body("") == body("--data-width 32") && body("") != body("--data-width 64"));
    assert!(shell.refusal(2, &format!("{words} --data-width 48")).contains("power of two"));
    let bytes = shell.refusal(2, "gen monitor --tap wishbone --data-width 64");
    assert!(bytes.contains("--address-unit word"));
}

#[test]
fn gen_fits_a_monitor_with_the_cores_that_are_asked_for() {
    let shell = Shell::new();
    let cores = |monitors| {
        let verilog = shell.hsc(&format!("gen monitor --monitors {monitors}"));
        ["frl_dyn", "frl_stat"].map(|core| verilog.contains(&format!("module hsc_monitor_{core}")))
    };
    assert_eq!(["dyn", "stat", "both"].map(cores), [[true, false], [false, true], [true, true]]);
    assert!(shell.refusal(2, "gen frl-dyn --monitors both").contains("--monitors"));
}

#[test]
fn frl_map_is_exported_alone_or_beside_the_others_with_the_pins_of_its_metrics() {
    let shell = Shell::new();
    let small = "--profile soc --map-entries 16";
    let has = |options: &str| {
        let verilog = shell.hsc(&format!("gen monitor {small} {options}"));
        ["_frl_dyn", "_frl_stat", "map_start", "ev_bytes", "ev_latency"]
            .map(|name| u8::from(verilog.contains(name)))
    };
    assert_eq!(has("--monitors map"), [0, 0, 1, 0, 0]);
    assert_eq!(has("--monitors map,stat --metrics bytes"), [0, 1, 1, 1, 0]);
    assert_eq!(has("--monitors both,map --metrics latency"), [1, 1, 1, 1, 1]);

    shell.hsc(&format!("gen frl-map {small} --metrics latency -o map.v"));
    shell.tool("iverilog", &["-s", "frl_map", "-o", "out.vvp", "map.v"]);
    shell.hsc(&format!("gen frl-map {small} -o map.vhd"));
    shell.tool("ghdl", &["-a", "--std=08", "--warn-error", "map.vhd"]);
}

#[test]
fn an_frl_map_that_cannot_be_built_is_refused_with_the_option_to_change() {
    let shell = Shell::new();
    for (options, complaint) in [
        ("frl-map --profile soc --map-entries 1000", "--map-entries: a table of 1000 entries"),
        ("frl-map", "--profile: profile classic has no FRL_map"),
        ("frl-dyn --metrics bytes", "--metrics: only FRL_map"),
        ("monitor --map-entries 64", "--map-entries: only FRL_map"),
        ("monitor --profile soc --metrics bytes", "--metrics: only FRL_map measures bytes"),
        ("monitor --profile soc --monitors map --tap blink --metrics bytes", "--metrics: this tap"),
        ("monitor --monitors dyn,mop", "dyn, stat, map, both"),
    ] {
        let message = shell.refusal(2, &format!("gen {options} -o out.v"));
        assert!(message.contains(complaint), "{options}: {message}");
    }
    assert!(!shell.path("out.v").exists());
}

#[test]
fn a_name_that_verilog_cannot_have_is_a_wrong_call() {
    let shell = Shell::new();
    assert!(shell.refusal(2, "gen frl-dyn --name 2fast -o out.v").contains("2fast"));
    assert!(!shell.path("out.v").exists());
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_symbolic_link_stays_one() {
    let shell = Shell::with_file("real.v", "old");
    std::os::unix::fs::symlink("real.v", shell.path("link.v")).unwrap();
    shell.hsc("gen pci-target -o link.v");
    assert!(shell.path("link.v").is_symlink());
    assert!(fs::read_to_string(shell.path("real.v")).unwrap().contains("module pci_target"));
}

#[test]
fn the_start_of_a_real_trace_gives_awks_page_counts_on_the_gateware() {
    let shell = valgrind::record();
    let trace = fs::read_to_string(shell.path("trace")).unwrap();
    fs::write(shell.path("start"), trace.split_inclusive('\n').take(6000).collect::<String>())
        .unwrap();
    assert!(valgrind::pages_agree(&shell, "start", "--engine rtl") > 3);
}

#[test]
fn a_failed_run_leaves_an_older_waveform_as_it_was() {
    let shell = Shell::with_file("t.csv", "address,type\n4,read\n8,wrong\n");
    fs::write(shell.path("w.vcd"), "older").unwrap();
    assert!(shell.refusal(1, "run t.csv --profile classic --vcd w.vcd").contains("line 3"));
    assert_eq!(fs::read_to_string(shell.path("w.vcd")).unwrap(), "older");
    assert_eq!(fs::read_dir(shell.path(".")).unwrap().count(), 2);
}

#[test]
fn a_waveform_has_every_signal_only_on_request() {
    let shell = Shell::with_file("t.csv", "address,type\n4,read\n");
    let signals = |options: &str| {
        shell.hsc(&format!("run t.csv --profile classic --vcd w.vcd {options}"));
        fs::read_to_string(shell.path("w.vcd")).unwrap().matches("$var").count()
    };
    assert!((1..signals("--vcd-all")).contains(&signals("")));
}

#[test]
fn the_demo_reports_what_the_model_finds_in_its_trace_and_leaves_usable_files() {
    let shell = Shell::new();
    let report = shell.hsc("demo -o out");
    assert_eq!(report, shell.hsc("run out/demo.csv --profile classic --type request"));
    shell.tool("iverilog", &["-o", "out.vvp", "out/hsc_monitor.v"]);
    shell.tool("vcd2fst", &["out/demo.vcd", "demo.fst"]);
    assert!(shell.tool("fst2vcd", &["demo.fst"]).contains("SWAP_ALL"));
}
