//! `--elf`: names for ranges.

use std::fs;

use hsc_analysis::Symbols;
use serde_json::json;

use crate::shell::Shell;

const HOSTILE: &str = "=<script>x</script>&'";

/// Links `program`, whose data starts at 0x10000: `big` has two lines of 64 bytes, `left` and
/// `right` share the third, and three names that need care have one each.
fn linked(flags: &[&str]) -> Shell {
    let symbols = [
        ("big", 128),
        ("left", 32),
        ("right", 32),
        ("_ZN5space4gridE", 64),
        ("_ZN4demo5TABLE17h0123456789abcdefE", 64),
        (HOSTILE, 64),
    ];
    let define = |(name, size)| format!("\"{name}\": .zero {size}\n.size \"{name}\", {size}\n");
    let source =
        format!(".text\n.globl _start\n_start: nop\n.data\n{}", symbols.map(define).concat());
    let shell = Shell::with_file("program.s", source);
    let common = ["-nostdlib", "-Wl,-Tdata=0x10000", "-o", "program", "program.s"];
    shell.tool("gcc", &[flags, &common].concat());
    let addresses = [0x10000, 0x10004, 0x10040, 0x10080, 0x100c0, 0x10100, 0x10140, 0x900000];
    let rows = addresses.map(|address| format!("{address:#x},read\n")).concat();
    fs::write(shell.path("trace"), format!("address,type\n{rows}")).unwrap();
    shell
}

const RUN: &str = "run trace --granularity 64 --elf program";

#[test]
fn each_range_is_in_one_row_and_one_with_two_symbols_is_credited_to_neither() {
    let shell = linked(&["-no-pie"]);
    let report = shell.json(RUN);
    let rows = report["symbols"].as_array().unwrap().iter();
    let rows = rows.map(|row| json!([row["name"], row["symbols"], row["count"], row["records"]]));
    let expected = json!([
        ["big", 1, 3, 2],
        ["(no symbol)", 0, 1, 1],
        ["left + right", 2, 1, 1],
        ["space::grid", 1, 1, 1],
        ["demo::TABLE", 1, 1, 1],
        [HOSTILE, 1, 1, 1],
    ]);
    assert_eq!(json!(rows.collect::<Vec<_>>()), expected);
    assert_eq!(report["ranges"][0]["symbol"], "big");
    assert!(shell.hsc(RUN).contains("a smaller --granularity tells them apart"));
}

#[test]
fn names_of_symbols_and_files_stay_text() {
    let shell = linked(&["-no-pie"]);
    fs::rename(shell.path("trace"), shell.path("<img>\"")).unwrap();
    let csv = shell.hsc("run <img>\" --granularity 64 --elf program --html page --csv");
    assert!(csv.contains(&format!("'{HOSTILE}")), "{csv}");
    let by_symbol = shell.hsc("run <img>\" --granularity 64 --elf program --csv --by-symbol");
    assert!(by_symbol.contains("\nbig,1,3,3,0,2,666.7\n") && by_symbol.contains("\n\"'=<"));
    let page = fs::read_to_string(shell.path("page")).unwrap();
    assert!(page.contains("=&lt;script&gt;x&lt;/script&gt;&amp;'"));
    assert!(page.contains("<h1>&lt;img&gt;&quot;</h1>"));
    assert!(page.matches("<script").count() == 2 && !page.contains("<img"));
}

#[test]
fn a_position_independent_program_needs_the_right_load_address() {
    let shell = linked(&["-pie"]);
    assert!(
        shell.refusal(1, RUN).contains("needs --load-address (valgrind on x86-64 uses 0x108000")
    );
    let wrong = shell.hsc(&format!("{RUN} --load-address 0x108000"));
    assert!(wrong.contains("No range touches a symbol of program"), "{wrong}");
    let report = shell.json(&format!("{RUN} --load-address 0x8f0000"));
    let named = report["ranges"].as_array().unwrap().iter().find(|range| range["symbol"] == "big");
    assert_eq!(named.unwrap()["address"], "0x900000");
}

