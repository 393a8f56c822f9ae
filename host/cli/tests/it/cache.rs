//! `--cache`: what a memory bus would carry.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

fn trace(rows: &str) -> Shell {
    Shell::with_file("trace", format!("src,address,type,bytes\n{}", rows.replace(' ', "\n")))
}

/// Each range's reads and writes, by source and address.
fn traffic(report: &Value) -> BTreeMap<(u64, u64), [u64; 2]> {
    let number = |value: &Value| value.as_u64().unwrap();
    let row = |range: &Value| {
        let address = u64::from_str_radix(&range["address"].as_str().unwrap()[2..], 16).unwrap();
        ((number(&range["src"]), address), [&range["reads"], &range["writes"]].map(number))
    };
    report["ranges"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_write_fills_its_line_and_goes_out_when_the_line_is_the_oldest_of_its_set() {
    // 0x100 is used again, so 0x200 is the one that makes room for 0x300.
    let shell = trace("0,0x100,W,4 0,0x204,W,4 0,0x108,R,4 0,0x300,R,4 1,0x100,R,4 0,0x140,R,4");
    let report = shell.json("run trace --cache 256,2,64 --granularity 64");
    let lines =
        [((0, 0x100), [1, 0]), ((0, 0x140), [1, 0]), ((0, 0x200), [1, 1]), ((0, 0x300), [1, 0])];
    assert_eq!(traffic(&report), lines.into_iter().chain([((1, 0x100), [1, 0])]).collect());
    let keys = ["accesses", "fills", "write_backs", "dirty"];
    assert_eq!(keys.map(|key| &report["cache"][key]), [6, 5, 1, 1]);
    assert_eq!(report["cache"]["sources"][0]["miss_rate"], 0.8);
    assert_eq!(report["sources"][0]["written_bytes"], 64);
    assert_eq!([&report["exact"], &report["sharing_known"]], [true, false]);
}

#[test]
fn every_form_has_the_miss_rates_by_name() {
    let shell = trace("0,0x1000,R,4 0,0x1004,R,4 0,0x1008,R,4 0,0x100c,R,4 0,0x2000,W,4");
    fs::write(shell.path("map"), "memory_region,rom,0x1000,4096,cached").unwrap();
    let run = "run trace --cache 1K,2,64 --memory-map map";
    let rom = json!({"name": "rom", "accesses": 4, "fills": 1, "write_backs": 0, "dirty": 0, "miss_rate": 0.25});
    assert_eq!(shell.json(run)["cache"]["regions"][1], rom);
    assert!(shell.hsc(run).contains("  4       1      25.0%            0  rom\n"));
    let csv = shell.hsc(&format!("{run} --csv --by-region"));
    assert!(csv.contains(",accesses,miss_rate\n") && csv.ends_with(",64,0,64,4,0.25\n"), "{csv}");
}

#[test]
fn it_agrees_with_a_cache_that_stamps_each_use_in_every_counter_and_from_a_capture() {
    let mut random = fastrand::Rng::with_seed(17);
    let (mut rows, mut expected) = (String::new(), BTreeMap::<_, [u64; 2]>::new());
    let mut held = BTreeMap::<(u64, u64), (u64, bool)>::new();
    let mut clock = 0;
    for _ in 0..6000 {
        let (src, address, writes) = (random.u64(..3), 4 * random.u64(..400), random.bool());
        // A few have more lines than a batch has room for.
        let bytes = if random.u16(..2000) == 0 { 200_000 } else { random.u64(1..80) };
        rows += &format!("{src},{address},{},{bytes} ", if writes { "W" } else { "R" });
        for line in address / 32..=(address + bytes - 1) / 32 {
            let set = held.iter().filter(|(key, _)| (key.0, key.1 % 4) == (src, line % 4));
            let oldest = set.clone().min_by_key(|(_, it)| it.0).map(|(&key, it)| (key, it.1));
            if !held.contains_key(&(src, line)) {
                expected.entry((src, 32 * line)).or_default()[0] += 1;
                if let (3, Some((key, is_dirty))) = (set.count(), oldest) {
                    expected.get_mut(&(src, 32 * key.1)).unwrap()[1] += u64::from(is_dirty);
                    held.remove(&key);
                }
            }
            clock += 1;
            let entry = held.entry((src, line)).or_default();
            *entry = (clock, entry.1 || writes);
        }
    }
    assert!(expected.len() > 5000);
    let shell = trace(&rows);
    let report = shell.json("run trace --cache 384,3,32 --granularity 32 -o capture");
    assert_eq!(traffic(&report), expected);
    assert_eq!(report["cache"]["accesses"], clock);
    assert_eq!(shell.json("report capture"), report);
    let by_map = shell.json("run trace --cache 384,3,32 --monitors map --granularity 1MiB");
    assert_eq!(by_map["cache"], report["cache"]);
    assert_eq!(by_map["sources"][0]["moved_bytes"], report["sources"][0]["moved_bytes"]);
}

#[test]
fn a_miss_keeps_its_time_and_a_long_run_of_hits_ends_nothing() {
    let hits = "0x0,R,1\n".repeat(100_000);
    let shell =
        Shell::with_file("trace", format!("address,type,time\n{hits}0x0,R,25\n0x40,R,37\n"));
    let columns = &shell.json("run trace --cache 1K,1,64 --epoch 10ticks")["timeline"]["columns"];
    assert_eq!([&columns[0]["time"], &columns[1]["time"]], [&json!([1, 1]), &json!([37, 37])]);
}

#[test]
fn captures_add_their_misses_unless_their_caches_differ_or_one_is_cut() {
    let shell = trace("0,0x100,W,4 0,0x104,R,4");
    for (name, cache) in [("a", "--cache 1KiB,2,64"), ("b", "--cache 1KB,2,64"), ("c", "")] {
        shell.hsc(&format!("run trace {cache} -o {name}"));
    }
    assert_eq!(shell.json("report a b")["cache"]["accesses"], 4);
    assert!(shell.refusal(1, "report a c").contains("a has cache 1024,2,64, but c has none"));
    assert!(shell.hsc("diff a c").contains("The caches differ"));
    let whole = fs::read(shell.path("b")).unwrap();
    fs::write(shell.path("b"), &whole[..whole.len() - 1]).unwrap();
    let cache = &shell.json("report a b")["cache"];
    assert_eq!([&cache["line"], &cache["fills"]], [&json!(64), &Value::Null]);
}

#[test]
fn accesses_that_may_be_writes_or_were_lost_leave_it_inexact() {
    for (line, note) in [("404020", "write-backs may be missing"), ("0", "did not get the lost")] {
        let shell = Shell::with_file("trace", format!("71 7.25: page-faults: {line} 401136\n"));
        let report = shell.json("run trace --format perf-script --cache 1K,1,64");
        assert!(report["notes"].to_string().contains(note), "{report}");
        assert_eq!([&report["exact"], &report["complete"]], [false, false]);
    }
}

#[test]
fn a_bad_line_is_named_and_no_valid_geometry_is_refused_with_the_fix() {
    let shell = trace("0,0x100,W,4 0,0x100000000,R,4 0,what,R,4");
    assert!(shell.refusal(1, "run trace --cache 1K,1,64").contains("line 4"));
    assert!(shell.refusal(1, "run trace --cache 1K,1,64 --profile soc").contains("line 3"));
    for (cache, message) in [
        ("32KiB,8", "give SIZE,WAYS,LINE"),
        ("32KiB,8,48", "LINE cannot be 48: use a power of two"),
        ("32KiB,0,64", "WAYS cannot be 0"),
        ("32KiB,eight,64", "WAYS: use decimal digits"),
        (
            "48KiB,8,64",
            "SIZE cannot be 49152: it must be WAYS times LINE times a power of two, such as 32768",
        ),
        ("0,8,64", "such as 512"),
        ("big,8,64", "SIZE: `big` is not a size"),
    ] {
        let refusal = shell.refusal(2, &format!("run trace --cache {cache}"));
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn slow_fills_are_within_3_percent_of_cachegrind_s_misses() {
    let shell = Shell::new();
    let sources = [
        ("locality", include_str!("programs/locality.c")),
        ("matmul", include_str!("../../../../examples/matmul/matmul.c")),
        ("sort", include_str!("programs/sort.c")),
    ];
    for (name, source) in sources {
        fs::write(shell.path("source.c"), source).unwrap();
        shell.tool("gcc", &["-O1", "-no-pie", "-o", name, "source.c"]);
    }
    let fills = |program: &str, cache: &str| {
        let valgrind = |options: &str| {
            shell.tool("valgrind", &Vec::from_iter(format!("{options} ./{program}").split(' ')))
        };
        valgrind("--tool=lackey --trace-mem=yes --log-file=trace");
        let others = "--cache-sim=yes --I1=32768,8,64 --LL=8388608,16,64";
        valgrind(&format!("--tool=cachegrind --D1={cache} {others} --cachegrind-out-file=out"));
        let out = fs::read_to_string(shell.path("out")).unwrap();
        let words = |key| out.lines().find(|line| line.starts_with(key)).unwrap().split(' ');
        let misses =
            words("events:").zip(words("summary:")).filter(|(key, _)| key.starts_with("D1m"));
        let misses: f64 = misses.map(|(_, count)| count.parse::<f64>().unwrap()).sum();
        let fills =
            shell.json(&format!("run trace --cache {cache}"))["sources"][0]["reads"].as_f64();
        println!("{program} in {cache}: {fills:?} fills, {misses} misses");
        assert!((fills.unwrap() / misses - 1.0).abs() < 0.03, "{program}: {fills:?} for {misses}");
        misses
    };
    // The first touches 16 lines and the second 64, but the first has them all in one set.
    let conflict = fills("locality conflict 50000", "32768,8,64");
    assert!(conflict > 20.0 * fills("locality spread 50000", "32768,8,64"));
    fills("matmul", "32768,8,64");
    fills("sort", "4096,2,64");
}
