//! Bitfiles of each format, whole and damaged.

use hsc_host::bitfile::{Bitfile, Fault, Format};

const NEW: &str = "Xilinx ASCII Bitstream\nCreated by Bitstream\nDesign name: \ttop.ncd\n\
    Architecture:\tspartan3\nPart:        \t3s50vq100\nDate:        \tMon May  6 10:11:01 2002\n\
    Bits:        \t44\n10101010100110010101010101100110\n000000010010\n";

/// Three frames of twelve bits; the length count is 81 of 84.
const OLD: &str = "Xilinx LCA top.lca 2064PC68\nFile top.rbt\nSun May  6 10:11:01 1990\n\
    Sun May  6 10:11:01 1990\nSource\nVersion\nProduced by makebits\n\
    1111111100100000000000000000010100011111\n000000001111\n000000010111\n011111111111\n11111111\n";

const BIT: &[u8] = b"\0\x09\x0f\xf0\x0f\xf0\x0f\xf0\x0f\xf0\0\0\x01a\0\x04top\0b\0\x067a35t\0\
    c\0\x0b2020/01/02\0d\0\x0903:04:05\0e\0\0\0\x05\xaa\x99\x55\x66\x20";

/// One bank of 16 by 2 bits, whose data looks like the wake-up command.
const ICE40: &[u8] = b"\xff\0Part: iCE40HX1K\0\0\xff\x7e\xaa\x99\x7e\x62\0\x0f\x72\0\x02\x11\0\
    \x01\x01\x01\x06\x01\x06\0\0\x22\x12\x34\x01\x06";

const ECP5: &[u8] =
    b"\xff\0Design name: top\0Part: LFE5U-25F\0\xff\xff\xff\xbd\xb3\xff\xff\xff\xff\
    \x3b\0\0\0\x82\x5e\0\0\0\x12\x34\x5e\0\0\0";

fn parse(bytes: impl AsRef<[u8]>, name: &str) -> Bitfile {
    Bitfile::parse(bytes.as_ref(), name).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, name: &str, start: &str) {
    let message = Bitfile::parse(bytes.as_ref(), name).unwrap_err().to_string();
    assert!(message.starts_with(&format!("{name}: {start}")), "{message}");
}

#[test]
fn a_new_rbt_is_packed_top_bit_first_and_padded_with_ones() {
    let file = parse(NEW, "misnamed.bin");
    assert_eq!((file.format(), file.bits()), (Format::Rbt, 44));
    assert_eq!((file.design(), file.part()), (Some("top.ncd"), Some("3s50vq100")));
    assert_eq!(file.bytes(), [0xaa, 0x99, 0x55, 0x66, 0x01, 0x2f]);
    assert_eq!(file.to_ram_words(), [0x6655_99aa, 0xffff_2f01]);
}

#[test]
fn an_old_rbt_names_design_and_part_on_its_first_line() {
    let file = parse(OLD, "TOP.RBT");
    assert_eq!((file.design(), file.part(), file.bits()), (Some("top.lca"), Some("2064PC68"), 84));
    assert_eq!(file.date(), Some("Sun May  6 10:11:01 1990"));
    assert_eq!(file.to_ram_words(), [0x0500_20ff, 0x17f0_001f, 0xffff_ff7f]);
}

#[test]
fn the_way_an_rbt_was_saved_changes_nothing() {
    for text in [NEW, OLD] {
        let dos = text.replace('\n', "\r\n");
        let utf16 = format!("\u{feff}{dos}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            format!("\u{feff}{dos}"),
            format!("{dos}\x1a\x1a\0"),
            format!("{}\x1a", text.trim_end()),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n"),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(parse(bytes, "a.rbt"), parse(text, "a.rbt"));
        }
    }
}

#[test]
fn rows_of_any_length_follow_any_header() {
    let stream: String = OLD.lines().skip(7).collect();
    for header in ["", "# made by a script\n", "Xilinx LCA a.lca 2064PC68\n", "// Bits: 84\n"] {
        for width in 1..=84 {
            let rows = stream.as_bytes().chunks(width).collect::<Vec<_>>().join(&b'\n');
            let file = parse([header.as_bytes(), &rows].concat(), "a.rbt");
            assert_eq!((file.bits(), file.bytes()), (84, parse(OLD, "a.rbt").bytes()));
        }
    }
}

#[test]
fn a_bit_gives_its_fields_and_only_its_stream() {
    let file = parse(BIT, "a.bin");
    assert_eq!(
        (file.format(), file.design(), file.part()),
        (Format::Bit, Some("top"), Some("7a35t"))
    );
    assert_eq!(file.date(), Some("2020/01/02 03:04:05"));
    assert_eq!(file.to_ram_words(), [0x6655_99aa, 0xffff_ff20]);
}