#[test]
fn a_file_that_gives_no_names_is_refused_with_the_cure() {
    assert!(linked(&["-no-pie", "-s"]).refusal(1, RUN).contains("before `strip`"));
    assert!(linked(&["-c"]).refusal(1, RUN).contains("not a linked program"));
    let shell = linked(&["-no-pie"]);
    assert!(shell.refusal(1, "run trace --elf trace --html page").contains("trace: not an ELF"));
    assert!(!shell.path("page").exists());
    assert!(shell.refusal(1, &format!("{RUN} --load-address 0x1000")).contains("fixed addresses"));
    assert!(shell.refusal(2, &format!("{RUN} --html program")).contains("overwrite"));
}

#[test]
fn each_of_several_files_has_its_own_load_address() {
    let shell = linked(&["-no-pie"]);
    fs::write(shell.path("library.s"), ".data\nlent: .zero 64\n.size lent, 64\n").unwrap();
    shell
        .tool("gcc", &["-shared", "-nostdlib", "-Wl,-Tdata=0x10000", "-o", "library", "library.s"]);
    for options in [
        "--elf library --load-address 0x8f0000",
        "--load-address 0 --elf library --load-address 0x8f0000",
    ] {
        let symbols = &shell.json(&format!("{RUN} {options}"))["symbols"];
        let names = Vec::from_iter(symbols.as_array().unwrap().iter().map(|row| &row["name"]));
        assert_eq!([names[0], names[names.len() - 1]], ["big", "lent"]);
    }
    let refusal = |code, options| shell.refusal(code, &format!("{RUN} --elf library {options}"));
    assert!(refusal(1, "").contains("library: a position-independent program needs"));
    let overlap = refusal(1, "--load-address 0x20");
    assert!(overlap.contains("library: its symbols overlap those of program at 0x10020"));
    let spare = refusal(2, "--load-address 0x8f0000 --load-address 1 --load-address 2");
    assert!(spare.contains("no position-independent --elf is left for 0x1"), "{spare}");

    shell.hsc("run trace --granularity 64 -o capture");
    let side = "--elf program --elf library --load-address";
    let diff = shell.json(&format!("diff capture capture {side} 0x8f0000 {side} 0x700000"));
    assert_eq!(diff["symbols"][1]["name"], "lent");
    assert_eq!(diff["symbols"][1]["count"], json!({"before": 1, "after": 0, "change": -1}));
}

#[test]
fn a_program_for_another_address_width_is_refused() {
    let wide = format!("{RUN} --profile soc --load-address 0x555555554000");
    let refusal = linked(&["-pie"]).refusal(1, &wide);
    assert!(refusal.contains("start at 0x555555564000, but the monitor's addresses have 32 bits"));

    let shell = linked(&["-no-pie", "-m32"]);
    assert_eq!(shell.json(RUN)["symbols"][0]["name"], "big");
    let run = |rows| {
        fs::write(shell.path("trace"), format!("src,address,type\n0,0x10000,R\n{rows}")).unwrap()
    };
    run("0,0x1ffefff000,R\n");
    let refusal = shell.refusal(1, RUN);
    assert!(
        refusal.contains("program: a 32-bit program cannot have made the access at 0x1ffefff000")
    );
    // A DMA engine may reach what the processor cannot.
    run("1,0x1ffefff000,R\n");
    assert_eq!(shell.json(RUN)["ranges"][0]["symbol"], "big");
}

#[test]
fn a_mutated_file_gives_printable_names_or_an_error() {
    let original = fs::read(linked(&["-pie"]).path("program")).unwrap();
    // Most of the file is padding, where a change would test nothing.
    let places: Vec<usize> =
        (0..original.len() - 8).filter(|&place| original[place..place + 8] != [0; 8]).collect();
    let mut random = fastrand::Rng::with_seed(5);
    let (mut read, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let mut bytes = original.clone();
        for _ in 0..random.usize(1..8) {
            let place = places[random.usize(..places.len())];
            match random.bool() {
                true => bytes[place] = random.u8(..),
                false => bytes[place..place + 8].fill(0xff),
            }
        }
        if random.u8(..10) == 0 {
            bytes.truncate(random.usize(..bytes.len()));
        }
        let Ok(symbols) = Symbols::from_elf("program", &bytes, Some(0x1000)) else {
            refused += 1;
            continue;
        };
        read += 1;
        for address in (0x11000..0x11180).step_by(32).chain([0, u64::MAX]) {
            assert!(!symbols.name(address, 64).unwrap_or_default().contains(char::is_control));
        }
    }
    assert!(read > 1000 && refused > 1000, "{read} read, {refused} refused");
}
