//! Headers and doc comments.

use hsc_flow::build::Image;
use hsc_flow::{
    ConstraintFormat, ExportOptions, Language, export, export_constraints, export_with,
};
use hsc_hdl::{PciIds, blink_tap};
use hsc_regmap::{Build, ControlPort, Profile};

/// The text without its attributes and indentation.
fn plain(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("(*"));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn modules_ports_and_registers_keep_their_doc_comments() {
    let verilog = plain(&export(&*blink_tap(), "top", Language::Verilog).unwrap());
    let vhdl = plain(&export(&*blink_tap(), "top", Language::Vhdl).unwrap());
    for (comment, in_verilog, in_vhdl) in [
        (
            "pointers cross as Gray codes.\n@\n@ The two resets must overlap as those of a `ResetBridge` do, with the\n@ reader on its near side.",
            "module top_fifo",
            "entity top_fifo",
        ),
        ("Active high. One clock of it is enough.", "input  wire rst", "rst "),
        ("The RAM's output holds a word.", "reg  fetched", "signal fetched"),
        (
            "All of it is input.\n@ The link's clock, which may be unrelated to the monitor's.",
            "input  wire blink_clk",
            "blink_clk ",
        ),
    ] {
        for (text, marker, next) in [(&verilog, "///", in_verilog), (&vhdl, "--!", in_vhdl)] {
            let wanted = format!("{}\n{next}", comment.replace('@', marker));
            assert!(text.contains(&wanted), "{wanted}");
        }
    }
}

#[test]
fn a_pin_of_a_control_port_has_its_comment_in_the_top() {
    let mut build = Build::new(Profile::SOC);
    build.port = ControlPort::AxiLite;
    let design = hsc_hdl::monitor(build, PciIds::default()).unwrap();
    let text = plain(&export(&*design, "top", Language::Verilog).unwrap());
    let top = text.split_once("module top (").unwrap().1;
    assert!(top.contains("/// A level, high while an enabled cause stands.\noutput wire irq"));
}

#[test]
fn doc_comments_are_all_that_an_export_without_them_lacks() {
    let mut options = ExportOptions::new(Language::Verilog);
    let with = export_with(&*blink_tap(), "top", &options).unwrap();
    options.doc_comments = false;
    let without = export_with(&*blink_tap(), "top", &options).unwrap();
    assert!(with.lines().filter(|line| !line.trim().starts_with("///")).eq(without.lines()));
    let image = Image::new(hsc_boards::Board::HX8K_BREAKOUT).job().unwrap();
    assert!(with.contains("///") && !image.verilog.contains("///"));
}

#[test]
fn a_command_stays_one_line_of_comment_whatever_it_holds() {
    let mut options = ExportOptions::new(Language::Vhdl);
    options.command = Some("hsc gen --system 'a\nentity\r\u{85}é' \\".into());
    let line = r"  $ hsc gen --system 'a\nentity\r\u{85}\u{e9}' \ .";
    let vhdl = export_with(&*blink_tap(), "top", &options).unwrap();
    assert!(vhdl.contains(&format!("\n-- {line}\n--")) && vhdl.is_ascii());
    let tcl = export_constraints(&*blink_tap(), "top", &options, ConstraintFormat::Sdc).unwrap();
    assert!(tcl.contains(&format!("\n# {line}\n#")));
}
