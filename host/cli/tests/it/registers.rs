//! Other people's tools accept the register map and the core file.

mod firmware;

use std::fs;

use crate::shell::Shell;

/// A command of the Python environment that scripts/install-tools makes.
fn python_tool(name: &str) -> String {
    format!("{}/../../.tools/bin/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn python(shell: &Shell, program: &str) -> String {
    shell.tool(&python_tool("python"), &["-c", program])
}

#[test]
fn gcc_builds_a_command_word_from_the_header() {
    let program = r#"#include <stdio.h>
        #include "hsc.h"
        int main(void) {
            printf("%x %x %x %u", HSC_BASE + HSC_COMMAND_OFFSET, HSC_INIT_MAXRANGE_MASK,
                HSC_KEY | HSC_OPCODE_SWAP_ALL << HSC_COMMAND_OPCODE_SHIFT, HSC_RECORD_SOC_BASE_SHIFT);
            return 0;
        }"#;
    let shell = Shell::with_file("main.c", program);
    shell.hsc("regs --format c --base 0x40000000 -o hsc.h");
    shell.tool(
        "gcc",
        &["-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "main.c", "-o", "main"],
    );
    assert_eq!(shell.tool(shell.path("main").to_str().unwrap(), &[]), "40000014 7fe 3c5 32");
}

#[test]
fn peakrdl_finds_every_register_at_its_offset() {
    let shell = Shell::new();
    shell.hsc("regs --format rdl -o hsc.rdl");
    let listing = shell.tool(&python_tool("peakrdl"), &["dump", "-F", "hsc.rdl"]);
    for line in
        ["0x00018-0x0001b: hsc.init\n", "[10:1] MAXRANGE", "0x10000-0x1ffff: hsc.ring[16384]"]
    {
        assert!(listing.contains(line), "no `{line}` in\n{listing}");
    }
}

#[test]
fn an_svd_parser_validates_the_device() {
    let shell = Shell::new();
    shell.hsc("regs --format svd --base 0x80000000 -o hsc.svd");
    let program = "from cmsis_svd.parser import SVDParser
device = SVDParser.for_xml_file('hsc.svd').get_device(xml_validation=True)
hsc = device.get_peripherals()[0]
init = next(register for register in hsc.get_registers() if register.name == 'INIT')
field = init.get_fields()[1]
print(hex(hsc.base_address + init.address_offset), field.name, field.bit_offset, field.bit_width)";
    assert_eq!(python(&shell, program), "0x80000018 MAXRANGE 1 10\n");
}

#[test]
fn litex_reads_registers_by_their_names() {
    let shell = Shell::new();
    shell.hsc("regs --format litex-csv --base 0x20000 -o csr.csv");
    let program = "from litex.tools.remote.csr_builder import CSRBuilder
class Link:
    def read(self, address, length): return [address]
    def write(self, address, words): pass
csr = CSRBuilder(Link(), 'csr.csv')
print(hex(csr.regs.hsc_seen1.read()), csr.regs.hsc_init.mode, hex(csr.mems.hsc_ring.base))";
    assert_eq!(python(&shell, program), "0x20044 rw 0x30000\n");
}

#[test]
fn fusesoc_lints_the_core() {
    let shell = Shell::new();
    shell.hsc("gen monitor --profile soc --tap axi --port axi-lite --fusesoc -o monitor.v");
    let configuration = "[main]\ncache_root = cache\nlibrary_root = library\n";
    fs::write(shell.path("fusesoc.conf"), configuration).unwrap();
    let arguments = [
        "--config",
        "fusesoc.conf",
        "--cores-root",
        ".",
        "run",
        "--target",
        "lint",
        "::hsc_monitor",
    ];
    shell.tool(&python_tool("fusesoc"), &arguments);
    let copy = shell.path("build/hsc_monitor_0.1.0/lint-verilator/src/hsc_monitor_0.1.0/monitor.v");
    assert!(fs::read_to_string(copy).unwrap().contains("mon_axi_awvalid"));
}

#[test]
fn options_that_cannot_work_are_refused_by_name() {
    for (call, blamed) in [
        ("regs --format rdl --base 0", "--base"),
        ("regs --format c --base 0x1000", "--base"),
        ("gen monitor --fusesoc", "--fusesoc"),
        ("gen monitor --address-width 32", "--address-width"),
        ("gen monitor --tap axi --address-width 65", "--address-width"),
        ("gen monitor --tap axi --id-width 0", "--id-width"),
        ("gen monitor --ring-depth 100", "--ring-depth"),
        ("gen monitor --fifo-depth 2", "--fifo-depth"),
        ("gen frl-dyn --ring-depth 4", "--ring-depth"),
    ] {
        let message = Shell::new().refusal(2, call);
        assert!(message.starts_with(&format!("error: {blamed}: ")), "{call}: {message}");
    }
}
