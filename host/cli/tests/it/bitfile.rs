//! `hsc bitfile`.

use std::fs;

use serde_json::json;

use crate::shell::Shell;

const RBT: &str = "Xilinx ASCII Bitstream\nPart:\t4013e\nBits:\t12\n00010010\n0011\n";

#[test]
fn info_prints_only_what_the_file_gives() {
    let shell = Shell::with_file("a.rbt", RBT);
    let expected = json!({"format": "rbt", "part": "4013e", "bits": 12, "bytes": 2});
    assert_eq!(shell.json("bitfile info a.rbt"), expected);
    assert_eq!(
        shell.hsc("bitfile info a.rbt"),
        "format  rbt\npart    4013e\nbits    12\nbytes   2\n"
    );
}

#[test]
fn convert_writes_the_ram_image_but_never_over_its_input() {
    let shell = Shell::with_file("a.rbt", RBT);
    assert!(shell.refusal(2, "bitfile convert a.rbt -o ./a.rbt").contains("is the input"));
    shell.hsc("bitfile convert a.rbt -o a.bin");
    assert_eq!(fs::read(shell.path("a.bin")).unwrap(), [0x12, 0x3f, 0xff, 0xff]);
}

#[test]
fn icepacks_image_is_read_unless_it_is_cut_or_packed_for_flash() {
    let shell = Shell::with_file("a.asc", ".comment\nDesign name: top\n.device 1k\n.sym 1 x\n");
    shell.tool("icepack", &["a.asc", "a.bin"]);
    let image = fs::read(shell.path("a.bin")).unwrap();
    let info = shell.json("bitfile info a.bin");
    assert_eq!((&info["design"], &info["bits"]), (&json!("top"), &json!(8 * image.len())));

    fs::write(shell.path("cut.bin"), &image[..30_000]).unwrap();
    let message = shell.refusal(1, "bitfile convert cut.bin -o out.bin");
    assert!(message.contains("cut.bin: byte 30000: the file is cut short"), "{message}");
    assert!(!shell.path("out.bin").exists());

    shell.tool("icemulti", &["-p0", "-o", "flash.bin", "a.bin"]);
    assert!(shell.refusal(1, "bitfile info flash.bin").contains("multi-boot"));
}
