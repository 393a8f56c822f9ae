//! Many nodes: ranks from a launcher, and captures that saw the same transactions.

use std::fs::{self, File};
use std::process::{Command, Output};

use hsc_host::capture::{CaptureReader, Header};
use serde_json::{Value, json};

use crate::shell::{Shell, success};

const HEADER: &str = "src,dst,address,type\n";

/// Each of four ranks writes `10 * (rank + 1)` times to the next, and reads its own memory once.
fn ring() -> Shell {
    let shell = Shell::new();
    let sent = |src: usize, direction| {
        format!("{src},{},0x1000,write+request+{direction}\n", (src + 1) % 4).repeat(10 * (src + 1))
    };
    for rank in 0..4 {
        let own = format!("{HEADER}{rank},{rank},0x2000,read\n");
        let trace = own + &sent(rank, "outgoing") + &sent((rank + 3) % 4, "incoming");
        fs::write(shell.path(&format!("t{rank}.csv")), trace).unwrap();
    }
    shell
}

fn four_ranks(shell: &Shell, arguments: &str) -> Output {
    let mut mpirun = shell.mpirun(4);
    mpirun.arg(env!("CARGO_BIN_EXE_hsc")).args(arguments.split(' ')).output().unwrap()
}

fn header(shell: &Shell, name: &str) -> Header {
    CaptureReader::open(File::open(shell.path(name)).unwrap()).unwrap().header().clone()
}

fn counts(report: &Value) -> Vec<[u64; 3]> {
    let row = |range: &Value| ["src", "dst", "count"].map(|key| range[key].as_u64().unwrap());
    report["ranges"].as_array().unwrap().iter().map(row).collect()
}

/// The report on the captures of these traces.
fn merged(traces: &[String], options: &str) -> Value {
    let shell = Shell::new();
    let capture = |(number, trace)| {
        fs::write(shell.path("t.csv"), format!("{HEADER}{trace}")).unwrap();
        shell.hsc(&format!("run t.csv -o c{number} {options}"));
        format!("c{number}")
    };
    let names: Vec<_> = traces.iter().enumerate().map(capture).collect();
    let [report, backwards] = [names.clone(), names.into_iter().rev().collect()]
        .map(|names| shell.json(&format!("report {}", names.join(" "))));
    assert_eq!(report, backwards);
    let counted: u64 = counts(&report).iter().map(|row| row[2]).sum();
    let total = |name: &str| report["totals"][name].as_u64().unwrap();
    assert_eq!([total("counted"), total("seen")], [counted, counted + total("filtered")]);
    report
}

#[test]
fn four_ranks_under_open_mpi_give_captures_that_count_each_transaction_once() {
    let shell = ring();
    success(four_ranks(
        &shell,
        "run t{rank}.csv -o run{rank}.hsc --html {rank}.html --perfetto {rank}.json",
    ));
    success(four_ranks(&shell, "record --device sim:t{rank}.csv -o record{rank}.hsc"));
    for command in ["run", "record"] {
        let names = [0, 1, 2, 3].map(|rank| format!("{command}{rank}.hsc"));
        for (name, rank) in names.iter().zip(0..) {
            let header = header(&shell, name);
            assert_eq!((header.rank, header.ranks, header.node), (Some(rank), Some(4), rank));
            assert!(shell.path(&format!("{rank}.html")).exists());
            assert!(shell.path(&format!("{rank}.json")).exists());
        }
        let report = shell.json(&format!("report {}", names.join(" ")));
        let own = [[0, 0, 1], [1, 1, 1], [2, 2, 1], [3, 3, 1]];
        assert_eq!(
            counts(&report),
            [[[3, 0, 40], [2, 3, 30], [1, 2, 20], [0, 1, 10]], own].concat()
        );
        let totals = ["seen", "counted", "filtered", "lost"].map(|name| &report["totals"][name]);
        assert_eq!(totals, [104, 104, 0, 0]);
        assert_eq!(report["seen_twice"], 100);
    }
    let timeline = &shell.json("report run0.hsc run1.hsc run2.hsc run3.hsc")["timeline"];
    let columns = timeline["columns"].as_array().unwrap().iter();
    let cells = columns.flat_map(|column| column["cells"].as_array().unwrap());
    assert_eq!(cells.map(|cell| cell[1].as_u64().unwrap()).sum::<u64>(), 104);

    let text = shell.hsc("report run0.hsc run2.hsc");
    assert!(text.contains("no capture of rank 1, 3.") && text.starts_with("seen 102 "), "{text}");
    assert!(shell.hsc("report run1.hsc record1.hsc").contains("are both of rank 1"));
    assert!(!shell.hsc("report run1.hsc").contains("note"));

    let load = |captures| format!("topo load --machine k --shape 4 {captures}");
    assert_eq!(shell.json(&load("run0.hsc run1.hsc run2.hsc run3.hsc"))["hop_weighted"], 100);
    let refusals = [
        ("run0.hsc run1.hsc run2.hsc", "the capture of rank 3 is missing"),
        ("run1.hsc record1.hsc", "record1.hsc: rank 1 is given twice, first in run1.hsc"),
    ];
    for (captures, message) in refusals {
        assert!(shell.refusal(1, &load(captures)).contains(message));
    }
}

#[test]
fn ranks_that_would_all_write_one_file_are_stopped() {
    let shell = ring();
    for arguments in ["run t{rank}.csv -o job.hsc", "record --device sim:t0.csv -o job.hsc --force"]
    {
        let output = four_ranks(&shell, arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("all 4 ranks would write job.hsc: put {rank} in it"), "{message}");
        assert!(!output.status.success() && !shell.path("job.hsc").exists());
    }
}

