//! FRL_map's words in `hsc pack` and `hsc unpack`.

use serde_json::json;

use crate::shell::Shell;

/// A page with 70,000 writes and their bytes, and a last-resort row with three reads.
const DUMP: &str = "84c91170 00000201 00000400 0 1 0 000445c0 0\n84070003 00000001 0 0 0 0 c 0\n";
const BUILD: &str = "--profile soc --metrics bytes";

#[test]
fn pack_lists_the_writes_that_set_the_table_up() {
    let options =
        "--granularity 64 --addresses 0x40000000+64KiB --sources 1,3 --start-at pin --stop-at 0x10";
    let shell = Shell::new();
    let text = shell.hsc(&format!("pack map {options}"));
    let set: Vec<_> = text.lines().skip(1).filter(|line| !line.contains(" 0x00000000")).collect();
    insta::assert_snapshot!(set.join("\n"), @r"
    0x1820 0x40000000  # watch_first[0]
    0x1828 0x4000fffc  # watch_last[0]
    0x1838 0x00000010  # watch_stop[0]
    0x1840 0xfffffff5  # watch_ignored[0]
    0x1804 0x00060306  # map_mode[0]
    0x1c 0x00000003  # mode[0]
    0x18 0x0000001f  # init[0]
    ");
    let mode =
        json!({"register": "map_mode", "index": 0, "offset": "0x1804", "value": "0x00060306"});
    assert_eq!(shell.json(&format!("pack map {options}"))["writes"][16], mode);
    assert!(shell.refusal(2, "pack map --profile classic").contains("soc or wide"));
}

#[test]
fn unpack_takes_the_options_that_the_monitor_was_built_with() {
    let shell = Shell::with_file("ring.hex", DUMP);
    let records = &shell.json(&format!("unpack ring.hex {BUILD}"))["records"];
    assert_eq!([&records[0]["address"], &records[1]["address"]], [&json!("0x1000"), &json!(null)]);
    assert_eq!(
        [&records[0]["count"], &records[0]["bytes"], &records[1]["count"]],
        [70_000, 4096, 3]
    );
    assert!(shell.hsc(&format!("unpack ring.hex {BUILD}")).contains("273.4 KiB"));

    assert!(shell.refusal(1, "unpack ring.hex --profile soc").contains("use --monitors map"));
    assert!(shell.refusal(1, "unpack ring.hex --profile soc --monitors map").contains("line 1"));
    assert!(shell.refusal(2, "unpack ring.hex --monitors map").contains("soc or wide"));
}

#[test]
fn a_dump_becomes_a_capture_with_its_coarse_counts() {
    let shell = Shell::with_file("ring.hex", DUMP);
    shell.hsc(&format!("unpack ring.hex {BUILD} --lost 0 -o a.hsc"));
    let report = shell.json("report a.hsc");
    assert_eq!([&report["totals"]["counted"], &report["totals"]["resolved"]], [70_003, 70_000]);
    assert_eq!(
        [&report["ranges"][0]["at_most"], &report["sources"][0]["written_bytes"]],
        [70_003, 280_000]
    );
    assert_eq!(report["exact"], false);

    let message = shell.refusal(1, &format!("unpack ring.hex {BUILD} --granularity 8KiB -o b.hsc"));
    assert!(message.contains("only 4 KiB") && !shell.path("b.hsc").exists(), "{message}");
}
