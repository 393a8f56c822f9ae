//! `hsc topo`.

#[cfg(unix)]
mod export;
mod inputs;
mod manual;
#[cfg(unix)]
mod open_mpi;

use std::fs;

use serde_json::json;

use crate::shell::Shell;

/// A ring of four ranks, in which the order 0, 2, 1, 3 would be best.
const MATRIX: &str = "src,dst,bytes\n0,2,5000\n2,1,4000\n1,3,3000\n3,0,2000\n";

fn with_job() -> Shell {
    let shell = Shell::with_file("m.csv", MATRIX);
    fs::write(shell.path("job"), shell.hsc("topo ranks --machine k --shape 4")).unwrap();
    shell
}

fn read(shell: &Shell, name: &str) -> String {
    fs::read_to_string(shell.path(name)).unwrap()
}

#[test]
fn a_route_goes_round_faulty_nodes_and_links() {
    let shell = Shell::new();
    let route = "topo route --size 4x1x1 --from 0,0,0,0,0,0 --to 3,0,0,0,0,0";
    assert_eq!(shell.json(route)["hops"], 3);
    assert_eq!(
        shell.json(&format!("{route} --wrap xz"))["path"],
        json!([[0, 0, 0, 0, 0, 0], [3, 0, 0, 0, 0, 0]])
    );
    assert_eq!(
        shell.hsc(&format!(
            "{route} --wrap x --fault 0,0,0,0,0,1 --fault-link 3,0,0,0,0,0:0,0,0,0,0,0"
        )),
        "3 hops, round a fault by way of 0,0,0,0,1,0\n    0,0,0,0,0,0\n\
         b+  0,0,0,0,1,0\nx-  3,0,0,0,1,0\nb-  3,0,0,0,0,0\n"
    );
    let wall: String =
        (0..12).map(|n| format!(" --fault 1,0,0,{},{},{}", n / 6, n / 2 % 3, n % 2)).collect();
    assert!(shell.refusal(1, &format!("{route}{wall}")).contains("all 12 ways meet a faulty"));
}

#[test]
fn queries_answer_in_text_and_json() {
    let shell = Shell::new();
    let job = shell
        .hsc("topo ranks --machine fugaku --shape 4x3 --origin 7,8,9 --ranks-per-node 4 --json");
    fs::write(shell.path("job"), job).unwrap();
    let answers = [
        ("dimension", "2", json!({"dimension": 2})),
        ("shape", "4,3,0", json!({"shape": [4, 3, 0]})),
        ("coords 21", "1,1", json!({"coords": [1, 1]})),
        ("coords 21 --view system --maxdims 3", "7,8,9", json!({"coords": [7, 8, 9]})),
        ("ranks 1,1 --maxppn 3", "20,21,22", json!({"outppn": 3, "ranks": [20, 21, 22]})),
        (
            "ranks 0,0,0,0,-1,0 --view relative --comm 16,2-5",
            "1,2",
            json!({"outppn": 2, "ranks": [1, 2]}),
        ),
    ];
    for (question, text, json) in answers {
        let call = format!("topo query {question} --layout job");
        assert_eq!((shell.hsc(&call).trim_end(), shell.json(&call)), (text, json));
    }
    let errors = [
        ("ranks -1,0", "NO_PROCESS"),
        ("shape --node-shared", "NODE_SHARED_JOB"),
        ("dimension --spawned", "INVALID_COMM"),
        ("coords 0 --comm 1,1", "INVALID_COMM"),
    ];
    for (question, name) in errors {
        let message = shell.refusal(1, &format!("topo query {question} --layout job"));
        assert!(message.contains(&format!("FJMPI_ERR_TOPOLOGY_{name}")), "{message}");
    }
}

#[test]
fn ranks_load_place_and_load_again_make_a_chain() {
    let shell = with_job();
    let before = shell.hsc("topo load m.csv --layout job --top 3 --html load.html");
    let placed = shell.hsc("topo place m.csv --layout job -o new --rank-map map --rankfile hosts");
    // Several placements are equally good, so the number of ranks that move is left open.
    let (_, placed) = placed.split_once(" of 4 ranks ").unwrap();
    insta::assert_snapshot!("chain", [&read(&shell, "job"), &before, placed].join("\n"));
    assert!(read(&shell, "load.html").contains("<b>22,000</b> hop-bytes"));

    let after = shell.json("topo load m.csv --layout new");
    assert_eq!([&after["total"], &after["hop_weighted"]], [14000, 14000]);
    assert_eq!(after["time_bound"]["seconds"], 1e-6);
    let placement = shell.json("topo place m.csv --layout job");
    assert_eq!(placement["ranks"], shell.json("topo ranks --import new")["ranks"]);
    let places = (0..4).map(|rank| &placement["ranks"][rank]["logical"][0]);
    assert_eq!(read(&shell, "map"), places.clone().map(|x| format!("({x})\n")).collect::<String>());
    let hosts = places.clone().enumerate().map(|(rank, x)| format!("rank {rank}=+n{x} slot=0\n"));
    assert_eq!(read(&shell, "hosts"), hosts.collect::<String>());

    fs::write(shell.path("names"), "h0 slots=48\nh0\n# a rack\nh1\nh2\nh3\nh4\n").unwrap();
    shell
        .hsc("topo place m.csv --layout job --hostfile names --rankfile hosts --cores-per-rank 48");
    let hosts = places.enumerate().map(|(rank, x)| format!("rank {rank}=h{x} slot=0-47\n"));
    assert_eq!(read(&shell, "hosts"), hosts.collect::<String>());
}

