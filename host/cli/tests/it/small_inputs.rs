//! The limits of layouts, hostfiles, traffic, programs, configurations and bitfiles.

use std::fs::{self, File};

use crate::shell::Shell;

const JOB: &str = "--machine k --shape 4";

/// The message of `hsc` in 400 MiB of address space, with what a line of shell feeds it.
fn capped(shell: &Shell, feed: &str, arguments: &str) -> String {
    let script = format!("({feed}) | (ulimit -v 409600; \"$0\" {arguments} 2>&1; echo exit $?)");
    let message = shell.tool("bash", &["-c", &script, env!("CARGO_BIN_EXE_hsc")]);
    assert!(message.ends_with("exit 1\n") && message.len() < 2000, "{arguments}: {message:.2000}");
    message
}

#[test]
fn an_endless_device_is_refused_by_every_reader() {
    let shell = Shell::with_file("m", "src,dst,bytes\n0,1,1\n");
    fs::write(shell.path("t"), "address,type\n0x10,read\n").unwrap();
    let cases = [
        ("topo ranks --import /dev/zero".to_owned(), "does not end"),
        ("topo ranks --shape 4 --nodes /dev/zero".to_owned(), "does not end"),
        (format!("topo load /dev/zero {JOB}"), "does not end"),
        (format!("topo place m {JOB} --rankfile r --hostfile /dev/zero"), "does not end"),
        ("run t --elf /dev/zero".to_owned(), "not an ELF file"),
        ("pack stat /dev/zero".to_owned(), "larger than 1024 KiB"),
        ("bitfile info /dev/zero".to_owned(), "larger than 250 MiB"),
    ];
    for (arguments, expected) in cases {
        let message = capped(&shell, ":", &arguments);
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn a_packed_layout_that_never_ends_is_refused() {
    let rank = r#"{"rank":0,"logical":[0],"tofu":[0,0,0,0,0,0]},"#;
    let row = "rank= 0 (X)=(0) (x,y,z,a,b,c)=(0,0,0,0,0,0) hostname=";
    let cases = [
        ("yes 'Fault: node=(0,0,0,0,0,0)'".to_owned(), "more than 262144 faults"),
        (format!("printf '{row}%09000d' 0"), "up to 255 letters"),
        (format!(r#"echo '{{"ranks":['; yes '{rank}'"#), "rank 0 is given twice"),
        (r#"echo '{"shape":['; yes 1,"#.to_owned(), "16 MiB in one value"),
        (r#"printf '{"'; yes | tr -d '\n'"#.to_owned(), "16 MiB in one value"),
    ];
    for (feed, expected) in cases {
        let message =
            capped(&Shell::new(), &format!("({feed}) | gzip -1"), "topo ranks --import -");
        assert!(message.contains(expected), "{feed}: {message}");
    }
}

#[test]
fn a_matrix_stops_at_the_most_pairs() {
    let feed = "echo src,dst,bytes; seq -f %.0f,0,1 8000000";
    let message = capped(&Shell::new(), feed, &format!("topo load - {JOB} --max-ranges 1000"));
    assert!(message.contains(":1002: there are more than 1000 pairs"), "{message}");
}

#[test]
fn a_deeply_nested_configuration_is_refused() {
    let shell = Shell::with_file("c", format!("event = {}", "[\n".repeat(400_000)));
    assert!(capped(&shell, ":", "pack stat c").contains("not valid TOML"));
}

/// A 64-bit executable whose symbols, each of one byte, all have the same name.
fn program(symbols: u64, name: &[u8]) -> Vec<u8> {
    let pack = |fields: &[(u64, usize)]| -> Vec<u8> {
        fields.iter().flat_map(|&(value, bytes)| value.to_le_bytes()[..bytes].to_vec()).collect()
    };
    let section = |kind, offset, size, entry| {
        let start = pack(&[(0, 4), (kind, 4), (0, 8), (0, 8), (offset, 8), (size, 8)]);
        [start, pack(&[(2, 4), (0, 4), (1, 8), (entry, 8)])].concat()
    };
    let symbol = |address| pack(&[(1, 4), (0x11, 2), (1, 2), (address, 8), (1, 8)]);
    let parts = [
        b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec(),
        pack(&[(2, 2), (62, 2), (1, 4), (0, 8), (0, 8), (64, 8), (0, 4)]),
        pack(&[(64, 2), (0, 2), (0, 2), (64, 2), (3, 2), (2, 2)]),
        vec![0; 64],
        section(2, 256, 24 * (symbols + 1), 24),
        section(3, 256 + 24 * (symbols + 1), name.len() as u64 + 2, 0),
        vec![0; 24],
        (0..symbols).flat_map(symbol).collect(),
        [b"\0", name, b"\0"].concat(),
    ];
    parts.concat()
}

#[test]
fn a_program_that_is_too_large_or_multiplies_its_names_is_refused() {
    let shell = Shell::with_file("t", "address,type\n0x0,read\n");
    fs::write(shell.path("p"), program(500_000, &[b'n'; 1000])).unwrap();
    assert!(capped(&shell, ":", "run t --elf p").contains("its names add up to over 64 MiB"));
    File::options().write(true).open(shell.path("p")).unwrap().set_len(5 << 30).unwrap();
    assert!(capped(&shell, ":", "run t --elf p").contains("larger than 4 GiB"));
}

#[test]
fn control_characters_from_a_file_are_never_printed() {
    const NAME: &str = "a\x1b[2J\x07\x7f\u{9b}z";
    let shell = Shell::with_file("t", "address,type\n0x0,read\n");
    let row = "rank= 0 (X)=(0) (x,y,z,a,b,c)=(0,0,0,0,0,0) hostname=";
    let counter = r#"counter = [{name = "a\u001b[2J\u009b", count = "global:1"}]"#;
    fs::write(shell.path("p"), program(1, NAME.as_bytes())).unwrap();
    fs::write(shell.path("b"), format!("Xilinx ASCII\nPart: {NAME}\nBits: 2\n01\n")).unwrap();
    fs::write(shell.path("l"), format!("{row}{NAME}\n")).unwrap();
    fs::write(shell.path("c"), counter).unwrap();
    for call in ["run t --elf p", "run t --elf p --csv", "run t --elf p --json", "bitfile info b"] {
        let printed = shell.hsc(call);
        assert!(printed.contains("[2J"), "{call}: {printed}");
        assert!(!printed.contains(|it: char| it.is_control() && it != '\n'), "{printed:?}");
    }
    for call in ["topo ranks --import l", "pack stat c"] {
        assert!(!shell.refusal(1, call).contains(['\x1b', '\u{9b}']), "{call}");
    }
}
