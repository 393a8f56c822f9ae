//! The keys of each command's JSON, and their types.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::kept;
use crate::shell::Shell;

const FILES: &[(&str, &str)] = &[
    ("program.s", ".globl _start\n_start: nop\n.data\ngrid: .zero 8192\n.size grid, 8192\n"),
    (
        "a.csv",
        "time_ns,src,dst,address,type\n1,1,0,0x10000,write\n2,2,0,0x10004,write\n\
         3,1,0,0x10008,write\n4,1,0,0x11000,read\n5,0,1,0x11000,read\n6,0,0,0x0,read\n",
    ),
    ("b.csv", "src,dst,address,type\n1,0,0x10000,write\n"),
    ("sent.csv", "src,dst,address,type\n1,2,8,read+request+outgoing\n"),
    ("taken.csv", "src,dst,address,type\n1,2,8,read+request+incoming\n"),
    (
        "stat.toml",
        "[[event]]\nname = 'grid'\nfrom = 0x10000\nto = 0x10fff\n\
         [[counter]]\nname = 'hits'\ncount = 'grid'\n",
    ),
    ("dump.hex", "0x02070002 0x00000400\n"),
    (
        "a.rbt",
        "Xilinx ASCII Bitstream\nDesign name:\tx\nPart:\t4013e\nDate:\tMon\nBits:\t4\n0011\n",
    ),
    ("m.csv", "src,dst,bytes\n0,2,5000\n2,1,4000\n1,3,3000\n3,0,2000\n"),
];

const CAPTURES: &[&str] = &[
    "run a.csv --config stat.toml -o a.hsc",
    "run b.csv --config stat.toml -o b.hsc",
    "run sent.csv -o sent.hsc",
    "run taken.csv -o taken.hsc",
];

const JOB: &str = "--machine k --shape 4";

/// Between them, these bring out every key.
const CALLS: &[&str] = &[
    "run a.csv --records --config stat.toml --elf program --epoch 2ns",
    "report a.hsc --records --elf program",
    "report sent.hsc taken.hsc",
    "diff a.hsc b.hsc --elf program",
    "size a.csv",
    "top --device sim:a.csv --config stat.toml --elf program --count 1",
    "unpack dump.hex",
    "pack stat stat.toml",
    "bitfile info a.rbt",
    "topo route --size 4x1x1 --from 0,0,0,0,0,0 --to 3,0,0,0,0,0",
    "topo ranks JOB --fault 9,0,0,0,0,0 --fault-link 8,0,0,0,0,0:8,0,0,0,0,1",
    "topo query dimension JOB",
    "topo query shape JOB",
    "topo query coords 1 JOB",
    "topo query ranks 1 JOB",
    "topo load m.csv JOB",
    "topo place m.csv JOB",
];

/// A line for each place in `value`, with its type.
pub fn keys(path: &str, value: &Value) -> BTreeSet<String> {
    let (kind, mut lines) = match value {
        Value::Null => return BTreeSet::from([path.to_owned()]),
        Value::Bool(_) => ("a boolean", BTreeSet::new()),
        Value::Number(number) if number.is_f64() => ("a real number", BTreeSet::new()),
        Value::Number(_) => ("an integer", BTreeSet::new()),
        Value::String(_) => ("a string", BTreeSet::new()),
        Value::Array(rows) => {
            ("a list", rows.iter().flat_map(|row| keys(&format!("{path}[]"), row)).collect())
        }
        Value::Object(members) => {
            let below = members.iter().flat_map(|(key, x)| keys(&format!("{path}.{key}"), x));
            ("an object", below.collect())
        }
    };
    lines.extend([path.to_owned(), format!("{path} is {kind}")]);
    lines
}

#[test]
fn every_key_keeps_its_place_and_type() {
    let shell = Shell::new();
    for (name, text) in FILES {
        fs::write(shell.path(name), text).unwrap();
    }
    shell.tool("gcc", &["-no-pie", "-nostdlib", "-Wl,-Tdata=0x10000", "-oprogram", "program.s"]);
    for call in CAPTURES {
        shell.hsc(call);
    }
    let of = |call: &&str| {
        let command = call.split(' ').take(1 + usize::from(call.starts_with("topo")));
        let name = command.collect::<Vec<_>>().join(" ");
        keys(&format!("{name}: $"), &shell.json(&call.replace("JOB", JOB)))
    };
    kept("keys", &CALLS.iter().flat_map(of).collect());
}
