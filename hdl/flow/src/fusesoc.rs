//! A FuseSoC core file for an export.

use crate::Language;

/// The core `::top_name`, whose one source is `file`, relative to the core file.
pub fn fusesoc_core(top_name: &str, file: &str, language: Language) -> String {
    let (file_type, lint) = match language {
        Language::Verilog => (
            "verilogSource-2005",
            "    default_tool: verilator\n    tools:\n      verilator: {mode: lint-only}",
        ),
        Language::Vhdl => (
            "vhdlSource-2008",
            "    default_tool: ghdl\n    tools:\n      ghdl: {analyze_options: [--std=08]}",
        ),
    };
    let (version, file) = (env!("CARGO_PKG_VERSION"), file.replace('\'', "''"));
    format!(
        "CAPI=2:
name: '::{top_name}:{version}'
description: HSC passive memory monitor

filesets:
  rtl:
    files: ['{file}']
    file_type: {file_type}

targets:
  default:
    filesets: [rtl]
  lint:
    filesets: [rtl]
    toplevel: {top_name}
{lint}
"
    )
}