#[test]
fn the_rank_comes_from_the_innermost_launcher_or_the_command_line() {
    let shell = ring();
    let run = |variables: &[(&str, &str)], arguments: &str| {
        let mut command: Command = shell.command(&format!("run t0.csv {arguments}"));
        command.envs(variables.iter().copied()).output().unwrap()
    };
    let slurm = [("SLURM_PROCID", "7"), ("SLURM_STEP_NUM_TASKS", "9")];
    let cases = [
        (slurm.to_vec(), "", (7, Some(9), 7)),
        ([&slurm[..], &[("PMIX_RANK", "7")]].concat(), "--node 1", (7, Some(9), 1)),
        ([&slurm[..], &[("PMI_RANK", "2"), ("PMI_SIZE", "3")]].concat(), "", (2, Some(3), 2)),
        ([&slurm[..], &[("OMPI_COMM_WORLD_RANK", "4")]].concat(), "", (4, None, 4)),
        (slurm.to_vec(), "--rank 5", (5, None, 5)),
    ];
    for (variables, options, (rank, ranks, node)) in cases {
        success(run(&variables, &format!("-o {{rank}}-{{rank}} {options}")));
        let header = header(&shell, &format!("{rank}-{rank}"));
        assert_eq!((header.rank, header.ranks, header.node), (Some(rank), ranks, node));
    }
    success(run(&slurm, "-o expanded-by-a-script-7"));
    // A batch script has a rank too, and is alone.
    success(run(&[("SLURM_PROCID", "0"), ("SLURM_NTASKS", "9")], "-o alone"));

    let garbled = run(&[("PMI_RANK", "first")], "");
    assert_eq!(garbled.status.code(), Some(2));
    assert!(String::from_utf8(garbled.stderr).unwrap().contains("PMI_RANK: \"first\" is not"));
    assert!(shell.refusal(2, "run t{rank}.csv").contains("TRACE: there is no rank for {rank}"));
}

#[test]
fn a_path_is_a_ranks_own_only_if_the_rank_stands_in_it_as_such() {
    let shell = ring();
    for directory in ["run1", "rank-1", "1", "out0", "out1", "out2", "out3"] {
        fs::create_dir(shell.path(directory)).unwrap();
    }
    let exit_code = |path: &str| {
        let mut command = shell.command(&format!("run t0.csv -o {path}"));
        command.envs([("PMI_RANK", "1"), ("PMI_SIZE", "4")]).output().unwrap().status.code()
    };
    for shared in ["run1/out.json", "job-2021.hsc", "job.10.hsc"] {
        assert_eq!((exit_code(shared), shell.path(shared).exists()), (Some(2), false), "{shared}");
    }
    for own in ["job.1.hsc", "run1/j001", "rank-1/job", "1/job", "out1/job", "run1/job --rank 1"] {
        assert_eq!(exit_code(own), Some(0), "{own}");
    }
}

#[test]
fn the_end_that_saw_more_of_a_range_stands() {
    let row = |address, kind: &str, times| format!("1,2,{address},{kind}\n").repeat(times);
    let sender = row("0x1000", "read", 5) + &row("0x1000", "write", 1) + &row("0x2000", "read", 2);
    let receiver = row("0x1000", "read+request+incoming", 3)
        + &row("0x1000", "write+request+incoming", 4)
        + &row("0x3000", "read+request+incoming", 1);
    let report = merged(&[sender, receiver], "");
    assert_eq!(counts(&report), [[1, 2, 9], [1, 2, 2], [1, 2, 1]]);
    assert_eq!([&report["ranges"][0]["reads"], &report["seen_twice"]], [5, 4]);
}

#[test]
fn a_request_and_its_response_count_once_each() {
    let sender = "1,2,0x1000,read+request+outgoing\n1,2,0x1000,read+response+incoming\n";
    let receiver = "1,2,0x1000,read+request+incoming\n1,2,0x1000,read+response+outgoing\n";
    let traces = [sender.repeat(3), receiver.repeat(3)];
    for (types, count) in [("all", 6), ("request", 3), ("response", 3)] {
        assert_eq!(counts(&merged(&traces, &format!("--type {types}"))), [[1, 2, count]]);
    }
}

#[test]
fn captures_of_the_same_end_are_summed() {
    let [sent, received] = ["read", "read+request+incoming"].map(|kind| format!("1,2,8,{kind}\n"));
    let everywhere = format!("{received}2,1,8,read+request+incoming\n");
    let cases = [
        (vec![&sent, &sent], 2),
        (vec![&received, &received], 2),
        (vec![&sent, &received, &sent, &received], 2),
        (vec![&everywhere, &everywhere], 4),
    ];
    for (traces, counted) in cases {
        let traces: Vec<_> = traces.into_iter().cloned().collect();
        assert_eq!(merged(&traces, "")["totals"]["counted"], counted);
    }
}

#[test]
fn anchored_windows_come_from_one_end() {
    let rows = |addresses: &[u32], kind| -> String {
        addresses.iter().map(|address| format!("1,2,{address},{kind}\n")).collect()
    };
    let traces = [rows(&[104, 108], "read"), rows(&[100, 104, 108], "read+request+incoming")];
    let report = merged(&traces, "--profile classic --window anchored --granularity 64");
    assert_eq!(
        (counts(&report), &report["ranges"][0]["address"]),
        (vec![[1, 2, 3]], &json!("0x64"))
    );
}
