use hsc_host::{DumpError, Record, read_dump};
use hsc_regmap::Profile;

fn read(dump: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    read_dump(dump.as_ref(), &Profile::CLASSIC).map_err(|error| error.to_string())
}

#[test]
fn hex_and_raw_dumps_give_the_same_record() {
    let expected = Ok(vec![Record::unpack(&[0x0207_0002, 0x400], &Profile::CLASSIC).unwrap()]);
    let utf16 = "\u{feff}02070002\r\n400\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(read("0x02070002 0x00000400"), expected);
    assert_eq!(read("\u{feff}# ring\r\n02070002, // low\r\n\r\n0X400;\r\n"), expected);
    assert_eq!(read(utf16.collect::<Vec<_>>()), expected);
    assert_eq!(read([2, 0, 7, 2, 0, 4, 0, 0]), expected);
}

#[test]
fn a_raw_count_that_looks_like_a_byte_order_mark_is_a_count() {
    let records = read([0xff, 0xfe, 0x17, 0x02, 0x20, 0x04, 0x21, 0x04]).unwrap();
    assert_eq!(records[0].as_dynamic().unwrap().count, 0xfeff);
}

#[test]
fn a_fault_is_reported_with_its_place_and_value() {
    let cases: [(&[u8], &str); 8] = [
        (b"1\0a\0b\0c\0d\0 \0e\0\r\0\n\0", "the dump looks like UTF-16 without a"),
        (b"\n", "the dump is empty"),
        (b"10001 4\n10001\n", "line 2: 0x00010001: a record has 2 words, not 1"),
        (b"10001 4\n\nffffffff\nffffffff", "line 3: 0xffffffff 0xffffffff: all ones"),
        (b"0x02070002 0x00000400\n0x02070002 0x000004", "line 2: the last word, `0x000004`, is"),
        (b"10001\n4g", "line 2: `4g` is not a 32-bit hex word"),
        (b"0000000000010001 4", "line 1: `0000000000010001` is not a 32-bit hex word"),
        (&[1, 0, 1, 0, 4, 0], "byte 4: the dump ends inside a 32-bit word"),
    ];
    for (dump, start) in cases {
        let message = read(dump).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn an_endless_dump_is_refused() {
    assert!(matches!(read_dump(std::io::repeat(0), &Profile::SOC), Err(DumpError::TooLarge)));
}
