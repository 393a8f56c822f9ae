//! `hsc diff --max-growth`: a gate that passes only what is known not to have grown.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

/// The captures `a` and `b` of tables with this header, whose rows are repeated.
fn captures(header: &str, sides: [&[(&str, usize)]; 2]) -> Shell {
    let shell = Shell::new();
    for (name, rows) in ["a", "b"].into_iter().zip(sides) {
        let rows: String =
            rows.iter().map(|(row, times)| format!("{row}\n").repeat(*times)).collect();
        fs::write(shell.path("trace"), format!("{header}{rows}")).unwrap();
        shell.hsc(&format!("run trace -o {name}"));
    }
    shell
}

/// The exit code, and what it says.
fn gate(shell: &Shell, arguments: &str) -> (i32, String) {
    let output = shell.command(&format!("diff {arguments}")).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn growth_up_to_the_limit_passes_and_beyond_it_is_named() {
    let shell = captures("address,type\n", [&[("0x0,R", 1000)], &[("0x0,R", 1001)]]);
    assert_eq!(
        gate(&shell, "a b --max-growth 0.1"),
        (0, "Nothing grew by more than 0.1%.\n".into())
    );
    assert_eq!(gate(&shell, "b a --max-growth 0").0, 0);
    assert_eq!(gate(&shell, "a b").0, 0);
    let (code, message) = gate(&shell, "a b --max-growth 0.09%");
    assert!(code == 1 && message.contains("count of all sources grew by 0.1%, from 1000 to 1001"));
    for limit in ["-1", "NaN", "inf", "lots"] {
        assert!(shell.refusal(2, &format!("diff a b --max-growth={limit}")).contains("0 or more"));
    }
}

#[test]
fn one_source_s_bytes_fail_it_though_the_totals_fell() {
    let sides: [&[_]; 2] =
        [&[("0,0x0,R,64", 9), ("1,0x0,R,4", 1)], &[("0,0x0,R,64", 1), ("1,0x0,R,8", 1)]];
    let shell = captures("src,address,type,bytes\n", sides);
    let output = shell.command("diff a b --max-growth 5 --json").output().unwrap();
    let diff: Value = serde_json::from_slice(&output.stdout).unwrap();
    let grown =
        json!({"metric": "bytes", "of": "source 1", "before": 4.0, "after": 8.0, "certain": true});
    assert_eq!((output.status.code(), &diff["growth"]), (Some(1), &json!([grown])));
    // Which thread gets which work is chance.
    assert_eq!(gate(&captures("thread,address,type,bytes\n", sides), "a b --max-growth 5").0, 0);
}

#[test]
fn loss_passes_only_where_it_cannot_hide_the_growth() {
    let (seen, lost) = ("71 7.25: page-faults: 404020 401136", "71 7.25: page-faults: 0 401136");
    let shell = captures("", [&[(seen, 100)], &[(seen, 100), (lost, 10)]]);
    assert_eq!(gate(&shell, "a b --max-growth 10").0, 0);
    assert_eq!(gate(&shell, "b a --max-growth 0").0, 0);
    let (code, message) = gate(&shell, "a b --max-growth 9");
    assert!(code == 1 && message.contains("may have grown: events are missing"), "{message}");

    let whole = fs::read(shell.path("a")).unwrap();
    fs::write(shell.path("cut"), &whole[..whole.len() - 1]).unwrap();
    assert_eq!(gate(&shell, "a cut --max-growth 1000000").0, 1);
}

#[test]
fn bytes_that_are_no_longer_known_do_not_pass() {
    let shell =
        captures("address,type,bytes\n", [&[("0x0,R,4", 2)], &[("0x0,R,4", 1), ("0x0,R,", 1)]]);
    let (code, message) = gate(&shell, "a b --max-growth 50");
    assert!(code == 1 && message.contains("bytes of all sources may have grown"), "{message}");
    assert_eq!(gate(&shell, "b a --max-growth 0").0, 0);
}
