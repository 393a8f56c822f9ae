//! Inputs that are cut, rounded, reordered or written by `hsc` itself.

use std::fs;

use serde_json::{Value, json};

use super::{MATRIX, read, with_job};
use crate::shell::Shell;

const THREE: &str = "src,dst,address,type\n0,1,0x1000,write\n0,1,0x1004,write\n0,1,0x1008,write\n";
const LOAD: &str = "topo load traffic --layout job";

fn load(shell: &Shell, traffic: &str) -> Value {
    fs::write(shell.path("traffic"), traffic).unwrap();
    shell.json(LOAD)
}

fn refusal(shell: &Shell, traffic: &str) -> String {
    fs::write(shell.path("traffic"), traffic).unwrap();
    shell.refusal(1, LOAD)
}

#[test]
fn a_reports_csv_gives_its_counts_and_cannot_be_called_exact() {
    let shell = with_job();
    fs::write(shell.path("three.csv"), THREE).unwrap();
    let config = "event = [{name = 'e', node = 1, from = 0x1000, to = 0x1fff}]\n\
                  counter = [{name = 'c', count = 'e'}]";
    fs::write(shell.path("stat"), config).unwrap();
    for options in ["", "--granularity 4", "--config stat", "--epoch 1"] {
        let csv = shell.hsc(&format!("run three.csv --csv {options}"));
        for csv in [csv.replace(',', ";"), csv.replace(',', "\t"), csv] {
            let load = load(&shell, &csv);
            assert_eq!(
                json!([load["total"], load["unit"], load["exact"]]),
                json!([3, "transactions", false])
            );
            assert!(load["notes"][0].as_str().unwrap().contains("give the captures"));
        }
    }
}

#[test]
fn our_other_tables_are_refused_as_traffic() {
    let shell = with_job();
    fs::write(shell.path("three.csv"), THREE).unwrap();
    shell.hsc("run three.csv -o a.hsc --epoch 1");
    fs::write(shell.path("other.csv"), THREE.replace("0x1008", "0x9000")).unwrap();
    shell.hsc("run other.csv -o b.hsc");
    let cases = [
        ("report a.hsc", "top ranges"),
        ("report a.hsc --records --csv", "a table of records"),
        ("report a.hsc --json", "this is JSON"),
        ("diff a.hsc b.hsc", "of changes"),
        ("diff a.hsc b.hsc --json", "this is JSON"),
        ("topo load m.csv --layout job", "no traffic was found"),
        ("topo load m.csv --layout job --csv", "no traffic was found"),
        ("topo load m.csv --layout job --json", "this is JSON"),
    ];
    for (call, expected) in cases {
        let message = refusal(&shell, &shell.hsc(call));
        assert!(message.contains(expected), "{call}: {message}");
    }
}

#[test]
fn a_matrix_that_is_rounded_or_cut_is_not_exact() {
    let shell = with_job();
    let cases = [
        ("src,dst,bytes\n0,1,1.23E+11\n", 123_000_000_000_u64, "traffic:2: a number has an exp"),
        ("src,dst,bytes\n0,1,1.23457e+06\n", 1_234_570, "traffic:2: a number has an exp"),
        (&MATRIX[..MATRIX.len() - 2], 12_200, "traffic:5: the last row is short"),
        ("src,dst,bytes,note\n0,1,5,a\n0,2,5", 10, "traffic:3: the last row is short"),
    ];
    for (traffic, total, note) in cases {
        let load = load(&shell, traffic);
        assert_eq!(json!([load["total"], load["exact"]]), json!([total, false]), "{traffic}");
        assert!(load["notes"][0].as_str().unwrap().contains(note), "{load}");
        assert!(shell.hsc("topo place traffic --layout job").contains("NOT exact"));
    }
}

#[test]
fn a_whole_matrix_is_exact_however_it_starts_and_ends() {
    let shell = with_job();
    let clean = load(&shell, MATRIX);
    assert_eq!(clean["exact"], true);
    let variants = [
        MATRIX.trim_end().to_owned(),
        MATRIX.replace("5000", "5.000000000000000000e+03"),
        "# a comment\n".repeat(2000) + MATRIX,
        format!("# the bytes from src to dst\n{MATRIX}# no more bytes from src to dst\n"),
        format!("Run of\n2024 10 12\n# {MATRIX}"),
        MATRIX.replace("3,0,2000", "# bytes,dst,src\n2000,0,3"),
    ];
    for variant in variants {
        assert_eq!(load(&shell, &variant), clean, "{variant}");
    }
}

#[test]
fn an_ambiguous_matrix_is_refused_with_its_cause() {
    let shell = with_job();
    let cases = [
        ("0,2,5\nsrc,dst,bytes\n0,1,5\n", "traffic:2: line 1 is a row, but this header is below"),
        ("src,dst,bytes\n0,1,\"1,000\"\n", "`1,000` is not an amount"),
        ("src,dst,bytes\n0,1,\"1,000\"\n", "no separator of thousands"),
        ("src,dst,bytes\n0,1,5\nsrc,dst,transactions\n", "traffic:3: this is a matrix of trans"),
    ];
    for (traffic, expected) in cases {
        let message = refusal(&shell, traffic);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn monitoring_output_that_may_lack_ranks_is_not_exact() {
    let shell = with_job();
    let part = |rank| {
        format!(
            "# POINT TO POINT\nE\t{rank}\t0\t10 bytes\t1 msgs sent\n# OSC\n# COLLECTIVES\n\
             D\tMPI_COMM_WORLD\tprocs: 0,1,2,3\nA2A\t{rank}\t0 bytes\t0 msgs sent\n"
        )
    };
    let whole: String = (0..4).map(part).collect();
    assert_eq!(load(&shell, whole.trim_end())["exact"], true);
    for end in ["# COLLECTIVES\n", "MPI_COMM_WORLD\tprocs: 0"] {
        let load = load(&shell, &whole[..whole.find(end).unwrap() + end.len()]);
        assert_eq!(json!([load["total"], load["exact"]]), json!([10, false]), "{end}");
    }
}

#[test]
fn a_hostfile_gives_the_rankfile_names_without_slots() {
    let shell = with_job();
    let place = "topo place m.csv --layout job --hostfile names --rankfile hosts";
    fs::write(shell.path("names"), "a\nb slots=2\nc:2\nc:4 ifhn=c-ib\nfe80::2").unwrap();
    shell.hsc(place);
    let rankfile = read(&shell, "hosts");
    let mut hosts: Vec<_> = rankfile.lines().flat_map(|it| it.split(['=', ' ']).nth(2)).collect();
    hosts.sort_unstable();
    assert_eq!(hosts, ["a", "b", "c", "fe80::2"]);
    for (names, expected) in
        [("a\nc:two\n", "names:2: `c:two` is not a host"), ("n07\nn08\nn09\nn1", "cut off in `n1`")]
    {
        fs::write(shell.path("names"), names).unwrap();
        assert!(shell.refusal(1, place).contains(expected), "{names}");
    }
}
