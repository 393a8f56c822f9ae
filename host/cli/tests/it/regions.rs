//! `--memory-map`: reports by region.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

const MAP: &str = "region = [
    { name = 'ram', from = 0x1000, size = '8KiB' },
    { name = '=1+1', from = 0x4000, size = 2048 },
    { name = '</script>', from = 0x4800, size = 2048 },
    { name = 'ram', from = 0x8000, size = '4KiB' },
]";

fn system() -> Shell {
    let rows =
        "0,0x1000,read,4\n1,0x2000,write,64\n1,0x8000,write,64\n0,0x4000,read,4\n0,0x9000,read,4\n";
    let shell = Shell::with_file("trace", format!("src,address,type,bytes\n{rows}"));
    fs::write(shell.path("map"), MAP).unwrap();
    shell
}

fn rows(report: &Value, keys: [&str; 2]) -> Value {
    let regions = report["regions"].as_array().unwrap().iter();
    regions.map(|row| json!([row["name"], row[keys[0]], row[keys[1]]])).collect()
}

#[test]
fn every_access_is_in_one_region_s_row_with_its_source() {
    let shell = system();
    let report = shell.json("run trace --memory-map map -o capture");
    let expected = json!([["ram", 3, 132], ["(no region)", 1, 4], ["=1+1 + </script>", 1, 4]]);
    assert_eq!(rows(&report, ["count", "moved_bytes"]), expected);
    assert_eq!(report["regions"][0]["sources"][1]["written_bytes"], 128);
    assert_eq!(report["ranges"][0]["region"], "ram");
    assert_eq!(shell.json("report capture --memory-map map"), report);
    assert!(shell.hsc("run trace --memory-map map").contains("1: 66.7%, 0: 33.3%  ram\n"));
}

#[test]
fn a_region_s_name_stays_text_in_a_spreadsheet() {
    let (shell, run) = (system(), "run trace --memory-map map --granularity 64 --csv");
    assert!(shell.hsc(run).contains("\n0,0,0x4000,64,1,1,0,0,1,\"'=1+1\",4,0,4\n"));
    let sums = shell.hsc(&format!("{run} --by-region"));
    assert!(
        sums.starts_with("name,regions,count,") && sums.contains("\n\"'=1+1\",1,1,1,0,"),
        "{sums}"
    );
}

#[test]
fn a_diff_goes_by_region() {
    let shell = system();
    shell.hsc("run trace -o before");
    fs::write(shell.path("trace"), "src,address,type,bytes\n0,0x4000,read,4\n0,0x9000,read,4\n")
        .unwrap();
    shell.hsc("run trace -o after");
    let regions = &shell.json("diff before after --memory-map map")["regions"];
    assert_eq!((&regions[0]["name"], &regions[0]["count"]["change"]), (&json!("ram"), &json!(-3)));
    assert!(regions[1].is_null());
}

#[test]
fn gnu_ld_s_map_gives_its_memories_or_else_its_sections() {
    let source = ".data\n.zero 64\n.section .a_name_too_long_for_its_column,\"aw\"\n.zero 64\n\
                  .section .comment\n.zero 64\n";
    let shell = Shell::with_file("program.s", source);
    fs::write(shell.path("trace"), "address,type\n0,R\n0x1000,R\n0x1040,R\n0x1080,R\n").unwrap();
    let names = |script: &str| {
        fs::write(shell.path("script"), script).unwrap();
        shell.tool(
            "gcc",
            &["-nostdlib", "-no-pie", "-Wl,-Map=map,--build-id=none", "-Tscript", "program.s"],
        );
        rows(&shell.json("run trace --granularity 64 --memory-map map"), ["count", "regions"])
    };
    let sections = names("SECTIONS { .data 0x1000 : { *(.data) } }");
    let long = ".a_name_too_long_for_its_column";
    assert_eq!(sections, json!([["(no region)", 2, 0], [".data", 1, 1], [long, 1, 1]]));
    let memories =
        "MEMORY { rom (r) : ORIGIN = 0, LENGTH = 4K  ram (w) : ORIGIN = 4K, LENGTH = 4K }";
    let memories = names(&format!("{memories} SECTIONS {{ .data : {{ *(.data) }} > ram }}"));
    assert_eq!(memories, json!([["ram", 3, 1], ["rom", 1, 1]]));
}

#[test]
fn a_map_of_another_system_gets_a_note_and_no_output_replaces_a_map() {
    let shell = system();
    assert!(
        shell.refusal(2, "run trace --memory-map map -o map").contains("overwrite the memory map")
    );
    fs::write(shell.path("map"), "memory_region,ram,0x40000000,4096,cached").unwrap();
    assert!(shell.hsc("run trace --memory-map map").contains("No range touches a region of map"));
}