#[test]
fn raw_files_are_sent_whole() {
    for (bytes, name, part) in [
        (ICE40, "a.bin", Some("iCE40HX1K")),
        (ECP5, "a.bit", Some("LFE5U-25F")),
        (b"\x01\x02\x83", "a.hot", None),
    ] {
        let file = parse(bytes, name);
        assert_eq!((file.format(), file.bytes(), file.part()), (Format::Raw, bytes, part));
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    // Of the old stream's closing ones, four are enough.
    let (new, old) = (NEW.trim_end().as_bytes(), &OLD.as_bytes()[..OLD.len() - 5]);
    for (bytes, name) in
        [(new, "a.rbt"), (old, "a.rbt"), (BIT, "a.bin"), (ICE40, "a.bin"), (ECP5, "a.bit")]
    {
        parse(bytes, name);
        for length in (0..bytes.len()).filter(|&length| length != 1) {
            // Compressed frames cannot be followed, so this cut looks like the real end.
            if bytes == ECP5 && length == ECP5.len() - 6 {
                continue;
            }
            assert!(
                Bitfile::parse(&bytes[..length], name).is_err(),
                "{:?}",
                bytes[..length].escape_ascii().to_string()
            );
        }
    }
}

#[test]
fn a_wrong_length_is_reported_with_both_numbers() {
    let with_bits = |value: &str| NEW.replace("\t44", value);
    assert_refused(
        with_bits("45"),
        "a",
        "line 7: the file is cut short: `Bits:` says 45 bits and there are 44",
    );
    assert_refused(with_bits("43"), "a", "line 7: the file is too long: `Bits:` says 43 bits");
    assert_refused(with_bits("4x"), "a", "line 7: `Bits:` is followed by `4x`");
    assert_refused([BIT, b"x"].concat(), "a", "byte 55: the file is too long");
    assert_refused(
        b"\xff\x20\0\x05\x1f\0",
        "a.hot",
        "byte 6: the file is cut short: the stream's length count says 81",
    );
}

#[test]
fn a_stray_character_is_found_in_any_row() {
    assert_refused(NEW.replace("000000010010", "00O000010010"), "a", "line 9: `O` in column 3");
    assert_refused(OLD.replace("\n1111111100", "\nl111111100"), "a", "line 8: `l` in column 1");
    assert_refused(NEW.replace("000000010010", "0\x1a0"), "a", "line 9: `\\u{1a}` in column 2");
}

#[test]
fn masks_are_refused_by_content_and_by_name() {
    assert_refused(
        NEW.replace("Date:", "Type:   \tmask\nDate:"),
        "a.rbt",
        "line 6: `Type: mask` marks",
    );
    assert_refused(BIT, "a.MSK", "the extension .msk marks");
    assert_eq!(parse(NEW.replace("top", "mask"), "mask.rbt").design(), Some("mask.ncd"));
}

#[test]
fn other_files_never_pass_for_raw() {
    assert_refused("", "a.bin", "the file is empty");
    assert_refused("hello\n1\n", "a.bin", "text that starts `hello`");
    assert_refused(".device 1k\n.io_tile 0 1\n0000\n", "a.asc", "text that starts `.device 1k`");
    assert_refused(b"\x1f\x8b\x08\0", "a.bit.gz", "this is a gzip file");
    assert_refused(&BIT[1..], "a.bit", "byte 0: the .bit header is damaged");
    assert_refused(b"\0\x01\x02\x03", "a.rbt", "byte 0: the .rbt header is damaged");
    assert!(matches!(Bitfile::read("no/such.bit").unwrap_err().fault, Fault::Unreadable(_)));
}

#[test]
fn a_mutated_file_is_refused_by_name_or_read_consistently() {
    let mut random = fastrand::Rng::with_seed(1);
    for original in [NEW.as_bytes(), OLD.as_bytes(), BIT, ICE40, ECP5] {
        for _ in 0..10_000 {
            let mut bytes = original.to_vec();
            for _ in 0..random.usize(1..5) {
                let index = random.usize(..bytes.len());
                match random.u8(..3) {
                    0 => bytes[index] = random.u8(..),
                    1 => bytes.insert(index, original[random.usize(..original.len())]),
                    _ => _ = bytes.remove(index),
                }
            }
            match Bitfile::parse(&bytes, "a.bin") {
                Ok(file) => assert_eq!(file.bits().div_ceil(8).max(1), file.bytes().len() as u64),
                Err(error) => assert!(error.to_string().starts_with("a.bin: ")),
            }
        }
    }
}