#[test]
fn captures_give_a_load_in_transactions() {
    let shell = with_job();
    fs::create_dir(shell.path("run")).unwrap();
    for (name, rows) in [("a", "0,2,0x10,write\n0,2,0x9000,read\n"), ("b", "1,0,0x20,write\n")] {
        fs::write(shell.path("t.csv"), format!("src,dst,address,type\n{rows}")).unwrap();
        shell.hsc(&format!("run t.csv -o run/{name}.hsc"));
    }
    let load = shell.json("topo load run --layout job");
    assert_eq!([&load["total"], &load["hop_weighted"]], [3, 5]);
    assert_eq!(
        json!([load["unit"], load["exact"], load["time_bound"]]),
        json!(["transactions", true, null])
    );
    let timed = shell.json("topo load run --layout job --transaction-bytes 64 --link-rate 128B/s");
    assert_eq!(timed["time_bound"]["seconds"], 1.0);

    shell.hsc("report run/a.hsc run/b.hsc --layout job --html page");
    let page = read(&shell, "page");
    assert!(page.contains("Hot ranges") && page.contains("<b>5</b> hop-transactions"));

    let capture = fs::read(shell.path("run/a.hsc")).unwrap();
    fs::write(shell.path("cut"), &capture[..capture.len() - 1]).unwrap();
    assert_eq!(shell.json("topo load cut --layout job")["exact"], false);
    let text = shell.hsc("topo place cut --layout job");
    assert!(text.contains("NOT exact") && text.contains("more events may be missing"), "{text}");
}

#[test]
fn an_imperfect_fold_warns() {
    let output = Shell::new().command("topo ranks --machine k --shape 5x5").output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success());
    assert!(warning.contains("no fold of this shape") && warning.contains("5 pairs at 2 hops"));
}

#[test]
fn bad_input_is_named() {
    let shell = with_job();
    fs::write(shell.path("empty"), "").unwrap();
    fs::write(shell.path("nodes"), "30,0,0,0,0,0\n").unwrap();
    let cases = [
        (
            2,
            "route --machine k --from 0,0,0,0,0,0 --to 0,18,0,0,0,0",
            "--to: node 0,18,0,0,0,0 is outside",
        ),
        (2, "route --machine k --from 0,0,0,2,0,0 --to 0,0,0,0,0,0", "a goes from 0 to 1"),
        (2, "route --from 0,0,0,0,0,0 --to 0,0,0,0,0,0", "say which machine"),
        (2, "ranks --size 65535x65535x65535 --shape 2", "1 to 1024 groups an axis"),
        (2, "ranks --size 0x1x1 --shape 2", "`0x1x1` is not a size"),
        (2, "ranks --machine k --shape 65536x65536", "is not a shape"),
        (2, "ranks --machine k --shape 2x2x2x2", "is not a shape"),
        (2, "ranks --machine k --shape 4 --ranks-per-node 4000000000", "at most 8388608"),
        (2, "ranks --machine k --block 1x1x1 --shape 13", "the shape 13 does not fit"),
        (2, "ranks --machine k --origin 0,0,0 --shape 2", "compute nodes have z = 1 to 16"),
        (2, "ranks --machine k --wrap w --shape 2", "`w` is not a wrap"),
        (2, "ranks --import job --fault 24,0,0,0,0,0", "--fault: node 24,0,0,0,0,0 is outside"),
        (2, "ranks --machine k", "give a shape, or --import a table"),
        (2, "ranks --nodes nodes", "--shape"),
        (2, "query coords 4 --layout job", "no rank 4"),
        (2, "load m.csv --layout job --link-rate 5", "give its unit"),
        (2, "load m.csv --shape 1 --nodes nodes", "say which machine"),
        (2, "place m.csv --layout job -o job", "would overwrite the layout"),
        (2, "place m.csv --layout job --rank-map out --rankfile out", "overwrite the rank map"),
        (
            1,
            "ranks --shape 1 --nodes nodes --machine k",
            "nodes: rank 0: node 30,0,0,0,0,0 is outside",
        ),
        (1, "place m.csv --layout job --rankfile out --hostfile empty", "needs 4 hosts"),
        (1, "ranks --import job --fault 0,0,1,0,0,0", "rank 0 is on the faulty node"),
        (1, "place m.csv --machine k --shape 3 --rankfile out", "rank 3 of the traffic is missing"),
    ];
    for (code, call, expected) in cases {
        let message = shell.refusal(code, &format!("topo {call}"));
        assert!(message.contains(expected), "{call}: {message}");
    }
    assert!(!shell.path("out").exists());
}
