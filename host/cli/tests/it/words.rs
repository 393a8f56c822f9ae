use serde_json::json;

use crate::shell::Shell;

#[test]
fn pack_prints_the_init_word() {
    let shell = Shell::new();
    let word = shell.hsc("pack dyn --enable --maxrange 1023 --transact-type read,write");
    assert_eq!(word, "0x00001fff\n");
    assert_eq!(shell.hsc("pack dyn --maxrange 0x10 --transact-type 256"), "0x00080020\n");
}

#[test]
fn a_field_out_of_range_is_a_wrong_call() {
    let shell = Shell::new();
    assert!(shell.refusal(2, "pack dyn --maxrange 1024 --transact-type 0").contains("0 to 1023"));
    assert!(shell.refusal(2, "pack dyn --maxrange 1 --transact-type 512").contains("0 to 511"));
}

#[test]
fn unpack_gives_byte_addresses() {
    let shell = Shell::with_file("ring.hex", "0x02070002\n0x00000400\n");
    let record = json!({
        "src": 0, "dst": 1, "address": "0x1000", "count": 2, "kind": "read", "reason": "flushed"
    });
    assert_eq!(shell.json("unpack ring.hex"), json!({ "records": [record] }));
    insta::assert_snapshot!(shell.hsc("unpack ring.hex"), @r"
    address  src  dst  count  kind  reason
     0x1000    0    1      2  read  flushed
    ");
}

#[test]
fn half_a_record_fails_with_the_file_and_the_line_and_prints_none_of_the_rest() {
    let shell = Shell::with_file("ring.hex", "02070002 00000400\n02070002\n");
    assert!(shell.refusal(1, "unpack ring.hex").starts_with("error: ring.hex: line 2: 0x02070002"));
}

#[test]
fn a_dump_becomes_a_capture_that_says_what_it_does_not_know() {
    let shell = Shell::with_file("ring.hex", "02070002 00000410\n020b0003 00000410\n");
    shell.hsc("unpack ring.hex --granularity 64 -o a.hsc");
    let report = shell.json("report a.hsc");
    let range = &report["ranges"][0];
    assert_eq!(
        (&range["address"], &range["reads"], &range["writes"]),
        (&"0x1040".into(), &2.into(), &3.into())
    );
    assert!(shell.hsc("report a.hsc").contains("does not say how many events were lost"));

    assert_eq!(report["exact"], false);
    shell.hsc("unpack ring.hex --granularity 64 --lost 0 -o whole.hsc");
    assert_eq!(shell.json("report whole.hsc")["exact"], true);

    shell.hsc("unpack ring.hex --granularity 64 --lost 4 -o b.hsc");
    assert!(shell.hsc("report b.hsc").starts_with("seen 9 = counted 5 + filtered 0 + lost 4"));
    assert!(
        shell
            .refusal(1, "unpack ring.hex -o c.hsc")
            .contains("0x1040 is not aligned to 4096 bytes")
    );
    assert!(!shell.path("c.hsc").exists());
}
