//! `hsc top` without a terminal.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::shell::{Shell, success};

const TOP: &str = "top --device sim:trace.csv --period 50";

fn shell() -> Shell {
    let accesses = "0x1000,read\n0x1040,write\n0x1044,write\n".repeat(10);
    Shell::with_file("trace.csv", format!("address,type\n{accesses}"))
}

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_has_one_object_a_period_from_a_monitor_that_it_started() {
    let shell = shell();
    let call = format!("{TOP} --json --count 4 --granularity 64 --type write");
    let output = shell.command(&call).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("started it"));
    let periods = objects(&success(output));
    assert_eq!(periods.len(), 4);
    assert_eq!(periods[3]["totals"], json!({"seen": 30, "counted": 20, "filtered": 10, "lost": 0}));
    let ranges: Vec<_> =
        periods.iter().flat_map(|period| period["ranges"].as_array().unwrap()).collect();
    assert!(ranges.iter().all(|range| range["address"] == "0x1040"));
    assert_eq!(ranges.iter().map(|range| range["writes"].as_u64().unwrap()).sum::<u64>(), 20);
    assert!(periods.iter().all(|period| (1..=100).contains(&period["samples"].as_u64().unwrap())));
}

#[test]
fn threads_have_their_own_numbers_and_the_trace_s_end_is_told_once() {
    let trace = "thread,address,type\n1,0x1000,write\n2,0x2000,write\n2,0x2000,write\n";
    let shell = Shell::with_file("trace.csv", trace);
    let output = shell.command(&format!("{TOP} --json --count 5")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("trace has ended").count(), 1);
    let periods = objects(&success(output));
    let sources = |rows: &Value| -> Vec<Value> {
        rows.as_array().unwrap().iter().map(|row| row["src"].clone()).collect()
    };
    assert_eq!(sources(&periods[4]["sources"]), [2, 1]);
    assert_eq!(periods.iter().flat_map(|it| sources(&it["ranges"])).collect::<Vec<_>>(), [2, 1]);
    assert_eq!([&periods[4]["trace_ended"], &periods[4]["exact"]], [true, true]);
}

#[test]
#[cfg(target_os = "linux")]
fn frl_map_gives_bytes_by_source_and_the_trace_ends_with_its_last_sweep() {
    let trace = "src,address,type,size\n1,0x1000,write,64\n1,0x2000,write,64\n2,0x9000,read,4\n";
    let shell = Shell::with_file("trace.csv", trace);
    let mut command = shell.command(&format!("{TOP} --json --addresses 0+32KiB"));
    let mut top = crate::record::Running(
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
    );
    let mut bytes = 0;
    for line in BufReader::new(top.0.stdout.take().unwrap()).lines() {
        let period = objects(&line.unwrap()).remove(0);
        let (source, moved) = (&period["sources"][0], &period["sources"][0]["written_bytes"]);
        bytes += moved.as_u64().unwrap_or(0);
        assert_eq!(source["bytes_per_second"].is_null(), moved.is_null());
        assert_eq!(source["mean_latency"], Value::Null);
        if period["trace_ended"] == true {
            assert_eq!(period["watch"]["addresses"], json!(["0x0", "0x7fff"]));
            break;
        }
    }
    assert_eq!(bytes, 128);
}

#[test]
fn no_start_leaves_a_disabled_monitor_disabled() {
    let period = shell().json(&format!("{TOP} --count 1 --no-start"));
    assert_eq!((&period["enabled"], &period["totals"]["seen"]), (&json!(false), &json!(0)));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = shell();
    let mut command = shell.command(&format!("{TOP} --json --no-start"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn wrong_calls_name_their_fix() {
    assert!(shell().refusal(2, TOP).contains("not a terminal: use --json"));
    assert!(
        shell().refusal(2, &format!("{TOP} --json --granularity 100")).contains("power of two")
    );
}
