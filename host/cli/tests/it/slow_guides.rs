//! Runs the commands of docs/guides/tutorial.md, and checks what it says about them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::shell::{Shell, success};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn blocks<'a>(page: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(fence).skip(1).map(|rest| rest.split_once("```").unwrap().0)
}

/// The figures of each row about an array. A share is left out, as it depends on the C library.
fn array_rows(text: &str) -> Vec<Vec<&str>> {
    let rows = text.lines().filter(|line| [" a", " b", " c"].iter().any(|end| line.ends_with(end)));
    rows.map(|row| row.split_whitespace().filter(|word| !word.ends_with('%')).collect()).collect()
}

#[test]
fn the_tutorial_finds_the_strided_array_and_the_fix_cures_it() {
    let page = fs::read_to_string(format!("{ROOT}/docs/guides/tutorial.md")).unwrap();
    let source = fs::read(format!("{ROOT}/examples/matmul/matmul.c")).unwrap();
    let shell = Shell::new();
    fs::create_dir_all(shell.path("examples/matmul")).unwrap();
    fs::write(shell.path("examples/matmul/matmul.c"), source).unwrap();
    shell.tool("valgrind", &["--version"]);

    let binaries = Path::new(env!("CARGO_BIN_EXE_hsc")).parent().unwrap();
    let mut script = Command::new("sh");
    script.args(["-ec", &blocks(&page, "```sh\n").collect::<String>()]).current_dir(shell.path(""));
    script.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
    let output = success(script.output().unwrap());

    let printed = array_rows(&output);
    let shown: Vec<_> = blocks(&page, "```text\n").flat_map(array_rows).collect();
    assert_eq!(shown.len(), 6);
    for row in shown {
        assert!(printed.contains(&row), "the tutorial shows {row:?}, which is not in\n{output}");
    }
    assert_eq!(shell.json("report naive.hsc --elf naive")["symbols"][0]["name"], "b");
    let result = |program| shell.tool(shell.path(program).to_str().unwrap(), &[]);
    assert_eq!(result("naive"), result("fixed"));
    assert!(fs::read_to_string(shell.path("naive.html")).unwrap().contains(">b<title>"));
}
